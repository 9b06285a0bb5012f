"""The sockets that subscribe to a quiz, and when each is sent what."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING

from msgspec import Raw

from buzzar import protocol
from buzzar.protocol import Credentials, Request, View
from buzzar.rules.credit import MAX_CREDIT, credit_for, credit_limit, stamped_credit
from buzzar.screens import Parts, Screens, milliseconds
from buzzar.throttle import Throttle
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

THROTTLE_SECONDS = 0.1
# The host's own page is one socket, and everybody is waiting for what it shows. It waits as
# long as its last update takes at this rate, within these bounds.
HOST_BYTES_PER_SECOND = 200_000
MIN_HOST_SECONDS = 0.01
MAX_HOST_SECONDS = 0.04
# This many places of a round reach the host and the projectors with no wait at all.
FIRST_PLACES = 3
# The way from another worker varies, so allow for more than it last took.
TRANSIT_MARGIN = 2
# A crowd buzzes at once, and each buzz must not look at every socket's lag again.
DELAY_CACHE_SECONDS = 0.02


@dataclass(eq=False)
class Subscriber:
    connection: Connection
    # The host's, if the socket has shown it; otherwise the latest.
    credentials: Credentials
    # None for a plain client, which gets the whole update.
    view: View | None = None
    # The participants that it has spoken for. A box of wired buzzers has many.
    user_ids: set[str] = field(default_factory=set)
    # Seconds that its latest message took from its worker to the room.
    transit: float = 0.0
    awake: bool = True
    shown: Parts = field(default_factory=dict)

    @property
    def is_hosts_page(self) -> bool:
        return self.view == "host" and self.credentials.is_host

    @property
    def phone_id(self) -> str | None:
        """The participant whose phone this is, if it is one."""
        return self.credentials.user_id if self.view == "phone" else None

    def credit(self, claimed: float | None) -> float:
        """`claimed` is the time since a press's stamp, which only a phone page may give."""
        client = self.connection.client
        if claimed is None or not self.phone_id:
            return credit_for(client.round_trip)
        return stamped_credit(claimed, client.round_trip, client.slow_round_trip)

    def longest_delay(self, *, with_credit: bool) -> float:
        """How long a message is believed to take between its client and the room, at most."""
        client, transit = self.connection.client, min(TRANSIT_MARGIN * self.transit, MAX_CREDIT)
        if not with_credit:
            return transit
        slow = client.slow_round_trip if self.phone_id else client.round_trip
        return transit + credit_limit(client.round_trip, slow)


