"""Shares the worker's time between its rooms, when together they want more than it has.

A limit on each room cannot do that, since one visitor can keep many rooms busy.
"""

from contextvars import Context
from typing import Protocol

from rooms.cluster.load import load_monitor
from rooms.runtime import timers

# Of the worker's time, for hooks and commits. The rest is for sockets, pages and the database.
WORKER_SHARE = 0.7
BURST_SECONDS = 0.1
# Waiting input is handled in turns this short, so that a quiet room never waits long for its own.
TURN_SECONDS = 0.005
MAX_WAITING_BYTES = 64 * 1024 * 1024


class Clock(timers.Clock, Protocol):
    def perf_counter(self) -> float:
        """Unlike `time`, it also advances within one turn of the event loop."""


class Budget:
    """A share of time, stored as the moment when the work done so far will be paid for."""

    __slots__ = ("_paid_at", "_unavoidable_paid_at")

    def __init__(self) -> None:
        self._paid_at = self._unavoidable_paid_at = 0.0

    def is_spent(self, now: float) -> bool:
        return self._paid_at > now + BURST_SECONDS

    def charge(self, seconds: float, now: float) -> None:
        self._paid_at = max(self._paid_at, now) + seconds

    def charge_unavoidable(self, seconds: float, now: float) -> None:
        """For work that cannot wait. It takes at most half of the budget, so input goes on."""
        start = max(self._unavoidable_paid_at, now)
        self._unavoidable_paid_at = min(start + 2 * seconds, now + BURST_SECONDS)
        self.charge((self._unavoidable_paid_at - start) / 2, now)


class Queue(Protocol):
    waiting_bytes: int

    def priority(self, now: float) -> float:
        """The lowest goes first."""

    def drain(self, now: float) -> bool:
        """Handles what the budgets allow, and returns whether anything still waits."""

    def close_top_senders(self) -> None: ...


class Scheduler:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.budget = Budget()
        # Whether several rooms wait because the worker's budget is spent.
        self.is_saturated = False
        self.queues: dict[Queue, None] = {}
        self._is_scheduled = False

    def add(self, queue: Queue) -> None:
        self.queues[queue] = None
        self._schedule()

    def _schedule(self) -> None:
        if self.queues and not self._is_scheduled:
            self._is_scheduled = True
            self.clock.call_later(TURN_SECONDS, self._run_turn, context=Context())

    def _run_turn(self) -> None:
        now, self._is_scheduled = self.clock.time(), False
        if sum(queue.waiting_bytes for queue in self.queues) > MAX_WAITING_BYTES:
            max(self.queues, key=lambda queue: queue.waiting_bytes).close_top_senders()
        for queue in sorted(self.queues, key=lambda queue: queue.priority(now)):
            if not queue.drain(now):
                self.queues.pop(queue, None)
        self.is_saturated = len(self.queues) > 1 and self.budget.is_spent(now)
        load_monitor.rooms_wait = self.is_saturated
        self._schedule()
