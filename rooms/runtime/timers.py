"""A room's timers. They all end with the room."""

from collections.abc import Callable
from contextvars import Context
from typing import Any, Protocol

from rooms.metrics import TICK_LATENESS, TIMERS

# The event loop rounds its timers. One that is earlier than this has met a stall.
EARLY_SECONDS = 0.01


class Cancellable(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    """The worker's clock, or one that a test controls."""

    def time(self) -> float: ...

    def call_later(self, delay: float, callback: Any, *, context: Context) -> Cancellable: ...


class Timer:
    def __init__(
        self, timers: "Timers", seconds: float, action: Callable[[], object], repeats: bool
    ):
        self._timers = timers
        self._seconds = seconds
        self._action = action
        self._repeats = repeats
        self._due = timers.clock.time() + seconds
        self._schedule()
        timers.running.add(self)
        TIMERS.total += 1

    def cancel(self) -> None:
        self._handle.cancel()
        self._end()

    def _end(self) -> None:
        if self in self._timers.running:
            self._timers.running.remove(self)
            TIMERS.total -= 1
            self._action = lambda: None  # Whoever owns the action often holds this timer too.

    def _schedule(self) -> None:
        delay = max(0, self._due - self._timers.clock.time())
        self._handle = self._timers.clock.call_later(delay, self._fire, context=Context())

    def _fire(self) -> None:
        action, now = self._action, self._timers.clock.time()
        if now < self._due - EARLY_SECONDS:
            self._schedule()
            return
        if self._repeats:
            # Keep the rate, but after a delay do not fire in a burst to catch up.
            TICK_LATENESS.observe(max(0, now - self._due))
            self._due = max(self._due + self._seconds, now + self._seconds / 2)
            self._schedule()
        else:
            self._end()
        self._timers.guard(action)


class Timers:
    def __init__(self, clock: Clock, guard: Callable[[Callable[[], object]], object]) -> None:
        self.clock = clock
        self.guard = guard
        self.running: set[Timer] = set()
        self.stopped = False

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        return Timer(self, seconds, action, repeats=False)

    def every(self, seconds: float, action: Callable[[], None]) -> Timer:
        return Timer(self, seconds, action, repeats=True)

    def stop(self) -> None:
        self.stopped = True
        for timer in list(self.running):
            timer.cancel()
