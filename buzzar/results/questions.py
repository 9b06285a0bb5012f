"""How each question did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from buzzar.results import wording
from buzzar.results.match import Match
from buzzar.results.secrecy import is_withheld
from buzzar.rules.prepared import Prepared
from buzzar.rules.round import Round
from rooms.spellings import answer_key

COMMON_ANSWERS = 5
EXTREMES = 3


class Bar(NamedTuple):
    text: str
    votes: int
    is_right: bool = False
    # Of a bluff.
    authors: tuple[str, ...] = ()


class Share(NamedTuple):
    # Among the match's questions, from 0.
    position: int
    serial: int
    number: int
    text: str
    percent: int


@dataclass
class QuestionReport:
    played: Round
    type_name: str
    right_answer: str
    is_withheld: bool
    answered: int
    right: int
    wrong: int
    # Of all the match's players. None for a buzzer, and without marks.
    percent: int | None = None
    # Those who buzzed and were right.
    winners: list[str] = field(default_factory=list)
    votes: list[Bar] = field(default_factory=list)
    # The commonest that were not marked right.
    other_answers: list[Bar] = field(default_factory=list)


def report(match: Match, played: Round) -> QuestionReport:
    marks = {each: mark for each, mark in played.marks.items() if each in match.players}
    right = [each for each, mark in marks.items() if mark.right]
    made = QuestionReport(
        played,
        wording.type_name(played),
        wording.right_answer(played),
        is_withheld(match.quiz, played.serial, played.hidden),
        answered=len(match.players.intersection(played.took_part)),
        right=len(right),
        wrong=len(marks) - len(right),
    )
    if made.is_withheld:
        return made
    if played.type == "Buzz":
        made.winners = [match.name(each) for each in right]
        return made
    if played.marks and match.players:
        made.percent = percent(len(right), len(match.players))
    answers = {each: text for each, text in played.answers.items() if each in match.players}
    if played.prepared and played.prepared.options and played.prepared.kind != "order":
        made.votes = _votes(played.prepared, Counter(answers.values()))
        for index, ids in enumerate(played.bluffs.authors if played.bluffs else ()):
            made.votes[index] = made.votes[index]._replace(authors=tuple(map(match.name, ids)))
    else:
        # What a deleted player wrote could still tell who they are.
        shown = match.names.keys() - right
        made.other_answers = _commonest(
            played, [answers[each] for each in answers if each in shown]
        )
    return made


def hardest_and_easiest(match: Match) -> tuple[list[Share], list[Share]]:
    """No share is in both, so there are none if all questions did equally well."""
    shares = [
        Share(
            position, each.serial, each.number, each.text, percent(each.right, len(match.players))
        )
        for position, each in enumerate(match.totals.questions)
        if each.right is not None and match.players
    ]
    percents = [share.percent for share in shares]
    middle = (min(percents, default=0) + max(percents, default=0)) / 2
    hard = sorted((each for each in shares if each.percent < middle), key=lambda s: s.percent)
    easy = sorted((each for each in shares if each.percent > middle), key=lambda s: -s.percent)
    return hard[:EXTREMES], easy[:EXTREMES]


def percent(part: int, whole: int) -> int:
    """0 and 100 are kept for nobody and everybody."""
    rounded = round(100 * part / whole)
    return rounded if part in (0, whole) else min(max(rounded, 1), 99)


def _votes(prepared: Prepared, answers: Counter[str]) -> list[Bar]:
    votes: Counter[int] = Counter()
    for answer, count in answers.items():
        votes.update(dict.fromkeys(prepared.choices(answer), count))
    return [
        Bar(wording.option_text(prepared, option), votes[index], index in prepared.right)
        for index, option in enumerate(prepared.options)
    ]


def _commonest(played: Round, answers: list[str]) -> list[Bar]:
    """Equal answers count together, under their commonest spelling."""
    spelling: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in Counter(answers).most_common():
        counts[spelling.setdefault(answer_key(text), text)] += count
    return [Bar(played.describe(text), n) for text, n in counts.most_common(COMMON_ANSWERS)]
