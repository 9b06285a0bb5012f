import msgspec
import pytest

from bench.loads.sheets.files import as_csv, quiz_rows
from buzzar.sheets.layouts import Layout
from buzzar.sheets.reader import read_returned_draft, read_upload
from buzzar.sheets.table import SheetError
from tests.support.sheets import ods, questions, read, results, table, xls, xlsx


@pytest.mark.parametrize(
    "header",
    [
        "Question,Option 1,Option 2,Correct answer,Time (s)",
        "QUESTION:,a),b),answer,seconds",
        "Q,Choice A,Choice B,Solution,Timer",
        "Question,Answer,Answer,Correct,Seconds",
        "question_text,answer_1,answer_2,correct_option,time_limit",
        "Frage,Antwort A,Antwort B,Lösung,Zeit",
        "Pregunta,Opcion 1,Opción 2,Respuesta correcta,Segundos",
        "Énoncé,Choix 1,Choix 2,Bonne réponse,Durée",
        "問題文,選択肢１,選択肢２,正解,制限時間（秒）",
    ],
)
def test_headers_in_each_language(header):
    [question] = questions(f"{header}\nLargest ocean?,Indian,Pacific,2,15")
    assert (question.options, question.right, question.seconds) == (["Indian", "Pacific"], [1], 15)


@pytest.mark.parametrize("comma", ",、，")
def test_one_cell_holds_the_options_with_any_comma(comma):
    [question] = questions(f"Question\tOptions\tAnswer\n首都は？\t大阪{comma}東京\t東京")
    assert (question.options, question.right) == (["大阪", "東京"], [1])


def test_columns_in_any_order_and_what_is_not_used_is_named():
    reading = read(
        "Harbour quiz\nBring a pen\n"
        "Question,B,Answer,Level,Question text,A\n1,Cod,a,hard,Mammal?,Seal"
    )
    question = reading.entries[0].question
    assert (question.text, question.options, question.right) == ("Mammal?", ["Seal", "Cod"], [0])
    assert reading.title == "Harbour quiz"
    assert [note.params for note in reading.notes] == [
        {"rows": "2"},
        {"columns": "A (Question), D (Level)"},
    ]


def test_rounds_from_headings_with_a_header_for_each():
    sheet = "Round 1: Seas\nQ,A\nSaltiest?,Dead\n\nRound 2\nQ,Points,A\nHottest?,3,Venus\n---,---"
    rounds = read(sheet).rounds()
    assert [(each.name, len(each.questions)) for each in rounds] == [
        ("Round 1: Seas", 1),
        ("Round 2", 1),
    ]
    assert rounds[1].questions[0].answers == ["Venus"]


def test_each_sheet_is_a_round_and_the_others_are_named():
    quiz = table("Question,Answer\nWhy?,Because")
    reading = read(
        xlsx(Scores=table("Ann,3\nBo,4"), Films=quiz, Old=quiz, Sport=quiz, hidden=["Old"])
    )
    assert [each.name for each in reading.rounds()] == ["Films", "Sport"]
    assert [note.params["sheet"] for note in reading.notes] == ["Scores", "Old"]


@pytest.mark.parametrize(
    "sheet",
    [
        "Red planet?\tMars\nRinged one?\tSaturn",
        "Planets\n1.\tRed planet?\tMars\n2.\tRinged one?\tSaturn",
        "Vraag\tAntwoord\nRed planet?\tMars\nRinged one?\tSaturn",
        "Mars;Red planet?\nSaturn;Ringed one?",
        "```csv\nRed planet?,Mars\nRinged one?,Saturn\n```",
        "| Question | Answer |\n|---|---|\n| Red planet? | Mars |\n| Ringed one? | Saturn |",
    ],
)
def test_two_columns(sheet):
    assert results(sheet) == [("text", "Mars"), ("text", "Saturn")]


def test_a_question_without_its_answer_is_no_title():
    assert results("Red planet?\t\nRinged one?\tSaturn") == ["no_answer", ("text", "Saturn")]


def test_a_list_of_questions_with_a_comma_in_one_is_not_two_columns():
    assert results("Who?\nIn 1969, who landed?\nWhy?\nWhen?") == ["no_header"]


