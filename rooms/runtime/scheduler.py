"""Shares the worker's time between its rooms, when together they want more than it has.

A limit on each room cannot do that, since one visitor can keep many rooms busy.
"""

from collections.abc import Callable
from contextvars import Context
from statistics import fmean
from typing import Protocol

from rooms.cluster.load import load_monitor
from rooms.runtime import timers

# Of the worker's time, for hooks and commits. The rest is for sockets, pages and the database.
WORKER_SHARE = 0.7
BURST_SECONDS = 0.1
# Waiting input is handled in short turns, so that a quiet room never waits long for its own.
PAUSE_SECONDS = 0.005
MAX_TURN_SECONDS = 0.012
# Of the mean demand of the rooms that wait.
QUIET_SHARE = 0.5
MAX_WAITING_BYTES = 64 * 1024 * 1024


class Clock(timers.Clock, Protocol):
    def perf_counter(self) -> float:
        """Unlike `time`, it also advances within one turn of the event loop."""


class Budget:
    """A share of time, stored as the moment when the work done so far will be paid for."""

    __slots__ = ("_unavoidable_paid_at", "paid_at")

    def __init__(self) -> None:
        self.paid_at = self._unavoidable_paid_at = 0.0

    def is_spent(self, now: float) -> bool:
        return self.paid_at > now + BURST_SECONDS

    def charge(self, seconds: float, now: float) -> None:
        self.paid_at = max(self.paid_at, now) + seconds

    def charge_unavoidable(self, seconds: float, now: float) -> None:
        """For work that cannot wait. It takes at most half of the budget, so input goes on."""
        start = max(self._unavoidable_paid_at, now)
        self._unavoidable_paid_at = min(start + 2 * seconds, now + BURST_SECONDS)
        self.charge((self._unavoidable_paid_at - start) / 2, now)


class Queue(Protocol):
    waiting_bytes: int

    def demand(self, now: float) -> float:
        """How much work it has lately asked for."""

    def drain(self, now: float, is_over: Callable[[], bool]) -> bool:
        """Handles what its budget and its turn allow, and returns whether anything still waits."""

    def close_top_senders(self) -> None: ...


class Scheduler:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.budget = Budget()
        # Whether several rooms wait because the worker's budget is spent.
        self.is_saturated = False
        # Those that wait, in the order of their turns.
        self.queues: dict[Queue, None] = {}
        self._is_scheduled = False

    def add(self, queue: Queue) -> None:
        self.queues[queue] = None
        self._schedule()

    def _schedule(self) -> None:
        if self.queues and not self._is_scheduled:
            self._is_scheduled = True
            self.clock.call_later(PAUSE_SECONDS, self._run_turn, context=Context())

    def _run_turn(self) -> None:
        # Input can arrive during a turn, as when a socket is closed, and may be handled in it too.
        try:
            self._drain_queues()
        finally:
            self._is_scheduled = False
            self._schedule()

    def _drain_queues(self) -> None:
        now = self.clock.time()
        if sum(queue.waiting_bytes for queue in self.queues) > MAX_WAITING_BYTES:
            max(self.queues, key=lambda queue: queue.waiting_bytes).close_top_senders()
        demands = {queue: queue.demand(now) for queue in self.queues}
        quiet_below = fmean(demands.values()) * QUIET_SHARE
        ends_at = self.clock.perf_counter() + MAX_TURN_SECONDS

        def is_over() -> bool:
            return self.budget.is_spent(now) or self.clock.perf_counter() > ends_at

        for queue, demand in demands.items():
            had_time = not is_over()
            # A room that is much quieter than the others does not wait for them.
            still_waits = queue.drain(now, (lambda: False) if demand < quiet_below else is_over)
            if had_time or not still_waits:
                del self.queues[queue]  # It has had its turn.
            if still_waits:
                self.queues[queue] = None
        self.is_saturated = len(self.queues) > 1 and is_over()
        load_monitor.rooms_waited |= self.is_saturated
