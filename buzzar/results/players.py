"""How each player and team did. A team is the sum of those who were in it at the match's end."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from buzzar.results import wording
from buzzar.results.match import Match
from buzzar.results.secrecy import is_withheld
from buzzar.rules.round import Round

Verdict = Literal["right", "wrong", "unmarked", "none"]


@dataclass
class Contestant:
    """A player, whose id is their seat's, or a team, whose id is its name."""

    id: str
    rank: int
    name: str
    points: int
    seat_ids: list[str]
    is_team: bool = False
    team: str = ""


class Summary(NamedTuple):
    contestant: Contestant
    right: int
    wrong: int
    # For each of `round_names`.
    by_round: list[int]
    # By hand, and for questions outside the pack's named rounds.
    other: int


class Outcome(NamedTuple):
    verdict: Verdict
    right: int
    took_part: int
    points: int


class Answer(NamedTuple):
    name: str
    text: str
    # In the order of the buzzes, from 1.
    place: int | None
    seconds: float | None
    outcome: Outcome
    bluff: str
    # None if their bluff was not among the options.
    fooled: int | None


def players(match: Match) -> list[Contestant]:
    return [
        Contestant(each.id, each.rank, match.name(each.id), each.points, [each.id], team=each.team)
        for each in match.result.players
    ]


def teams(match: Match) -> list[Contestant]:
    found = {
        each.id: Contestant(each.id, each.rank, each.id, each.points, [], is_team=True)
        for each in match.result.teams
    }
    for player in match.result.players:
        if player.team in found:
            found[player.team].seat_ids.append(player.id)
    return [team for team in found.values() if team.seat_ids]


def round_names(match: Match) -> list[str]:
    return [name for name in match.totals.points if name]


def summarize(match: Match, contestant: Contestant) -> Summary:
    def total(counts: Counter[str]) -> int:
        return sum(counts[each] for each in contestant.seat_ids)

    totals = match.totals
    by_round = [total(totals.points[name]) for name in round_names(match)]
    other = contestant.points - sum(by_round)
    return Summary(contestant, total(totals.right), total(totals.wrong), by_round, other)


def outcome(played: Round, took_part: set[str], seat_ids: list[str]) -> Outcome:
    marks = [played.marks[each] for each in seat_ids if each in played.marks]
    right, count = sum(mark.right for mark in marks), len(took_part.intersection(seat_ids))
    verdict: Verdict = "right" if right else "wrong" if marks else "unmarked" if count else "none"
    return Outcome(verdict, right, count, sum(mark.points for mark in marks))


def answers(match: Match, played: Round, seat_ids: list[str]) -> list[Answer]:
    """Of those who gave one."""
    took_part = set(played.took_part)
    places = {buzz.user_id: place for place, buzz in enumerate(played.places, 1)}
    is_shown = not is_withheld(match.quiz, played.serial, played.hidden)
    fooled = wording.fooled_counts(played)

    def answer(user_id: str) -> Answer:
        text = played.answers.get(user_id, "") if is_shown and user_id in match.names else ""
        time = played.answer_times.get(user_id)
        return Answer(
            match.name(user_id),
            wording.answer_text(played, text),
            places.get(user_id),
            None if time is None else time / 1000,
            outcome(played, took_part, [user_id]),
            played.bluff_texts.get(user_id, ""),
            fooled.get(user_id),
        )

    return [answer(each) for each in seat_ids if each in took_part]