class Subscribers:
    def __init__(self, room: BuzzarRoom) -> None:
        self.by_connection: dict[Connection, Subscriber] = {}
        self._room = room
        # The phones that show each participant, and the sockets that show the whole quiz.
        self._phones_of: dict[str, set[Subscriber]] = {}
        self._hosts_pages: set[Subscriber] = set()
        self._viewers: set[Subscriber] = set()
        # Whose phones the next batch is for. None stands for everybody's.
        self._changed_ids: set[str] | None = set()
        self._longest_delay = 0.0
        self._delay_expires_at = -inf
        self._screens: Screens | None = None
        self._updates: dict[bool, Frames] = {}
        # The round's serial, and how many of its first places have been shown.
        self._first_places = 0, 0
        # Plain participants, whose update waits for the buzzers to open.
        self._awaiting_opening: set[Subscriber] = set()
        self._others = Throttle(room, self._show_others)
        self._hosts = Throttle(room, self._show_hosts)

    def update(self, connection: Connection, request: Request) -> Subscriber:
        """Any command subscribes its socket."""
        credentials = request.credentials
        # A first message has also waited for its key to be checked.
        if subscriber := self.by_connection.get(connection):
            subscriber.transit = connection.message_age
            self._discard(subscriber)
        else:
            subscriber = self.by_connection[connection] = Subscriber(connection, credentials)
        if isinstance(request.command, protocol.Subscribe):
            subscriber.view, subscriber.shown = request.command.view, {}
        if isinstance(request.command, protocol.Subscribe) or not subscriber.credentials.is_host:
            subscriber.credentials = credentials
        if credentials.user_id is not None:
            subscriber.user_ids.add(credentials.user_id)
        self._group_of(subscriber).add(subscriber)
        return subscriber

    def remove(self, connection: Connection) -> None:
        if subscriber := self.by_connection.pop(connection, None):
            self._awaiting_opening.discard(subscriber)
            self._discard(subscriber)

    def longest_delay(self, *, with_credit: bool) -> float:
        """How far back in time a buzz that is yet to come could be placed."""
        if (now := self._room.now()) >= self._delay_expires_at:
            delays = (
                each.longest_delay(with_credit=with_credit)
                for each in self.by_connection.values()
                if each.user_ids
            )
            self._longest_delay = max(delays, default=0.0)
            self._delay_expires_at = now + DELAY_CACHE_SECONDS
        return self._longest_delay

    def longest_delay_to_phones(self) -> float:
        phones = (each for group in self._phones_of.values() for each in group if each.awake)
        return max((each.longest_delay(with_credit=True) for each in phones), default=0.0)

    def seconds_to_next_update(self) -> float:
        return self._others.wait

    def publish(self, only_phone_of: str | None = None) -> None:
        """Give a participant's id if the change shows on nobody else's phone."""
        if only_phone_of is None:
            self._changed_ids = None
        elif self._changed_ids is not None:
            self._changed_ids.add(only_phone_of)
        self.invalidate()
        self._hosts.request()
        self._others.request()
        self._show_first_places()

    def invalidate(self) -> None:
        self._screens = None
        self._updates.clear()

    def answer(self, subscriber: Subscriber) -> None:
        """Sends one socket the state, unless it is about to get it."""
        if not (self._hosts if subscriber.is_hosts_page else self._others).is_due:
            self._show(subscriber)
        elif subscriber.phone_id and self._changed_ids is not None:
            self._changed_ids.add(subscriber.phone_id)

    def refresh_hosts(self) -> None:
        """Lag and sleep change all the time, and concern nobody else."""
        for subscriber in self._hosts_pages:
            self.answer(subscriber)

    def _group_of(self, subscriber: Subscriber) -> set[Subscriber]:
        if subscriber.phone_id:
            return self._phones_of.setdefault(subscriber.phone_id, set())
        return self._hosts_pages if subscriber.is_hosts_page else self._viewers

    def _discard(self, subscriber: Subscriber) -> None:
        group = self._group_of(subscriber)
        group.discard(subscriber)
        if subscriber.phone_id and not group:
            del self._phones_of[subscriber.phone_id]

    def _show_first_places(self) -> None:
        current = self._room.quiz.round
        places = current.serial, min(current.placed, FIRST_PLACES)
        if current.placed and places > self._first_places:
            self._first_places = places
            for subscriber in (*self._hosts_pages, *self._viewers):
                if subscriber.view:
                    self._show_page(subscriber)

    def _show_hosts(self) -> float:
        size = max(map(self._show_page, self._hosts_pages), default=0)
        return min(max(size / HOST_BYTES_PER_SECOND, MIN_HOST_SECONDS), MAX_HOST_SECONDS)

    def _show_others(self) -> float:
        user_ids = self._phones_of if self._changed_ids is None else self._changed_ids
        self._changed_ids = set()
        phones = [phone for each in user_ids for phone in self._phones_of.get(each, ())]
        for subscriber in (*self._viewers, *phones):
            self._show(subscriber)
        return THROTTLE_SECONDS

    def _show(self, subscriber: Subscriber) -> None:
        room = self._room
        if subscriber.view:
            self._show_page(subscriber)
        elif subscriber.user_ids and (wait := room.quiz.round.opens_at - room.time()) > 0:
            # It cannot wait for the moment by itself, and would have a head start.
            if not self._awaiting_opening:
                room.after(wait + 0.001, self._show_opening)
            self._awaiting_opening.add(subscriber)
        else:
            room.send(subscriber.connection, self._update(subscriber.credentials.is_host))

    def _show_opening(self) -> None:
        waiting, self._awaiting_opening = self._awaiting_opening, set()
        for subscriber in waiting:
            self._show(subscriber)

    def _show_page(self, subscriber: Subscriber) -> int:
        """Returns the bytes that it sent."""
        parts = self._parts(self._current_screens(), subscriber)
        changes, subscriber.shown = _changes(subscriber.shown, parts), parts
        if not changes:
            return 0
        payload = {"now": milliseconds(self._room.time()), **changes}
        frames = protocol.message("buzzar.game.view", payload)
        self._room.send(subscriber.connection, frames)
        return len(frames)

    def _current_screens(self) -> Screens:
        self._screens = self._screens or Screens(self._room)
        return self._screens

    def _update(self, for_host: bool) -> Frames:
        if for_host not in self._updates:
            state = self._current_screens().update(for_host=for_host)
            self._updates[for_host] = protocol.message("buzzar.game.update", state)
        return self._updates[for_host]

    def _parts(self, screens: Screens, subscriber: Subscriber) -> Parts:
        if subscriber.is_hosts_page:
            return screens.host | {"phones": protocol.encoded(self._phones())}
        if subscriber.phone_id:
            return screens.phone(subscriber.phone_id)
        return screens.projector

    def _phones(self) -> list[int | None]:
        """Each participant's round trip to the nearest 10 ms, or None if they are away."""
        lags = {
            user_id: round(milliseconds(subscriber.connection.client.round_trip), -1)
            for subscriber in self.by_connection.values()
            for user_id in subscriber.user_ids
            if subscriber.awake and user_id in self._room.connected
        }
        return [lags.get(user_id) for user_id in self._room.quiz.participants]


def _changes(shown: Parts, parts: Parts) -> Parts:
    """The parts that differ. If the list of buzzes has only grown, `moreBuzzes` has the rest."""
    changes = {name: part for name, part in parts.items() if shown.get(name) != part}
    if "buzzes" in changes and "buzzes" in shown:
        start, buzzes = bytes(shown["buzzes"])[:-1] + b",", bytes(changes["buzzes"])
        if buzzes.startswith(start):
            del changes["buzzes"]
            changes["moreBuzzes"] = Raw(b"[" + buzzes.removeprefix(start))
    return changes
