from collections import Counter
from random import Random

import pytest
import regex

from sketch.built_in_words import built_in_words, word_language
from sketch.forms import SketchForm
from sketch.options import is_standard
from sketch.rules.deck import Deck
from sketch.rules.word_table import read_table
from sketch.rules.words import HINT_STAGES, Verdict, Word, hint

LANGUAGES = ["en", "de", "es", "fr", "ja"]


def judge(word, language, guess, *room_languages):
    return built_in_words()[word].judge(guess, language, room_languages)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_500_different_words_that_can_be_guessed(language):
    words = built_in_words().values()
    shown = Counter(word.names[language].shown.lower() for word in words)
    assert len(shown) >= 500
    assert [name for name, count in shown.items() if count > 1] == []
    assert all(word.judge(word.name(language).shown, language) is Verdict.RIGHT for word in words)
    assert not regex.search(r"\p{Han}", "".join(shown))


@pytest.mark.parametrize(
    ("word", "language", "guesses"),
    [
        ("cherry", "en", "cherries/ The CHERRY! /ｃｈｅｒｒｙ/a cherry/cher\u200bry"),
        ("leaf", "en", "leaves"),
        ("mouse", "en", "mice"),
        ("ice cream", "en", "icecream/Ice-Creams/an ice cream"),
        ("tree", "de", "der Baum/Bäume"),
        ("lion", "de", "Loewe/lowe/Löwen"),
        ("football", "de", "FUSSBALL"),
        ("pencil", "es", "el lapiz/lápices"),
        ("horse", "fr", "chevaux/un cheval"),
        ("egg", "fr", "l’oeuf/les œufs"),
        ("potato", "fr", "pommes de terre"),
        ("cat", "ja", "猫/ネコ/ﾈｺ/ねこ。"),
        ("penguin", "ja", "ぺんぎん/ﾍﾟﾝｷﾞﾝ"),
    ],
)
def test_right_guesses(word, language, guesses):
    assert [g for g in guesses.split("/") if judge(word, language, g) is not Verdict.RIGHT] == []


@pytest.mark.parametrize(
    ("word", "language", "guess", "verdict"),
    [
        ("elephant", "en", "elefant", Verdict.CLOSE),
        ("elephant", "en", "is it an e l e p h a n t", Verdict.CLOSE),
        ("ant", "en", "cat dog ant", Verdict.CLOSE),
        ("glass", "en", "glasses", Verdict.CLOSE),
        ("cat", "ja", "猫かな", Verdict.CLOSE),
        ("ant", "en", "I want pizza", Verdict.WRONG),
        ("key", "ja", "かき", Verdict.WRONG),
        ("cat", "en", "Katze", Verdict.WRONG),
        ("cat", "en", "?!", Verdict.WRONG),
    ],
)
def test_other_guesses(word, language, guess, verdict):
    assert judge(word, language, guess) is verdict


def test_a_guess_that_another_player_could_read_is_close():
    assert judge("cat", "en", "Katze", "de") is Verdict.CLOSE


def test_a_rooms_own_word_is_the_same_in_every_language():
    assert Word.as_typed("Mr Müller").judge("mr. muller", "ja") is Verdict.RIGHT


def test_a_page_in_another_language_gets_english():
    assert [word_language(tag) for tag in ("de-AT", "ja", "nl", "")] == ["de", "ja", "en", "en"]


def test_a_row_without_all_columns_is_refused():
    with pytest.raises(ValueError, match="shorter"):
        read_table("en | de\ncat")


def test_hints_grow_and_never_show_half_of_a_word():
    assert hint("T-shirt", 0, 1) == ["", "-", "", "", "", "", ""]
    assert sum(map(bool, hint("elephant", HINT_STAGES, 1))) == 3
    for seed, word in enumerate(built_in_words().values()):
        shown = word.name(LANGUAGES[seed % 5]).shown
        stages = [hint(shown, stage, seed) for stage in range(HINT_STAGES + 1)]
        for letter, *steps in zip(shown, *stages, strict=True):
            assert steps == sorted(steps)
            assert set(steps) <= {"", letter}
        assert stages[-1].count("") > stages[0].count("") / 2


def test_a_deck_offers_unused_words_and_one_of_the_rooms_own():
    mixed, own = (Deck(built_in_words(), "abcd", only_own) for only_own in (False, True))
    assert [each for each in mixed.deal([0, 1, 3], Random(1)) if isinstance(each, int)] == [2]
    assert all(isinstance(each, str) for each in mixed.deal([0, 1, 2, 3], Random(1)))
    assert own.deal([2, 0, 1], Random(1)) == [3, 2, 0]


def form(**fields):
    return SketchForm({"name": "Studio", "limit": 8, "visibility": "public"} | fields)


def test_own_words_are_read_as_people_paste_them():
    pasted = form(words="\ufeffMr  Smith,\r\nschool bus;SCHOOL BUS\tねこ、ネコ,,")
    assert pasted.is_valid()
    assert list(pasted.options()["words"]) == ["Mr Smith", "school bus", "ねこ"]


@pytest.mark.parametrize(
    "fields",
    [
        {"words": "x" * 31},
        {"words": "cat, 🐈"},
        {"words": ",".join(map(str, range(501)))},
        {"words": "cat, CAT, dog", "only_own_words": "on"},
    ],
)
def test_own_words_that_cannot_be_played_are_refused(fields):
    assert list(form(**fields).errors) == ["words"]


@pytest.mark.parametrize(
    ("fields", "ranks"),
    [
        ({}, True),
        ({"rounds": 5, "drawing_seconds": 45}, True),
        ({"rounds": 1}, False),
        ({"drawing_seconds": 180}, False),
        ({"words": "dot"}, False),
    ],
)
def test_only_standard_rooms_are_ranked(fields, ranks):
    filled = form(**fields)
    assert filled.is_valid()
    assert is_standard(filled.options()) is ranks
