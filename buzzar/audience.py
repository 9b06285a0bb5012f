"""The sockets that follow a quiz, and when each is sent what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from buzzar import protocol
from buzzar.keys import Claim
from buzzar.protocol import View
from buzzar.rules.round import MOST_CREDIT, credit_for
from buzzar.screens import Parts, Screens, milliseconds
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

FOLD_SECONDS = 0.1
# The host's own page is one socket, and everybody is waiting for what it shows.
HOST_FOLD_SECONDS = 0.04
# The way from another worker varies, so allow for more than it last took.
TRANSIT_MARGIN = 2


@dataclass(eq=False)
class Follower:
    connection: Connection
    # The host's, if the socket has shown it; otherwise the latest.
    claim: Claim
    # None for a plain client, which gets the whole update.
    view: View | None = None
    # The participants that it has spoken for. A box of wired buzzers has many.
    user_ids: set[str] = field(default_factory=set)
    round_trip: float = 0.0
    transit: float = 0.0
    awake: bool = True
    shown: Parts = field(default_factory=dict)

    @property
    def is_hosts_page(self) -> bool:
        return self.view == "host" and self.claim.is_host


class Fold:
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


class Audience:
    def __init__(self, room: BuzzarRoom) -> None:
        self.followers: dict[Connection, Follower] = {}
        self._room = room
        self._screens: Screens | None = None
        self._updates: dict[bool, Frames] = {}
        self._crowd = Fold(room, FOLD_SECONDS, partial(self._show_all, hosts=False))
        self._hosts = Fold(room, HOST_FOLD_SECONDS, partial(self._show_all, hosts=True))

    def longest_delay(self, *, with_credit: bool) -> float:
        """How far back in time a buzz that is yet to come could be placed."""
        delays = (
            min(TRANSIT_MARGIN * each.transit, MOST_CREDIT)
            + (credit_for(each.round_trip) if with_credit else 0)
            for each in self.followers.values()
            if each.user_ids
        )
        return max(delays, default=0.0)

    def publish(self) -> None:
        self.forget_screens()
        self._hosts.request()
        self._crowd.request()

    def forget_screens(self) -> None:
        self._screens = None
        self._updates.clear()

    def answer(self, follower: Follower) -> None:
        """Sends one socket the state, unless it is about to get it."""
        if not (self._hosts if follower.is_hosts_page else self._crowd).is_due:
            self._show(follower)

    def refresh_hosts(self) -> None:
        """Lag and sleep change all the time, and concern nobody else."""
        for follower in self.followers.values():
            if follower.is_hosts_page:
                self.answer(follower)

    def _show_all(self, *, hosts: bool) -> None:
        for follower in self.followers.values():
            if follower.is_hosts_page == hosts:
                self._show(follower)

    def _show(self, follower: Follower) -> None:
        room = self._room
        screens = self._screens = self._screens or Screens(
            room.record, room.quiz, room.master.ledger, room.connected
        )
        if follower.view is None:
            room.send(follower.connection, self._update(screens, follower.claim.is_host))
            return
        parts = self._parts(screens, follower)
        changed = {name: part for name, part in parts.items() if follower.shown.get(name) != part}
        follower.shown = parts
        if changed:
            payload = {"now": milliseconds(room.time()), **changed}
            room.send(follower.connection, protocol.message("buzzar.game.view", payload))

    def _update(self, screens: Screens, for_host: bool) -> Frames:
        if for_host not in self._updates:
            state = screens.update(for_host=for_host)
            self._updates[for_host] = protocol.message("buzzar.game.update", state)
        return self._updates[for_host]

    def _parts(self, screens: Screens, follower: Follower) -> Parts:
        if follower.is_hosts_page:
            return screens.host | {"phones": protocol.encoded(self._phones())}
        if follower.view == "phone" and follower.claim.user_id:
            return screens.phone(follower.claim.user_id)
        return screens.projector

    def _phones(self) -> list[int | None]:
        """Each participant's round trip to the nearest 10 ms, or None if they are away."""
        lags = {
            user_id: round(milliseconds(follower.round_trip), -1)
            for follower in self.followers.values()
            for user_id in follower.user_ids
            if follower.awake and user_id in self._room.connected
        }
        return [lags.get(user_id) for user_id in self._room.quiz.participants]
