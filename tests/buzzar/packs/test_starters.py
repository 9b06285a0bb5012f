from random import Random

import msgspec
import pytest

from buzzar.packs.catalogue import STARTERS_DIR, starters
from buzzar.rules.bluff_text import is_true
from buzzar.rules.prepared import Prepared

every_starter = pytest.mark.parametrize("slug", starters())


def test_four_starters_come_with_the_site():
    assert len({pack.title for pack in starters().values()}) == 4


@every_starter
def test_a_starter_is_complete_and_needs_no_host(slug):
    pack = starters()[slug]
    questions = list(pack.questions())

    assert "Model-written" in pack.description
    assert all(each.name for each in pack.rounds)
    assert len({each.text for each in questions}) == len(questions) == 20
    assert len({each.id for each in questions + pack.rounds} - {""}) == 20 + len(pack.rounds)
    mixed = {"choice", "true_false", "number", "order", "text"}
    assert {each.type for each in questions} in (mixed, {"bluff"})
    assert [each.id for each in questions if each.problem] == []
    assert all(each.seconds and each.explanation for each in questions)


@every_starter
def test_a_starter_has_no_misspelt_field(slug):
    written = msgspec.json.decode((STARTERS_DIR / f"{slug}.json").read_bytes())
    read = msgspec.to_builtins(starters()[slug])
    for written_round, read_round in zip(written["rounds"], read["rounds"], strict=True):
        assert written_round["questions"] == [
            {"type": "choice"} | each for each in read_round["questions"]
        ]


@every_starter
def test_every_accepted_answer_is_judged_right_and_no_other_option_is(slug):
    for position, question in enumerate(starters()[slug].questions()):
        if question.type == "bluff":
            assert all(is_true(each, question.answers) for each in question.answers)
            assert [is_true(each, question.answers) for each in question.decoys] == [False] * 4
            continue
        prepared = Prepared.of(question, position, Random(position))
        right, others = question.right_answers, prepared.options
        if question.type == "order":
            right, others = [", ".join(right)], [", ".join(reversed(right))]
        for text in right + others:
            answer = prepared.read_answer(text, None, ".")
            assert prepared.judge({answer}) == {answer: text in right}, question.text
