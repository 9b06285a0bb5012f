"""A room's input queue. Past its share of work its input waits, so other rooms are not starved.

Limits on each socket cannot do that, since a message costs as much as the room has members.
"""

from collections import Counter, deque
from collections.abc import Callable
from functools import partial

from django.conf import settings

from rooms.runtime.context import RoomContext
from rooms.runtime.dispatch import Dispatcher
from rooms.runtime.members import Connection
from rooms.runtime.seating import Seating
from rooms.transport.close_codes import CloseCode, DisconnectReason

# In `Output.work`'s unit, one short delivery.
WORK_PER_MESSAGE = 50
BURST_SECONDS = 0.1
# Past this wait, whoever has sent the most is closed.
MAX_WAIT_SECONDS = 3


class Inbox:
    def __init__(self, context: RoomContext, seating: Seating, dispatcher: Dispatcher) -> None:
        self._context = context
        self._seating = seating
        self._dispatch = dispatcher.dispatch
        self._clock = context.timers.clock
        self._seconds_per_unit = 1 / settings.ROOM_WORK_PER_SECOND
        # When the room will have paid for the work that it has done.
        self._busy_until = 0.0
        self._waiting: deque[tuple[float, Connection, Callable[[float], None]]] = deque()

    def deliver(self, connection: Connection, data: bytes, age: float) -> None:
        now = self._clock.time()
        if self._waiting or self._busy_until > now + BURST_SECONDS:
            self._wait(connection, partial(self._handle, connection, data, now - age))
        else:
            self._handle(connection, data, now - age, now)

    def detach(self, connection: Connection, reason: DisconnectReason) -> None:
        """A goodbye comes after all that its socket has sent."""
        if self._waiting:
            self._wait(connection, lambda now: self._seating.detach(connection, reason))
        else:
            self._seating.detach(connection, reason)

    def _handle(self, connection: Connection, data: bytes, arrived_at: float, now: float) -> None:
        output = self._context.output
        if connection in self._context.connections:
            connection.message_age, output.work = now - arrived_at, WORK_PER_MESSAGE
            self._dispatch(connection, data)
            self._busy_until = max(self._busy_until, now) + output.work * self._seconds_per_unit

    def _wait(self, connection: Connection, action: Callable[[float], None]) -> None:
        if not self._waiting:
            self._schedule()
        self._waiting.append((self._clock.time(), connection, action))

    def _schedule(self) -> None:
        # For a short turn, so that the other rooms never wait long for theirs.
        wait = self._busy_until - self._clock.time() - BURST_SECONDS * 0.9
        self._context.timers.after(max(0, wait), self._drain)

    def _drain(self) -> None:
        now = self._clock.time()
        if now - self._waiting[0][0] > MAX_WAIT_SECONDS:
            self._close_top_senders()
        while (
            self._waiting
            and self._busy_until <= now + BURST_SECONDS
            and not self._context.timers.stopped
        ):
            self._waiting.popleft()[2](now)
        if self._waiting and not self._context.timers.stopped:
            self._schedule()

    def _close_top_senders(self) -> None:
        """Until half of what waits is gone."""
        closed, left = set(), len(self._waiting) / 2
        for connection, count in Counter(each[1] for each in self._waiting).most_common():
            closed.add(connection)
            self._seating.disconnect(connection, CloseCode.TOO_FAST, {})
            if (left := left - count) <= 0:
                break
        self._waiting = deque(each for each in self._waiting if each[1] not in closed)
