"""A room's input queue. Past its share of work its input waits, so other rooms are not starved.

Limits on each socket cannot do that, since what a message costs depends on the room.
"""

import math
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django.conf import settings

from rooms.runtime.context import RoomContext
from rooms.runtime.dispatch import Dispatcher
from rooms.runtime.members import Connection
from rooms.runtime.scheduler import BURST_SECONDS, WORKER_SHARE, Budget, Scheduler
from rooms.runtime.seating import Seating
from rooms.transport.close_codes import CloseCode, DisconnectReason

# In `Output.work`'s unit, one short delivery.
WORK_PER_MESSAGE = 50
WORK_PER_SECOND_OF_TIME = 3_000_000
# A hook that took longer has met a stall or a garbage collection.
MAX_HOOK_SECONDS = 0.25
# Charging costs a third of what a relayed message does, so messages are added up first.
STEP_SECONDS = 0.0005
DEMAND_HALF_LIFE_SECONDS = 0.25
# What a message that has yet to be handled is taken to cost.
EXPECTED_SECONDS = 0.0001
# Past this wait, whoever has sent the most is closed.
MAX_WAIT_SECONDS = 3
# The others' input has waited as long, so it gets this time to be handled before more are closed.
RECOVERY_SECONDS = 1
BYTES_PER_ENTRY = 400
# With more, a room's players would wait long after a crowd has joined, and be closed for it.
MAX_UNAVOIDABLE_DEBT_SECONDS = 0.5


class Entry(NamedTuple):
    since: float
    connection: Connection
    size: int
    handle: Callable[[float], None]


class Inbox:
    def __init__(
        self,
        context: RoomContext,
        seating: Seating,
        dispatcher: Dispatcher,
        scheduler: Scheduler,
        guard: Callable[..., Any],
    ) -> None:
        self.waiting_bytes = 0
        self._context = context
        self._seating = seating
        self._dispatch = dispatcher.dispatch
        self._scheduler = scheduler
        self._guard = guard
        self._clock = scheduler.clock
        self._seconds_per_unit = 1 / settings.ROOM_WORK_PER_SECOND
        self._budget = Budget()
        self._perf_counter = scheduler.clock.perf_counter
        self._uncharged_seconds = 0.0
        self._uncharged_work = 0
        self._step_work = STEP_SECONDS * settings.ROOM_WORK_PER_SECOND
        self._closed_at = -math.inf
        # Seconds that recent messages took, and when they last decayed.
        self._demand = self._demand_at = 0.0
        self._waiting: deque[Entry] = deque()

    def deliver(self, connection: Connection, data: bytes, age: float) -> None:
        now = self._clock.time()
        scheduler, limit = self._scheduler, now + BURST_SECONDS
        is_spent = self._budget.paid_at > limit or scheduler.budget.paid_at > limit
        if is_spent or self._waiting or scheduler.is_saturated:
            self._wait(connection, len(data), partial(self._handle, connection, data, now - age))
        else:
            self._handle(connection, data, now - age, now)

    def detach(self, connection: Connection, reason: DisconnectReason) -> None:
        """A goodbye comes after all that its socket has sent."""
        if self._waiting:
            self._wait(connection, 0, lambda now: self._seating.detach(connection, reason))
        else:
            self._seating.detach(connection, reason)

    def _handle(self, connection: Connection, data: bytes, arrived_at: float, now: float) -> None:
        output = self._context.output
        if connection in self._context.connections:
            connection.message_age, output.work = now - arrived_at, WORK_PER_MESSAGE
            started = self._perf_counter()
            self._dispatch(connection, data)
            self._uncharged_seconds += self._perf_counter() - started
            self._uncharged_work += output.work
            if self._uncharged_seconds >= STEP_SECONDS or self._uncharged_work >= self._step_work:
                self._demand += min(self._uncharged_seconds, MAX_HOOK_SECONDS)
                self.charge(self._uncharged_seconds, self._uncharged_work)
                self._uncharged_seconds = self._uncharged_work = 0

    # Accounting

    def charge(self, seconds: float, work: int = 0) -> None:
        """`work` also covers sending, which comes later and so is not part of `seconds`."""
        now, seconds = self._clock.time(), min(seconds, MAX_HOOK_SECONDS)
        units = max(work, seconds * WORK_PER_SECOND_OF_TIME)
        worker = self._scheduler.budget
        # Then views cause the work, as when a crowd joins, and other rooms' waiting cannot slow it.
        is_unavoidable = self._budget.is_spent(now) and not self._waiting
        if not (is_unavoidable and self._budget.paid_at > now + MAX_UNAVOIDABLE_DEBT_SECONDS):
            self._budget.charge(units * self._seconds_per_unit, now)
        charge = worker.charge_unavoidable if is_unavoidable else worker.charge
        charge(seconds / WORKER_SHARE, now)

    def charge_unavoidable(self, seconds: float) -> None:
        now = self._clock.time()
        units = seconds * WORK_PER_SECOND_OF_TIME
        self._budget.charge_unavoidable(units * self._seconds_per_unit, now)
        self._scheduler.budget.charge_unavoidable(seconds / WORKER_SHARE, now)

    def demand(self, now: float) -> float:
        """By socket, so that size alone is no fault. Commits are left out: waiting merges them."""
        self._demand *= math.exp2((self._demand_at - now) / DEMAND_HALF_LIFE_SECONDS)
        self._demand_at = now
        return self._demand / max(1, len(self._context.connections))

    # Waiting

    def _wait(self, connection: Connection, size: int, handle: Callable[[float], None]) -> None:
        self._waiting.append(Entry(self._clock.time(), connection, size + BYTES_PER_ENTRY, handle))
        self.waiting_bytes += size + BYTES_PER_ENTRY
        if len(self._waiting) == 1:
            self.demand(self._waiting[0].since)  # Decays what came before.
        self._demand += EXPECTED_SECONDS
        self._scheduler.add(self)

    def drain(self, now: float, is_over: Callable[[], bool]) -> bool:
        timers = self._context.timers
        is_behind = self._waiting and now - self._waiting[0].since > MAX_WAIT_SECONDS
        if is_behind and now - self._closed_at > RECOVERY_SECONDS:
            self.close_top_senders()
        while self._waiting and not (self._budget.is_spent(now) or is_over() or timers.stopped):
            entry = self._waiting.popleft()
            self.waiting_bytes -= entry.size
            self._guard(entry.handle, now)
        return bool(self._waiting) and not timers.stopped

    def close_top_senders(self) -> None:
        """Until half of what waits is gone."""
        code = CloseCode.SITE_FULL if self._scheduler.is_saturated else CloseCode.TOO_FAST
        sizes: Counter[Connection] = Counter()
        for entry in self._waiting:
            sizes[entry.connection] += entry.size
        closed, left = set(), self.waiting_bytes / 2
        for connection, size in sizes.most_common():
            closed.add(connection)
            self._guard(self._seating.disconnect, connection, code, {})
            if (left := left - size) <= 0:
                break
        self._waiting = deque(each for each in self._waiting if each.connection not in closed)
        self.waiting_bytes = sum(entry.size for entry in self._waiting)
        self._closed_at = self._clock.time()
