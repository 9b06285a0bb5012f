"""The words that sheets use, in English, German, Spanish, French and Japanese.

They are compared after `fold`. Commas separate them, and each line is one language.
"""

import re
import unicodedata
from functools import lru_cache

# Where two columns have one meaning, the one whose word comes first here is used.
HEADERS = {
    "question": """question text, question, questions, quiz question, q, prompt, statement, clue,
        fragetext, frage, fragen, quizfrage, fragestellung, aufgabe,
        texto de la pregunta, pregunta, preguntas, enunciado,
        texte de la question, énoncé, intitulé,
        問題文, 問題, 質問, 設問, 問い, クイズ""",
    "answer": """correct answer, correct answers, right answer, right answers, correct option,
        correct options, correct choice, correct letter, answer key, correct, solution,
        richtige antwort, richtige antworten, korrekte antwort, richtige lösung, lösung, richtig,
        respuesta correcta, respuestas correctas, opción correcta, correcta, correcto, solución,
        bonne réponse, bonnes réponses, réponse correcte, réponses correctes, correcte,
        正解, 正解番号, 正答,
        answer, answers, answer text, ans, accepted answers, antwort, antworten, respuesta,
        respuestas, réponse, réponses, 答え, 解答, 回答, 答, right, key""",
    "also": """also accept, also accepted, accept, alternative answer, alternative answers,
        alternate answer, alternate answers, other answers,
        auch richtig, alternative antworten,
        también se acepta, respuestas alternativas,
        aussi accepté, autres réponses,
        別解""",
    "round": """round name, round title, round, rounds, section, category, topic, theme,
        runde, kategorie, thema,
        ronda, categoría, tema,
        manche, tour, catégorie,
        ラウンド, カテゴリ, カテゴリー, ジャンル""",
    "type": """question type, type, type of question, kind, format,
        fragetyp, fragentyp, frageart, typ, art,
        tipo de pregunta, tipo,
        type de question,
        問題形式, 形式, 種類, タイプ""",
    "seconds": """seconds, time limit, time in seconds, time limit in seconds, time seconds, secs,
        sec, time limit sec, time limit seconds, time sec, time s, time, timer, duration,
        minutes, mins, time in minutes, time limit in minutes, minuten, zeit in minuten, minutos,
        sekunden, zeitlimit, zeit in sekunden, zeit, dauer,
        segundos, límite de tiempo, tiempo límite, tiempo en segundos, tiempo, duración,
        secondes, limite de temps, temps limite, temps en secondes, temps, durée,
        秒, 秒数, 制限時間, 時間""",
    "points": """points, point, pts, point value, marks, score,
        punkte, punktzahl,
        puntos, puntuación, puntaje,
        barème,
        配点, 得点, 点数, ポイント""",
    "tolerance": "tolerance, margin, toleranz, tolerancia, margen, marge, 許容誤差, 誤差",
    "explanation": """explanation, answer explanation, explanations, fun fact, feedback, rationale,
        erklärung, erläuterung, begründung,
        explicación,
        explication,
        解説, 説明""",
    "media": """media, media file, image, image link, image url, image file, picture, photo, audio,
        audio file, sound, music, clip, file,
        medien, bild, foto, ton, musik, datei,
        medios, multimedia, imagen, sonido, archivo,
        médias, son, musique, fichier,
        メディア, 画像, 写真, 音声""",
    # The rows' own numbering, which is not needed.
    "number": """no, nr, n, num, number, id, question no, question number, question nr, q no,
        nummer, frage nr, número, numéro, 番号, 問題番号""",
}

# These come with a number or letter, as in "Option 1" and "Antwort B".
NUMBERED_HEADERS = {
    "option": """option, options, answer, choice, choices, answer option, answer options,
        answer choice, alternative, opt, item,
        antwort, optionen, auswahl, antwortmöglichkeit, antwortmöglichkeiten, möglichkeit,
        opción, opciones, respuesta, alternativa,
        réponse, choix, proposition, propositions,
        選択肢, 回答, 答え, 解答""",
    "wrong": """wrong, wrong answer, wrong answers, incorrect, incorrect answer, incorrect answers,
        distractor, decoy, decoys, false answer, false answers,
        falsch, falsche antwort, falsche antworten,
        incorrecta, respuesta incorrecta, respuestas incorrectas,
        mauvaise réponse, mauvaises réponses, réponse incorrecte,
        不正解, 誤答""",
}

