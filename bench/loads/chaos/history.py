"""What the clients of a chaos run saw, and the promises that it is checked against.

All times are on the one clock of the generator's process.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple


class Heard(NamedTuple):
    code: Literal["player_join", "player_leave", "broadcast"]
    sender: str
    number: int = 0


@dataclass
class Visit:
    """One socket's stay in a relay room. It numbers its messages from 1."""

    uid: str
    found_there: list[str]
    seated_at: float
    heard: list[Heard] = field(default_factory=list)
    sent_at: list[float] = field(default_factory=list)
    receipts: list[int] = field(default_factory=list)
    is_open: bool = True


@dataclass
class Reading:
    """A relay room's data, which is a list that only grows, as some reply showed it."""

    asked_at: float
    heard_at: float
    numbers: list[int]


@dataclass
class RelayHistory:
    seats: int
    visits: list[Visit] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)  # Those that were called a success.
    stored: list[int] = field(default_factory=list)  # At the end.


class Award(NamedTuple):
    alias: str
    points: int


@dataclass
class Update:
    heard_at: float
    points: dict[str, int]  # Of those who have any.
    round: int
    buzzes: list[str]


@dataclass
class Stay:
    """One socket's stay in a quiz."""

    asked_at: float
    updates: list[Update] = field(default_factory=list)
    is_open: bool = True


@dataclass
class QuizHistory:
    # The host repeats each until it is acknowledged, and only then gives the next.
    awards: list[Award] = field(default_factory=list)
    stays: list[Stay] = field(default_factory=list)
    seats_given: list[tuple[str, str]] = field(default_factory=list)  # Alias and user id.
    # At the end.
    seats: dict[str, str] = field(default_factory=dict)
    ledger: list[Award] = field(default_factory=list)


class Sighting(NamedTuple):
    """How many changes a client was shown, and when it had asked."""

    asked_at: float
    heard_at: float
    changes: int


def relay_violations(room: RelayHistory) -> Iterator[str]:
    visits = {visit.uid: visit for visit in room.visits}
    if len(visits) < len(room.visits):
        yield "seat given twice: two sockets got one uid"
    if (most := most_seated_at_once(room.visits)) > room.seats:
        yield f"seat given twice: {most} sockets were served in {room.seats} seats"
    for visit in room.visits:
        yield from stream_violations(visit, visits)
    yield from data_violations(room)


def most_seated_at_once(visits: list[Visit]) -> int:
    """A socket surely had its seat until it sent the last message that got a receipt."""
    spans = [(v.seated_at, v.sent_at[max(v.receipts) - 1]) for v in visits if v.receipts]
    steps = sorted(step for start, end in spans for step in ((start, +1), (end, -1)))
    return max(accumulate(change for _, change in steps), default=0)


def stream_violations(visit: Visit, visits: dict[str, Visit]) -> Iterator[str]:
    if visit.receipts != list(range(1, len(visit.receipts) + 1)):
        yield f"message missing or out of order: the receipts of {visit.uid}"
    # None until a sender that was there before has been heard.
    latest: dict[str, int | None] = dict.fromkeys(visit.found_there)
    for code, sender, number in visit.heard:
        if (sender in latest) == (code == "player_join"):
            yield f"message missing or out of order: {visit.uid} got a stray {code} of {sender}"
        elif code == "player_join":
            latest[sender] = 0
        elif code == "broadcast":
            if latest[sender] not in (None, number - 1):
                yield f"message missing or out of order: {number} after {latest[sender]}"
            latest[sender] = number
        else:
            last, gone = latest.pop(sender), visits.get(sender)
            if last is not None and gone and last < len(gone.receipts):
                yield f"message missing: {visit.uid} lacks the last that {sender} sent"
    if visit.is_open:
        for other in visits.values():
            sent = len(other.sent_at)
            if other.is_open and other is not visit and latest.get(other.uid) != sent:
                yield f"message missing: {visit.uid} is connected, and behind {other.uid}"
            if not other.is_open and other.uid in latest:
                yield f"message missing: {visit.uid} was not told that {other.uid} left"


def data_violations(room: RelayHistory) -> Iterator[str]:
    if len(set(room.stored)) < len(room.stored):
        yield "room data merged twice"
    if lost := set(room.merged) - set(room.stored):
        yield f"room data lost: {sorted(lost)} were called a success"
    for reading in room.readings:
        if reading.numbers != room.stored[: len(reading.numbers)]:
            yield f"room data lost: a list that ended in {reading.numbers[-3:]} was announced"
    if went_back([Sighting(r.asked_at, r.heard_at, len(r.numbers)) for r in room.readings]):
        yield "room data lost for a time: a reply lacked what was announced before"


def went_back(sightings: list[Sighting]) -> bool:
    """Whether somebody was shown less than anybody had been shown before they asked."""
    asks = [(each.asked_at, False, each.changes) for each in sightings]
    answers = [(each.heard_at, True, each.changes) for each in sightings]
    announced = 0
    for _, is_answer, changes in sorted(asks + answers):
        if is_answer:
            announced = max(announced, changes)
        elif changes < announced:
            return True
    return False


def quiz_violations(quiz: QuizHistory) -> Iterator[str]:
    yield from point_violations(quiz)
    for alias, times in Counter(alias for alias, _ in quiz.seats_given).items():
        if times > 1:
            yield f"seat given twice: {alias}"
    for alias, user_id in quiz.seats_given:
        if quiz.seats.get(alias) != user_id:
            yield f"seat lost: {alias}"
    orders = defaultdict(set)
    for stay in quiz.stays:
        for update in stay.updates:
            orders[update.round].add(tuple(update.buzzes))
    for number, seen in orders.items():
        if any(longer[: len(each)] != each for each, longer in pairwise(sorted(seen, key=len))):
            yield f"buzz order changed in round {number}"


def point_violations(quiz: QuizHistory) -> Iterator[str]:
    if quiz.ledger != quiz.awards:
        yield "point lost or counted twice: the ledger is not what the host gave"
    tally: Counter[str] = Counter()
    awards_behind: dict[frozenset[tuple[str, int]], int] = {frozenset(): 0}
    for count, (alias, points) in enumerate(quiz.awards, 1):
        tally[alias] += points
        awards_behind[frozenset(tally.items())] = count
    sightings = []
    for stay in quiz.stays:
        shown = -math.inf
        for update in stay.updates:
            changes = awards_behind.get(frozenset(update.points.items()))
            if changes is None:
                yield f"point lost or counted twice: no awards add up to {update.points}"
                return
            if changes < shown:
                yield f"message out of order: {changes} awards were shown after {shown}"
            shown = changes
            sightings.append(Sighting(stay.asked_at, update.heard_at, changes))
        if stay.is_open and shown != len(quiz.awards):
            yield "message missing: a socket is connected, and lacks the last award"
    if went_back(sightings):
        yield "point lost for a time: an update lacked what was announced before"
