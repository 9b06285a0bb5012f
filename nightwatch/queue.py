"""Matchmaking. The queue is a room, so it has one owner however many workers there are."""

from dataclasses import dataclass, field
from functools import partial

import msgspec
from django.urls import reverse

from nightwatch import protocol, queries
from nightwatch.options import Booking, Options
from nightwatch.protocol import Fault
from nightwatch.rules.figures import OTHER
from nightwatch.rules.pairing import KEY_SECONDS, Pairing, Wish, pair
from rooms.models import new_id
from rooms.runtime.members import Connection
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from rooms.transport.close_codes import CloseCode

WAIT_SECONDS = 20


@dataclass(frozen=True)
class Ticket:
    wish: Wish
    # Seconds already spent in a queue that has closed since.
    waited: float = 0


@dataclass(eq=False)
class Waiter:
    connection: Connection
    ticket: Ticket
    since: float
    timers: list[Timer] = field(default_factory=list)
    meets_strangers: bool = False
    # Its match's room is being made.
    is_paired: bool = False


class QueueRoom(Room[Ticket]):
    def load(self, state: str) -> None:
        self.waiters: dict[Connection, Waiter] = {}

    def decode(self, connection: Connection, data: bytes) -> Ticket:
        """The consumer wrote it. A client's own frames do not get here."""
        return msgspec.json.decode(data, type=Ticket)

    def on_message(self, connection: Connection, message: Ticket) -> None:
        waiter = self.waiters[connection] = Waiter(connection, message, self.now() - message.waited)
        waiter.timers = [
            self.after(max(0, KEY_SECONDS - message.waited), self.open_to_strangers, waiter),
            self.after(max(0, WAIT_SECONDS - message.waited), self.give_up, waiter),
        ]
        self.seek_partner(waiter)

    def on_disconnect(self, connection: Connection) -> None:
        if waiter := self.waiters.pop(connection, None):
            for timer in waiter.timers:
                timer.cancel()

    def open_to_strangers(self, waiter: Waiter) -> None:
        waiter.meets_strangers = True
        self.seek_partner(waiter)

    def give_up(self, waiter: Waiter) -> None:
        # Should its partner go meanwhile, it is asked again.
        if waiter.is_paired or self.will_meet_somebody(waiter):
            waiter.timers.append(self.after(1, self.give_up, waiter))
        else:
            self.send(waiter.connection, protocol.error(Fault.NO_MATCH))
            self.disconnect(waiter.connection, CloseCode.GOODBYE)

    def will_meet_somebody(self, waiter: Waiter) -> bool:
        """A stranger who came in time may still be kept for a friend."""
        return any(
            pair(waiter.ticket.wish, other.ticket.wish, strangers_may_meet=True)
            for other in self.waiters.values()
            if other is not waiter
            and not other.is_paired
            and other.since <= waiter.since + WAIT_SECONDS
        )

    def seek_partner(self, waiter: Waiter) -> None:
        if waiter.is_paired:
            return
        for other in sorted(self.waiters.values(), key=lambda each: each.since):
            if other is waiter or other.is_paired:
                continue
            first, second = (other, waiter) if other.since <= waiter.since else (waiter, other)
            patient = first.meets_strangers and second.meets_strangers
            if pairing := pair(first.ticket.wish, second.ticket.wish, strangers_may_meet=patient):
                self.book(first, second, pairing)
                return

    def book(self, first: Waiter, second: Waiter, pairing: Pairing) -> None:
        first.is_paired = second.is_paired = True
        role, venue = pairing.first_role, pairing.venue
        bookings = {first: Booking(role, new_id()), second: Booking(OTHER[role], new_id())}
        clients = {booking.seat: waiter.connection.client for waiter, booking in bookings.items()}
        pages = {seat: c.player_id for seat, c in clients.items() if c.is_page and c.player_id}
        options = Options(venue.level, relayed=not venue.refereed, bookings=[*bookings.values()])
        private = first.ticket.wish.private or second.ticket.wish.private
        opening = partial(queries.open_match, options, pages, private=private)
        self.run_in_background(opening, partial(self.send_to_match, bookings))

    def send_to_match(self, bookings: dict[Waiter, Booking], server_id: int) -> None:
        present = [waiter for waiter in bookings if waiter.connection in self.waiters]
        if len(present) < len(bookings):
            self.run_in_background(partial(queries.end_match, server_id), lambda _: None)
            for waiter in present:
                waiter.is_paired = False
                self.seek_partner(waiter)
            return
        for waiter, booking in bookings.items():
            connection = waiter.connection
            self.on_disconnect(connection)
            if connection.client.is_page:
                self.send(connection, protocol.frame("N_Room", reverse("room", args=[server_id])))
                self.disconnect(connection, CloseCode.GOODBYE)
            else:
                self.transfer(connection, server_id, booking.seat)
