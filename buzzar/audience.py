"""The sockets that follow a quiz, and when each is sent what."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING

from buzzar import protocol
from buzzar.keys import Claim
from buzzar.protocol import View
from buzzar.rules.round import MOST_CREDIT, credit_for
from buzzar.screens import Parts, Screens, milliseconds
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection
from rooms.runtime.timers import Timer

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

FOLD_SECONDS = 0.1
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


class Audience:
    def __init__(self, room: BuzzarRoom) -> None:
        self.followers: dict[Connection, Follower] = {}
        self._room = room
        self._screens: Screens | None = None
        self._updates: dict[bool, Frames] = {}
        self._published_at = -inf
        self._fold: Timer | None = None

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
        """The first change goes out at once, and those that follow it closely go together."""
        self.forget_screens()
        if self._fold:
            return
        wait = self._published_at + FOLD_SECONDS - self._room.now()
        if wait > 0:
            self._fold = self._room.after(wait, self._show_all)
        else:
            self._show_all()

    def forget_screens(self) -> None:
        self._screens = None
        self._updates.clear()

    def answer(self, follower: Follower) -> None:
        """Sends one socket the state, unless all are about to get it."""
        if not self._fold:
            self._show(follower)

    def refresh_hosts(self) -> None:
        """Lag and sleep change all the time, and concern nobody else."""
        for follower in self.followers.values():
            if follower.view == "host":
                self.answer(follower)

    def _show_all(self) -> None:
        self._fold, self._published_at = None, self._room.now()
        for follower in self.followers.values():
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
        if follower.view == "host" and follower.claim.is_host:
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
