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


@pytest.mark.parametrize(
    ("word", "refused", "allowed"),
    [
        ("a**", ["you a**!", "A**", "ａ＊＊"], ["is it a cat", "a * b", "**pizza**"]),
        ("s***", ["oh s***", "(s***)"], ["it’s", "Brave Otter’s room", "s**"]),
        ("@ss", ["my @ss", "@SS."], ["the SS Titanic", "cl@ss", "@ssh"]),
        ("69", ["69", "room69", "it is 69."], ["3.69", "69,000", "1969", "690"]),
        ("coño", ["COÑO", "con\u0303o", "cóño"], ["cono"]),
        ("か", ["か"], ["が"]),
        ("कम", ["कम"], ["काम", "कमी"]),
    ],
)
def test_only_a_words_own_spelling_is_blocked(word, refused, allowed):
    assert list(filter(WordList([word]).occurs_in, refused + allowed)) == refused


@pytest.mark.parametrize(
    "text",
    [
        "a\u0336s\u0336s\u0336",
        "áss",
        "as\u0308\u0323s",
        "\u0301ass",
        "a\u0489s\u0e49s\u20dd",
        "笨\u0336蛋",
    ],
)
def test_combining_marks_do_not_disguise_a_word(text):
    assert WORDS.occurs_in(text)
