"""Keeps one busy room from starving the others: past its share of work, its input waits.

Limits on each socket cannot do that, since a message costs as much as the room has members.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from django.conf import settings

from rooms.runtime.closing import Close
from rooms.runtime.members import Connection, Parting

if TYPE_CHECKING:
    from rooms.runtime.keeper import Keeper

# In `Output.work`'s unit, one short delivery.
WORK_A_MESSAGE = 50
BURST_SECONDS = 0.1
# Past this wait, whoever has sent the most is closed.
MOST_WAIT_SECONDS = 3


class Inbox:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._clock = keeper.timers.clock
        self._seconds_a_unit = 1 / settings.ROOM_WORK_PER_SECOND
        # When the room will have paid for the work that it has done.
        self._busy_until = 0.0
        self._waiting: deque[tuple[float, Connection, Callable[[float], None]]] = deque()

    def deliver(self, connection: Connection, message: Any, age: float) -> None:
        now = self._clock.time()
        if self._waiting or self._busy_until > now + BURST_SECONDS:
            self._wait(connection, partial(self._handle, connection, message, now - age))
        else:
            self._handle(connection, message, now - age, now)

    def detach(self, connection: Connection, parting: Parting) -> None:
        """A goodbye comes after all that its socket has sent."""
        if self._waiting:
            self._wait(connection, lambda now: self._keeper.seating.detach(connection, parting))
        else:
            self._keeper.seating.detach(connection, parting)

    def _handle(self, connection: Connection, message: Any, arrived_at: float, now: float) -> None:
        room, output = self._keeper.room, self._keeper.output
        if connection in room.connections:
            connection.message_age, output.work = now - arrived_at, WORK_A_MESSAGE
            room.on_message(connection, message)
            self._busy_until = max(self._busy_until, now) + output.work * self._seconds_a_unit

    def _wait(self, connection: Connection, action: Callable[[float], None]) -> None:
        if not self._waiting:
            self._come_back()
        self._waiting.append((self._clock.time(), connection, action))

    def _come_back(self) -> None:
        # For a short turn, so that the other rooms never wait long for theirs.
        wait = self._busy_until - self._clock.time() - BURST_SECONDS * 0.9
        self._keeper.timers.after(max(0, wait), self._work_off)

    def _work_off(self) -> None:
        now = self._clock.time()
        if now - self._waiting[0][0] > MOST_WAIT_SECONDS:
            self._close_loudest()
        while (
            self._waiting and self._busy_until <= now + BURST_SECONDS and not self._keeper.leaving
        ):
            self._waiting.popleft()[2](now)
        if self._waiting and not self._keeper.leaving:
            self._come_back()

    def _close_loudest(self) -> None:
        """Until half of what waits is gone."""
        closed, left = set(), len(self._waiting) / 2
        for connection, count in Counter(each[1] for each in self._waiting).most_common():
            closed.add(connection)
            self._keeper.seating.detach(connection, Parting.DROPPED)
            self._keeper.output.close(connection, Close.TOO_FAST, "")
            if (left := left - count) <= 0:
                break
        self._waiting = deque(each for each in self._waiting if each[1] not in closed)
