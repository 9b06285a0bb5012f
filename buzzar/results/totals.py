"""Sums over a match's questions. This is the only part of the page that reads all of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from buzzar.rules.round import Mark, QuestionType


class PreparedSummary(Struct):
    section: str = ""


class RoundSummary(Struct):
    """The fields of a stored `Round` that the sums need. The answers are not decoded."""

    serial: int
    match: int = 1
    number: int = 1
    type: QuestionType = "Buzz"
    question: str = ""
    hidden: bool = True
    marks: dict[str, Mark] = {}
    prepared: PreparedSummary | None = None


class QuestionTotal(NamedTuple):
    serial: int
    number: int
    text: str
    # None if a share would say nothing: a buzzer has one winner, and a poll none.
    right: int | None


@dataclass
class Totals:
    questions: list[QuestionTotal] = field(default_factory=list)
    # By the name of the pack's round, in the order of play, and then by seat id.
    points: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    right: Counter[str] = field(default_factory=Counter)
    wrong: Counter[str] = field(default_factory=Counter)


def add_up(rounds: Iterable[RoundSummary], players: frozenset[str]) -> Totals:
    totals = Totals()
    for played in rounds:
        marks = played.marks
        points = totals.points[played.prepared.section if played.prepared else ""]
        right: list[str] = []
        wrong: list[str] = []
        for user_id, mark in marks.items():
            if user_id in players:
                (right if mark.right else wrong).append(user_id)
                if mark.points:
                    points[user_id] += mark.points
        totals.right.update(right)
        totals.wrong.update(wrong)
        count = len(right) if played.type == "Question" and marks else None
        totals.questions.append(QuestionTotal(played.serial, played.number, played.question, count))
    return totals
