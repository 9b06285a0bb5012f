"""A repeating timer whose interval can change."""

from collections.abc import Callable

from rooms.runtime.timers import Timer


class Ticker:
    def __init__(
        self, every: Callable[[float, Callable[[], None]], Timer], tick: Callable[[], None]
    ) -> None:
        self._every, self._tick = every, tick
        self._interval: float | None = None
        self._timer: Timer | None = None

    def set_interval(self, interval: float | None) -> None:
        """None stops the ticks. An unchanged interval does not restart the timer."""
        if interval == self._interval:
            return
        if self._timer:
            self._timer.cancel()
        self._interval = interval
        self._timer = self._every(interval, self._tick) if interval else None
