import pytest

from rooms.moderation.words import WordList

WORDS = WordList(["ass", "Bad Egg", "笨蛋", "💩", "straße"])


@pytest.mark.parametrize(
    "text",
    [
        "ASS",
        "ａｓｓ",
        "a\u200bs\u00ads",
        "𝐚𝐬𝐬",
        "you ass!",
        "big_ass99",
        "a bad   egg",
        "bad-egg",
        "你是笨蛋吗",
        "你好ass",
        "hi💩\ufe0f",
        "STRASSE",
    ],
)
def test_a_word_is_found_whatever_its_case_width_or_invisible_characters(text):
    assert WORDS.occurs_in(text)


@pytest.mark.parametrize("text", ["class", "Assam", "as\u00adsassin", "bad eggs", "笨", "as s", ""])
def test_innocent_words_that_contain_one_are_left_alone(text):
    assert not WORDS.occurs_in(text)