def test_a_merged_cell_counts_for_each_of_its_rows():
    rows = table("Question,Answer,Type\nWho?,Ann,Buzzer\nWhere?,Here\nWhen?,Now")
    spanned = [rows[0], ["Who?", "Ann", ("Buzzer", 'table:number-rows-spanned="2"')], *rows[2:]]
    for data in (xlsx(rows, merged=["C2:C3"]), xls(rows, merged=[(1, 2, 2, 2)]), ods(spanned)):
        assert [question.type for question in questions(data)] == ["buzzer", "buzzer", "text"]


def test_kahoot():
    header = ["", "Question - max 120 characters"]
    header += [f"Answer {n} - max 75 characters" for n in range(1, 5)]
    header += ["Time limit (sec) – 5, 10, or 20 secs", "Correct answer(s) - choose at least one"]
    rows = [[], ["", "Quiz template"], *[[]] * 5, header]
    rows += [[1, "6 / 3?", 2, 1, "", "", 5, 1], [2, "Even?", 4, 3, 8, 1, 20, 1.3], [3], [4]]
    assert results(xlsx(rows)) == [("choice", "2"), ("choice", "4", "8")]
    assert read(xlsx(rows), "Year_4.xlsx").title == "Year 4"


def test_blooket():
    sheet = (
        '"Blooket\nImport Template",,,,,,,,,\nQuestion #,Question Text,Answer 1,Answer 2,'
        '"Answer 3\n(Optional)","Answer 4\n(Optional)","Time Limit (sec)\n(Max: 300 seconds)",'
        '"Correct Answer(s)\n(Only include Answer #)",,\n'
        "1,9 - 8?,2,1,,,20,2,,\n2,Half of 1?,0.5,.5,,,12,,,typing\n"
        "3,2 + 3?,4,5,,,20,5,,\n4,,,,,,,,,\n"
    )
    expected = [("choice", "1"), ("text", "0.5", ".5"), "no_such_option"]
    assert results(sheet + ",,,,,,,,,\n" * 1000) == expected


def test_wayground():
    sheet = """\
Question Text,Question Type,Option 1,Option 2,Option 3,Correct Answer,Time in seconds,Image Link
"Text of the question\n(required)",Question Type,Text for option 1,,,The correct option,,
1 + 1?,Multiple Choice,2,1,3,1,30,https://example.com/pictures/sum.png?size=2
Metals?,Checkbox,Tin,Oak,Zinc,"1,3",,
A noble gas?,Fill-in-the-Blank,Neon,Argon,,,,
Why?,Open-Ended,,,,,,
Fun?,Poll,Yes,No,,,,
A cat,Draw,,,,,,"""
    assert results(sheet) == [
        ("choice", "2"),
        ("choice", "Tin", "Zinc"),
        ("text", "Neon", "Argon"),
        ("buzzer",),
        ("poll",),
        "unknown_type",
    ]
    first, second, *_others = read(sheet).entries
    assert (first.question.missing_media, second.question.needs_all) == (["sum.png"], True)


@pytest.mark.parametrize(
    "header", ["", ",Question,Answer 1,Answer 2,Answer 3,Answer 4,Time,Correct answers"]
)
def test_classquiz(header):
    rows = [*[[]] * 4, ["", "Title", "Sums"], ["", "Description", "Easy"], *[[]] * 6]
    data = xlsx([*rows, header.split(","), ["", "4 / 2?", 2, 1, "", "", 20, 1]])
    assert (read(data).title, results(data)) == ("Sums", [("choice", "2")])


def test_a_right_answer_beside_wrong_ones_does_not_stay_first():
    [question] = questions("Question,Correct Answer,Incorrect 1,Incorrect 2\n1 + 1?,2,3,1")
    assert (question.options, question.right, question.shuffle) == (["1", "2", "3"], [1], True)


def test_the_host_picks_columns_and_corrects_a_row_without_changing_the_others():
    sheet = b"Vraag,Een,Twee,Goed\nMoons of Mars?,2,1,2\nRed?,Mars,Venus,Mars\nBig?,Sun,Moon,3"
    draft, reading = read_upload(sheet, "quiz.csv")
    assert [entry.problem.code for entry in reading.entries] == ["no_header"]
    draft.layouts[0] = Layout(["question", "option1", "option2", "answer"], header=1)
    ambiguous, _good, bad = read_returned_draft(msgspec.json.encode(draft)).entries
    assert [fix.label for fix in ambiguous.fixes] == ["B) 1", "A) 2"]
    draft.corrections[0] = {4: bad.fields | {"answer": bad.fixes[0].value}}
    ambiguous, _good, fixed = read_returned_draft(msgspec.json.encode(draft)).entries
    assert (ambiguous.problem.code, fixed.question.right_answers) == ("ambiguous_answer", ["Sun"])


