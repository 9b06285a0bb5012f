"""What the clients of a chaos run received, and the invariants that it must satisfy.

All times come from one clock, in the load generator's process.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple


class RelayEvent(NamedTuple):
    code: Literal["player_join", "player_leave", "broadcast"]
    sender: str
    number: int = 0


@dataclass
class RelaySession:
    """One connection to a relay room. It numbers its messages from 1."""

    uid: str
    initial_members: list[str]
    joined_at: float
    received: list[RelayEvent] = field(default_factory=list)
    sent_at: list[float] = field(default_factory=list)
    receipts: list[int] = field(default_factory=list)
    is_open: bool = True


@dataclass
class DataRead:
    """A relay room's data, an append-only list, as one response showed it."""

    requested_at: float
    received_at: float
    numbers: list[int]


@dataclass
class RelayHistory:
    seats: int
    sessions: list[RelaySession] = field(default_factory=list)
    reads: list[DataRead] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)  # Merges that were acknowledged.
    stored: list[int] = field(default_factory=list)  # At the end.


class Award(NamedTuple):
    alias: str
    points: int


@dataclass
class QuizUpdate:
    received_at: float
    points: dict[str, int]  # Players with 0 points are left out.
    round: int
    buzzes: list[str]


@dataclass
class QuizSession:
    """One connection to a quiz."""

    requested_at: float
    updates: list[QuizUpdate] = field(default_factory=list)
    is_open: bool = True


@dataclass
class QuizHistory:
    # The host resends each award until it is acknowledged, and only then sends the next.
    awards: list[Award] = field(default_factory=list)
    sessions: list[QuizSession] = field(default_factory=list)
    seats_given: list[tuple[str, str]] = field(default_factory=list)  # Alias and user id.
    # At the end.
    seats: dict[str, str] = field(default_factory=dict)
    ledger: list[Award] = field(default_factory=list)


class Observation(NamedTuple):
    """The number of changes that a response showed, with the times of request and response."""

    requested_at: float
    received_at: float
    changes: int


def relay_violations(room: RelayHistory) -> Iterator[str]:
    sessions = {session.uid: session for session in room.sessions}
    if len(sessions) < len(room.sessions):
        yield "seat given twice: two sockets got one uid"
    if (peak := max_concurrent_seats(room.sessions)) > room.seats:
        yield f"seat given twice: {peak} sockets were served in {room.seats} seats"
    for session in room.sessions:
        yield from stream_violations(session, sessions)
    yield from data_violations(room)


def max_concurrent_seats(sessions: list[RelaySession]) -> int:
    """A socket held its seat at least until it sent its last acknowledged message."""
    spans = [(v.joined_at, v.sent_at[max(v.receipts) - 1]) for v in sessions if v.receipts]
    steps = sorted(step for start, end in spans for step in ((start, +1), (end, -1)))
    return max(accumulate(change for _, change in steps), default=0)


def stream_violations(session: RelaySession, sessions: dict[str, RelaySession]) -> Iterator[str]:
    if session.receipts != list(range(1, len(session.receipts) + 1)):
        yield f"message missing or out of order: the receipts of {session.uid}"
    # Each sender's last number. None for an initial member who has sent nothing yet.
    latest: dict[str, int | None] = dict.fromkeys(session.initial_members)
    for code, sender, number in session.received:
        if (sender in latest) == (code == "player_join"):
            yield f"message missing or out of order: {session.uid} got a stray {code} of {sender}"
        elif code == "player_join":
            latest[sender] = 0
        elif code == "broadcast":
            if latest[sender] not in (None, number - 1):
                yield f"message missing or out of order: {number} after {latest[sender]}"
            latest[sender] = number
        else:
            last, gone = latest.pop(sender), sessions.get(sender)
            if last is not None and gone and last < len(gone.receipts):
                yield f"message missing: {session.uid} lacks the last that {sender} sent"
    if session.is_open:
        for other in sessions.values():
            sent = len(other.sent_at)
            if other.is_open and other is not session and latest.get(other.uid) != sent:
                yield f"message missing: {session.uid} is connected, and behind {other.uid}"
            if not other.is_open and other.uid in latest:
                yield f"message missing: {session.uid} was not told that {other.uid} left"


def data_violations(room: RelayHistory) -> Iterator[str]:
    if len(set(room.stored)) < len(room.stored):
        yield "room data merged twice"
    if lost := set(room.merged) - set(room.stored):
        yield f"room data lost: {sorted(lost)} were called a success"
    for read in room.reads:
        if read.numbers != room.stored[: len(read.numbers)]:
            yield f"room data lost: a list that ended in {read.numbers[-3:]} was announced"
    if has_stale_read(
        [Observation(r.requested_at, r.received_at, len(r.numbers)) for r in room.reads]
    ):
        yield "room data lost for a time: a reply lacked what was announced before"


def has_stale_read(observations: list[Observation]) -> bool:
    """Whether a response showed fewer changes than one that arrived before it was requested."""
    requests = [(each.requested_at, False, each.changes) for each in observations]
    responses = [(each.received_at, True, each.changes) for each in observations]
    announced = 0
    for _, is_response, changes in sorted(requests + responses):
        if is_response:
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
    for session in quiz.sessions:
        for update in session.updates:
            orders[update.round].add(tuple(update.buzzes))
    for number, seen in orders.items():
        if any(longer[: len(each)] != each for each, longer in pairwise(sorted(seen, key=len))):
            yield f"buzz order changed in round {number}"


def point_violations(quiz: QuizHistory) -> Iterator[str]:
    if quiz.ledger != quiz.awards:
        yield "point lost or counted twice: the ledger is not what the host gave"
    totals: Counter[str] = Counter()
    count_by_totals: dict[frozenset[tuple[str, int]], int] = {frozenset(): 0}
    for count, (alias, points) in enumerate(quiz.awards, 1):
        totals[alias] += points
        count_by_totals[frozenset(totals.items())] = count
    observations = []
    for session in quiz.sessions:
        shown = -math.inf
        for update in session.updates:
            changes = count_by_totals.get(frozenset(update.points.items()))
            if changes is None:
                yield f"point lost or counted twice: no awards add up to {update.points}"
                return
            if changes < shown:
                yield f"message out of order: {changes} awards were shown after {shown}"
            shown = changes
            observations.append(Observation(session.requested_at, update.received_at, changes))
        if session.is_open and shown != len(quiz.awards):
            yield "message missing: a socket is connected, and lacks the last award"
    if has_stale_read(observations):
        yield "point lost for a time: an update lacked what was announced before"