# Besides the pack's types: `all` is a choice that needs all its right options, `closest` is a
# number, and `open` is a text if it has an answer, or else for the buzzer.
TYPES = {
    "choice": """choice, multiple choice, multi choice, multichoice, single choice, multiple, mc,
        mcq, quiz, abcd,
        auswahl, auswahlfrage, einfachauswahl,
        opción múltiple, selección múltiple, elección múltiple, test,
        choix, choix multiple, choix multiples, choix unique, qcm,
        選択, 選択式, 択一, 四択, 4択, 三択, 3択""",
    "all": """checkbox, checkboxes, multi select, multiple select, select all,
        mehrfachauswahl, casillas, cases à cocher, 複数選択""",
    "true_false": """true false, true or false, tf, boolean, yes no,
        wahr falsch, wahr oder falsch, richtig falsch, richtig oder falsch, ja nein,
        verdadero falso, verdadero o falso, vf,
        vrai faux, vrai ou faux,
        ○×, 〇×, ○×問題, マルバツ, 正誤""",
    "text": """text, free text, short answer, type answer, typed answer, typed, typing,
        fill in the blank, fill in the blanks, fill in,
        freitext, texteingabe, lückentext,
        texto, respuesta corta,
        texte, texte libre, réponse courte,
        記述, 記述式, テキスト, 入力""",
    "open": "open, open ended, offen, offene frage, abierta, ouverte, question ouverte, 自由回答",
    "number": "number, numeric, numerical, zahl, número, numérica, nombre, numérique, 数値, 数字",
    "closest": """closest, closest wins, nearest, nearest wins, estimate, tiebreak, tiebreaker,
        schätzfrage, schätzen, estimación, más cercano, estimation, le plus proche, 近似値""",
    "order": """order, put in order, ordering, reorder, sort, sequence, puzzle,
        reihenfolge, sortieren, orden, ordenar, ordre, classement, 並べ替え, 並び替え, 順番""",
    "buzzer": "buzzer, buzz, pulsador, 早押し",
    "poll": "poll, survey, vote, umfrage, abstimmung, encuesta, sondage, アンケート, 投票",
    "bluff": "bluff, bluffing, bluffen, bluff frage, farol, engaño, ブラフ, はったり",
}

# An answer from these makes a question true or false without a type.
TRUTHS = {
    "true": "true, wahr, verdadero, vrai, ○, 〇, ◯",
    "false": "false, falsch, falso, faux, ×, ✕",
}
# These count only where the type says so.
SHORT_TRUTHS = {
    "true": "t, yes, y, 1, right, correct, w, richtig, ja, v, sí, cierto, oui, はい, 正, 正しい, ✓",
    "false": "f, no, n, 0, wrong, incorrect, nein, non, いいえ, 誤, 誤り, ✗",
}

ROUND_HEADING = re.compile(
    r"(?:round|runde|ronda|manche|ラウンド) ?"
    r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b"
    r"|\d+\.? ?(?:runde|ronda|manche)\b|第\d+ラウンド"
    r"|(?:[\w&'’-]+ ){1,2}(?<!\bis )(?<!\bare )round\Z|tie[ -]?break(?:er)?s?:?\Z",
    re.IGNORECASE,
)
OR = "or|oder|o|ou"
AND = f"and|und|y|et|{OR}"
ACCEPT = f"(?:also )?(?:accept|allow)|auch|también|aussi|{OR}"
SECONDS = "s|secs?|seconds?|sek|sekunden?|seg|segundos?|secondes?|秒"
MINUTES = "m|mins?|minutes?|minuten?|minutos?|分"
POINTS = "p|pts?|points?|pkt|punkte?|puntos?|点"
# Units that may follow a number. Any other word could change it, as "million" does.
UNITS = (
    "%|°[cf]?|[kcm]?m|[km]?g|m?l|t|ft|mi|lbs?|mph|km/h|s|min|h|metres|meters?|miles|feet|years|days"
    "|jahre|tage|metros|años|días|mètres|ans|jours|eur|usd|gbp|年|円|人|個|歳"
)


@lru_cache(maxsize=1024)
def fold(text: str) -> str:
    """Without case, accents, spaces and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LNS")


def by_word(table: dict[str, str]) -> dict[str, str]:
    return {fold(word): key for key, words in table.items() for word in words.split(",")}


HEADER_WORDS = by_word(HEADERS)
NUMBERED_HEADER_WORDS = by_word(NUMBERED_HEADERS)
TYPE_WORDS = by_word(TYPES)
TRUTH_WORDS = by_word(TRUTHS)
ALL_TRUTH_WORDS = TRUTH_WORDS | by_word(SHORT_TRUTHS)
