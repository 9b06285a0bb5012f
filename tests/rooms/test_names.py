import pytest

from rooms.exceptions import RefusalError
from rooms.names import distinct_name, name_key, split_list
from rooms.validators import validate_name

FAMILY = "👨‍👩‍👧‍👦"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ada \t Lovelace\r\n", "Ada Lovelace"),
        ("\ufeffZoe\u0308", "Zoë"),
        ("\u202eevil", "evil"),
        ("a\0b", "ab"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        (FAMILY * 32, FAMILY * 32),
        ("<b>bold</b>", "<b>bold</b>"),
    ],
)
def test_a_name_is_tidied_and_otherwise_kept(typed, name):
    assert validate_name(typed) == name


@pytest.mark.parametrize(
    "typed", ["", " ", "\u200b\u200d", "\u3164", "\u2800", "\u0301", "x" * 33, "e" + "\u0301" * 40]
)
def test_a_name_must_be_visible_and_short(typed):
    with pytest.raises(RefusalError):
        validate_name(typed)


@pytest.mark.parametrize(
    "twin", ["STRASSE", "ｓｔｒａßｅ", "Stra\u00adße", " straße\u200d", "𝐒traße"]
)
def test_case_width_and_invisible_characters_make_no_new_name(twin):
    assert name_key(twin) == name_key("Straße")


def test_a_taken_name_gets_the_next_number_within_the_length():
    assert distinct_name("Sam", {"sam", "sam 2"}) == "Sam 3"
    assert distinct_name("x" * 32, {"x" * 32}) == "x" * 30 + " 2"


def test_a_typed_list_splits_at_the_commas_of_any_keyboard():
    typed = "ねこ、いぬ，\u3000とり､ ice cream,, a;b\r\nc、"
    assert split_list(typed) == ["ねこ", "いぬ", "とり", "ice cream", "a", "b", "c"]
