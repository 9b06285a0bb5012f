"""Matchmaking. The queue is a room, so it has one owner however many workers there are."""

from dataclasses import dataclass, field
from functools import partial

import msgspec
from django.urls import reverse

from nightwatch import protocol, queries
from nightwatch.options import Booking, Options
from nightwatch.protocol import ErrorCode
from nightwatch.rules.actors import OPPONENT
from nightwatch.rules.matchmaking import FRIEND_WAIT_SECONDS, Criteria, Pairing, pair
from rooms.models import new_id
from rooms.runtime.members import Connection
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from rooms.transport.close_codes import CloseCode

WAIT_SECONDS = 20


@dataclass(frozen=True)
class QueueRequest:
    criteria: Criteria
    # Seconds already spent in an earlier queue that closed.
    waited: float = 0


@dataclass(eq=False)
class QueueEntry:
    connection: Connection
    criteria: Criteria
    since: float
    timers: list[Timer] = field(default_factory=list)
    accepts_strangers: bool = False
    # Its match's room is being made.
    is_paired: bool = False


class QueueRoom(Room[QueueRequest]):
    def load(self, state: str) -> None:
        self.entries: dict[Connection, QueueEntry] = {}

    def decode(self, connection: Connection, data: bytes) -> QueueRequest:
        """Only the consumer sends here. A client's own frames never reach this room."""
        return msgspec.json.decode(data, type=QueueRequest)

    def on_message(self, connection: Connection, message: QueueRequest) -> None:
        since = self.now() - message.waited
        entry = self.entries[connection] = QueueEntry(connection, message.criteria, since)
        entry.timers = [
            self.after(max(0, FRIEND_WAIT_SECONDS - message.waited), self.open_to_strangers, entry),
            self.after(max(0, WAIT_SECONDS - message.waited), self.time_out, entry),
        ]
        self.find_partner(entry)

    def on_disconnect(self, connection: Connection) -> None:
        if entry := self.entries.pop(connection, None):
            for timer in entry.timers:
                timer.cancel()

    def open_to_strangers(self, entry: QueueEntry) -> None:
        entry.accepts_strangers = True
        self.find_partner(entry)

    def time_out(self, entry: QueueEntry) -> None:
        # Check again later, in case the partner leaves.
        if entry.is_paired or self.expects_partner(entry):
            entry.timers.append(self.after(1, self.time_out, entry))
        else:
            self.send(entry.connection, protocol.error(ErrorCode.NO_MATCH))
            self.disconnect(entry.connection, CloseCode.GOODBYE)

    def expects_partner(self, entry: QueueEntry) -> bool:
        """Whether a suitable stranger came in time, but is still waiting for a friend."""
        return any(
            pair(entry.criteria, other.criteria, strangers_may_meet=True)
            for other in self.entries.values()
            if other is not entry
            and not other.is_paired
            and other.since <= entry.since + WAIT_SECONDS
        )

    def find_partner(self, entry: QueueEntry) -> None:
        if entry.is_paired:
            return
        for other in sorted(self.entries.values(), key=lambda each: each.since):
            if other is entry or other.is_paired:
                continue
            first, second = (other, entry) if other.since <= entry.since else (entry, other)
            both_waited = first.accepts_strangers and second.accepts_strangers
            if pairing := pair(first.criteria, second.criteria, strangers_may_meet=both_waited):
                self.book(first, second, pairing)
                return

    def book(self, first: QueueEntry, second: QueueEntry, pairing: Pairing) -> None:
        first.is_paired = second.is_paired = True
        (level, refereed), role = pairing
        bookings = {first: Booking(role, new_id()), second: Booking(OPPONENT[role], new_id())}
        clients = {booking.seat: entry.connection.client for entry, booking in bookings.items()}
        pages = {seat: c.player_id for seat, c in clients.items() if c.is_page and c.player_id}
        options = Options(level, relayed=not refereed, bookings=[*bookings.values()])
        private = first.criteria.private or second.criteria.private
        opening = partial(queries.open_match, options, pages, private=private)
        self.run_in_background(opening, partial(self.send_to_match, bookings))

    def send_to_match(self, bookings: dict[QueueEntry, Booking], server_id: int) -> None:
        present = [entry for entry in bookings if entry.connection in self.entries]
        if len(present) < len(bookings):
            self.run_in_background(partial(queries.end_match, server_id), lambda _: None)
            for entry in present:
                entry.is_paired = False
                self.find_partner(entry)
            return
        for entry, booking in bookings.items():
            connection = entry.connection
            self.on_disconnect(connection)
            if connection.client.is_page:
                self.send(connection, protocol.frame("N_Room", reverse("room", args=[server_id])))
                self.disconnect(connection, CloseCode.GOODBYE)
            else:
                self.transfer(connection, server_id, booking.seat)
