"""What the players of a pack were told, and the invariants that it must satisfy."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bench.loads.chaos.history import Observation, QuizSession, has_stale_read


class Answer(NamedTuple):
    question: int
    alias: str
    text: str


@dataclass
class PackHistory:
    # The answer that gives one point, in every question.
    right: str
    acknowledged: list[Answer] = field(default_factory=list)
    sessions: list[QuizSession] = field(default_factory=list)
    # At the end. A line of the ledger has the question, the alias and the points.
    stored: list[Answer] = field(default_factory=list)
    ledger: list[tuple[int, str, int]] = field(default_factory=list)


def pack_violations(quiz: PackHistory) -> Iterator[str]:
    for answer in set(quiz.acknowledged) - set(quiz.stored):
        yield f"answer lost: {answer}"
    earned = sorted(
        (each.question, each.alias, 1) for each in quiz.stored if each.text == quiz.right
    )
    if sorted(quiz.ledger) != earned:
        yield "point lost or counted twice: the pack's ledger is not one point a right answer"
    # A question is marked in one step, so these are all the totals that may be shown.
    possible = [
        dict(Counter(alias for question, alias, _ in earned if question <= last))
        for last in sorted({0, *(question for question, _, _ in earned)})
    ]
    observations = []
    for session in quiz.sessions:
        shown = 0
        for update in session.updates:
            if update.points not in possible[shown:]:
                yield f"point lost or counted twice: the pack showed {update.points}"
                return
            shown = possible.index(update.points)
            observations.append(Observation(session.requested_at, update.received_at, shown))
        if session.is_open and shown != len(possible) - 1:
            yield "message missing: a socket is connected, and lacks the pack's last points"
    if has_stale_read(observations):
        yield "point lost for a time: the pack showed less than was announced before"
