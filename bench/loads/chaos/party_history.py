"""What a party's members and the players of its games were told, and the invariants of that."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bench.loads.chaos.history import Observation, has_stale_read

# What a party gives for the places in a room of three.
PLACE_POINTS = (100, 60, 20)


class Reading(NamedTuple):
    """How many of one player's requests of one kind a room showed as applied."""

    request: str
    shown: int
    # Before the reading was requested, and before it arrived.
    acknowledged: int
    sent: int


@dataclass
class MatchHistory:
    """One match of the catalogued game. Players are their ids in the party."""

    # What the host reports. No other match has any of these numbers.
    scores: dict[str, int]
    readings: list[Reading] = field(default_factory=list)
    # Each hand that a player was sent. Nobody plays a card, so hands only grow.
    hands: list[tuple[str, list[str]]] = field(default_factory=list)
    # With its reader: each card that was anywhere in any frame.
    cards_seen: set[tuple[str, str]] = field(default_factory=set)


class Standings(NamedTuple):
    received_at: float
    games_played: int
    points: dict[str, int]  # Members with 0 points are left out.


@dataclass
class PartySession:
    """One connection to a party."""

    requested_at: float
    views: list[Standings] = field(default_factory=list)
    is_open: bool = True


@dataclass
class PartyHistory:
    # In the order of playing. All are finished at the end.
    matches: list[MatchHistory] = field(default_factory=list)
    sessions: list[PartySession] = field(default_factory=list)
    # At the end: the points of every stored score of the party's rooms.
    stored_scores: list[int] = field(default_factory=list)


def party_violations(party: PartyHistory) -> Iterator[str]:
    yield from standings_violations(party)
    reported = Counter(points for match in party.matches for points in match.scores.values())
    stored = Counter(party.stored_scores)
    yield from (f"score lost: {points}" for points in reported - stored)
    yield from (f"score stored twice, or never reported: {points}" for points in stored - reported)
    for match in party.matches:
        yield from request_violations(match)
        yield from card_violations(match)


def standings_violations(party: PartyHistory) -> Iterator[str]:
    totals = [Counter[str]()]
    for match in party.matches:
        best_first = sorted(match.scores, key=match.scores.__getitem__, reverse=True)
        totals.append(totals[-1] + Counter(dict(zip(best_first, PLACE_POINTS, strict=True))))
    observations = []
    for session in party.sessions:
        shown = 0
        for received_at, games, points in session.views:
            if games >= len(totals) or points != dict(totals[games]):
                yield f"result lost or counted twice: {points} after {games} games"
                return
            if games < shown:
                yield f"message out of order: {games} games were shown after {shown}"
            shown = games
            observations.append(Observation(session.requested_at, received_at, games))
        if session.is_open and shown != len(party.matches):
            yield "result missing: a member is connected, and lacks the last standings"
    if has_stale_read(observations):
        yield "result lost for a time: standings lacked what was announced before"


def request_violations(match: MatchHistory) -> Iterator[str]:
    for request, shown, acknowledged, sent in match.readings:
        if shown < acknowledged:
            yield f"{request} lost: {shown} were shown of {acknowledged} acknowledged"
        if shown > sent:
            yield f"{request} applied twice: {shown} were shown of {sent} sent"


def card_violations(match: MatchHistory) -> Iterator[str]:
    last_hands: dict[str, list[str]] = {}
    for player, hand in match.hands:
        if hand[: len(before := last_hands.get(player, []))] != before:
            yield f"card lost: a hand of {before} became {hand}"
        last_hands[player] = hand
    dealt = Counter(card for hand in last_hands.values() for card in hand)
    yield from (f"card dealt twice: {card}" for card, times in dealt.items() if times > 1)
    for reader, card in match.cards_seen:
        if card not in last_hands.get(reader, []):
            yield f"card shown to a player who does not hold it: {card}"