def test_rows_past_a_packs_limits_are_one_problem():
    *good, last = read(as_csv(quiz_rows(1005))).entries
    assert (len(good), last.row, last.problem.code) == (1000, 1002, "too_many_questions")
    rounds = "".join(f"R{number},Why?,So\n" for number in range(105))
    assert results("Round,Question,Answer\n" + rounds)[99:] == [("text", "So"), "too_many_rounds"]


@pytest.mark.parametrize(
    "draft", [b"[", b'{"name":"","sheets":[{"rows":[{"number":99999,"cells":["x"]}]}]}']
)
def test_a_returned_draft_is_checked_again(draft):
    with pytest.raises(SheetError):
        read_returned_draft(draft)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("Time (mins)", [120, 90]),
        ("Zeit in Minuten", [120, 90]),
        ("制限時間（分）", [120, 90]),
        ("Time (max. 5 min)", [2, 90]),
        ("Time (m:ss)", [2, 90]),
    ],
)
def test_a_header_may_count_the_time_in_minutes(header, seconds):
    found = questions(f"Question,Answer,{header}\nWho?,Ann,2\nWhere?,Here,1:30")
    assert [question.seconds for question in found] == seconds


@pytest.mark.parametrize("others", ["Answer 2,Answer 3,Answer 4", "Option 1,Option 2,Option 3"])
def test_the_options_after_the_right_answer_may_be_the_wrong_ones(others):
    sheet = f"Question,Correct answer,{others}\n2 + 1?,3,4,5,6\n4 + 4?,8,7,9,6\nRed?,Mars,Io,Sun,"
    assert results(sheet) == [("choice", "3"), ("choice", "8"), ("choice", "Mars")]


def test_the_right_answer_may_stand_before_all_the_options():
    sheet = "Question,Correct answer,A,B\nRed?,2,Io,Mars\nHot?,1,Sun,Io\nBig?,7,Io,Sun"
    assert results(sheet) == [("choice", "Mars"), ("choice", "Sun"), "no_such_option"]


@pytest.mark.parametrize(
    ("sheet", "names"),
    [
        ("Seas\nQ,A\nSaltiest?,Dead\nSpace\nQ,A\nRed?,Mars", ["Seas", "Space"]),
        ("Seas\n1,Saltiest?,Dead\n2,Red?,Red\nSpace\n1,Red?,Mars", ["Seas", "Space"]),
        ("Q,A\nMusic round\nHalo?,Her\nTie-breaker\nFar?,9", ["Music round", "Tie-breaker"]),
        ("Round 1,Seas\nSaltiest?,Dead\nRound 2,Answers\nRed?,Mars", ["Round 1: Seas", "Round 2"]),
        ("Round 1,Seas\n1,Saltiest?,Dead\n2,Red?,Red", ["Round 1: Seas"]),
        ("No,Q,A\nRound 1,Seas,Answers\n1,Saltiest?,Dead", ["Round 1: Seas"]),
        ("Round,Q,A\nRound 1,Name a sea,Dead", ["Round 1"]),
        ("Our quiz\n1,Saltiest?,Dead\n2,Red?,Mars", [""]),
    ],
)
def test_a_rounds_name_on_a_row_of_its_own(sheet, names):
    assert [each.name for each in read(sheet).rounds()] == names
    assert all(entry.question for entry in read(sheet).entries)


def test_scores_beside_sheets_without_a_header_are_not_questions():
    reading = read(xlsx(Space=table("Red?,Mars"), Teams=table("Team,Score\nOwls,3")))
    assert [entry.question.text for entry in reading.entries] == ["Red?"]
    assert [note.params["sheet"] for note in reading.notes] == ["Teams"]


@pytest.mark.parametrize(
    "sheet", ["Q1,Red?\nA1,Mars\nQ2,Hot?\nA2,Sun", "In 1969, who landed?\nIn golf, what is par?"]
)
def test_two_columns_that_are_not_a_question_and_its_answer(sheet):
    assert results(sheet) == ["no_header"]


@pytest.mark.parametrize("text", ["Name the largest planet", "Earth is round"])
def test_a_rounds_last_question_without_its_answer_is_not_the_next_rounds_name(text):
    assert results(f"Q,A\nRed?,Mars\n{text}\nQ,A\nHot?,Sun")[1] == "no_answer"
