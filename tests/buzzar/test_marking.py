"""How a prepared question reads and judges answers."""

from random import Random

import pytest

from buzzar.rules.errors import RuleError
from buzzar.rules.matching import judge_text
from buzzar.rules.numbers import read_number, stored_form
from buzzar.rules.pack import Question
from buzzar.rules.prepared import Prepared


@pytest.mark.parametrize(
    ("typed", "accepted"),
    [
        ("  beyonce! ", "Beyoncé"),
        ("the beatles", "Beatles"),
        ("Beatles", "The Beatles"),
        ("NewYork", "New York"),
        ("jean paul sartre", "Jean-Paul Sartre"),
        ("Lodz", "Łódź"),
        ("strasse", "Straße"),
        ("Arc de Triomphe", "L’Arc de Triomphe"),
        ("“Halo”", "Halo"),
        ("Ｃ＋＋", "C++"),
        ("−5", "-5"),
        ("a", "A"),
    ],
)
def test_a_text_is_right_however_it_is_typed(typed, accepted):
    assert judge_text(typed, ["Something else", accepted]) is True


@pytest.mark.parametrize(
    ("typed", "accepted"),
    [("C", "C++"), ("5", "-5"), ("102", "10²"), ("Rome", "Paris"), ("かき", "かぎ"), ("?", "!")],
)
def test_signs_that_carry_meaning_count(typed, accepted):
    assert not judge_text(typed, [accepted])


@pytest.mark.parametrize(
    ("typed", "accepted"),
    [("Ireland", "Iceland"), ("Prais", "Paris"), ("Beethoven", "Ludwig van Beethoven")],
)
def test_a_near_miss_is_left_to_the_host(typed, accepted):
    assert judge_text(typed, [accepted]) is None


@pytest.mark.parametrize(
    ("typed", "sign", "number"),
    [
        ("1.000", ",", "1000"),
        ("1.000", ".", "1"),
        ("1,000", ".", "1000"),
        ("1,5", ".", "1.5"),
        ("1.5", ",", "1.5"),
        ("1 234,50", ",", "1234.5"),
        ("1,234.5", ",", "1234.5"),
        ("−0", ".", "0"),
        ("٣٣٠", ".", "330"),
        ("3 3", ".", None),
        ("1e5", ".", None),
        ("NaN", ".", None),
    ],
)
def test_a_number_is_read_as_its_writer_means_it(typed, sign, number):
    found = read_number(typed, sign)
    assert (found if found is None else stored_form(found)) == number


def prepared(kind, **fields):
    return Prepared.of(Question(type=kind, text="?", **fields), 0, Random(1))


@pytest.mark.parametrize(
    ("fields", "right"),
    [({}, []), ({"tolerance": "0.2"}, ["0.1", "0.5"]), ({"closest": True}, ["0.1", "0.5"])],
)
def test_a_number_is_exact_within_a_tolerance_or_the_closest(fields, right):
    verdicts = prepared("number", answers=["0.3"], **fields).judge({"0.1", "0.5", "0.51", "-7"})
    assert sorted(filter(verdicts.get, verdicts)) == right


@pytest.mark.parametrize("typed", ["b", "B.", "2", "canberra"])
def test_a_plain_client_names_an_option_by_letter_number_or_text(typed):
    question = prepared("choice", options=["Sydney", "Canberra", "Perth"], right=[1])
    assert question.judge({question.read_answer(typed, None, ".")}) == {"B": True}


def test_an_options_own_text_goes_before_a_position():
    assert prepared("choice", options=["3", "1", "2"], right=[0]).read_answer("3", None, ".") == "A"


@pytest.mark.parametrize("choices", [[], [3], [-1], [0, 0], [0, 1]])
def test_what_is_not_one_option_is_refused(choices):
    with pytest.raises(RuleError):
        prepared("choice", options=["x", "y", "z"], right=[1]).read_answer("", choices, ".")


@pytest.mark.parametrize(("needs_all", "right"), [(False, ["A", "C"]), (True, ["A C"])])
def test_of_several_right_options_any_counts_unless_all_are_needed(needs_all, right):
    question = prepared("choice", options=["x", "y", "z"], right=[0, 2], needs_all=needs_all)
    typed = ["a", "b", "c", *(["z, x", "abc"] if needs_all else [])]
    verdicts = question.judge({question.read_answer(each, None, ".") for each in typed})
    assert sorted(filter(verdicts.get, verdicts)) == right


@pytest.mark.parametrize("kind", ["choice", "order"])
def test_shuffled_options_keep_their_answer_and_their_order_tells_nothing(kind):
    source = Question(type=kind, text="?", options=["x", "y", "z"], right=[1], shuffle=True)
    asked = [Prepared.of(source, 0, Random(seed)) for seed in range(60)]
    assert len({tuple(each.options) for each in asked}) == 6
    for each in asked:
        answer = each.read_answer(", ".join(source.right_answers), None, ".")
        assert each.judge({answer}) == {answer: True}


def test_fields_of_another_type_are_not_asked():
    question = prepared("text", options=["secret", "other"], right=[0], answers=["Paris"])
    assert (question.options, question.right_answers) == ([], ["Paris"])
