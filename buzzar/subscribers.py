"""The sockets that subscribe to a quiz, and when each is sent what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING

from buzzar import protocol
from buzzar.protocol import Credentials, Request, View
from buzzar.rules.round import MAX_CREDIT, credit_for
from buzzar.screens import Parts, Screens, milliseconds
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

THROTTLE_SECONDS = 0.1
# The host's own page is one socket, and everybody is waiting for what it shows.
HOST_THROTTLE_SECONDS = 0.04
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


class Throttle:
    """The first request is met at once, and those that follow it closely are met together."""

    def __init__(self, room: BuzzarRoom, seconds: float, action: Callable[[], None]) -> None:
        self.is_due = False
        self._room = room
        self._seconds = seconds
        self._action = action
        self._done_at = -inf

    def request(self) -> None:
        if self.is_due:
            return
        wait = self._done_at + self._seconds - self._room.now()
        if wait > 0:
            self.is_due = True
            self._room.after(wait, self._act)
        else:
            self._act()

    def _act(self) -> None:
        self.is_due, self._done_at = False, self._room.now()
        self._action()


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
        self._others = Throttle(room, THROTTLE_SECONDS, self._show_others)
        self._hosts = Throttle(room, HOST_THROTTLE_SECONDS, self._show_hosts)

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
            self._discard(subscriber)

    def longest_delay(self, *, with_credit: bool) -> float:
        """How far back in time a buzz that is yet to come could be placed."""
        if (now := self._room.now()) >= self._delay_expires_at:
            delays = (
                min(TRANSIT_MARGIN * each.transit, MAX_CREDIT)
                + (credit_for(each.connection.client.round_trip) if with_credit else 0)
                for each in self.by_connection.values()
                if each.user_ids
            )
            self._longest_delay = max(delays, default=0.0)
            self._delay_expires_at = now + DELAY_CACHE_SECONDS
        return self._longest_delay

    def publish(self, only_phone_of: str | None = None) -> None:
        """Give a participant's id if the change shows on nobody else's phone."""
        if only_phone_of is None:
            self._changed_ids = None
        elif self._changed_ids is not None:
            self._changed_ids.add(only_phone_of)
        self.invalidate()
        self._hosts.request()
        self._others.request()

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

    def _show_hosts(self) -> None:
        for subscriber in self._hosts_pages:
            self._show(subscriber)

    def _show_others(self) -> None:
        user_ids = self._phones_of if self._changed_ids is None else self._changed_ids
        self._changed_ids = set()
        phones = [phone for each in user_ids for phone in self._phones_of.get(each, ())]
        for subscriber in (*self._viewers, *phones):
            self._show(subscriber)

    def _show(self, subscriber: Subscriber) -> None:
        room = self._room
        screens = self._screens = self._screens or Screens(room)
        if subscriber.view is None:
            room.send(subscriber.connection, self._update(screens, subscriber.credentials.is_host))
            return
        parts = self._parts(screens, subscriber)
        changed = {name: part for name, part in parts.items() if subscriber.shown.get(name) != part}
        subscriber.shown = parts
        if changed:
            payload = {"now": milliseconds(room.time()), **changed}
            room.send(subscriber.connection, protocol.message("buzzar.game.view", payload))

    def _update(self, screens: Screens, for_host: bool) -> Frames:
        if for_host not in self._updates:
            state = screens.update(for_host=for_host)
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
