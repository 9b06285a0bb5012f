"""A port of rooms/static/rooms/server-clock.js. A test holds the two equal."""

from collections import deque
from math import inf

SAMPLES_KEPT = 12
SAMPLES_NEEDED = 8
TOLERANCE_MS = 5
# The pauses between a quiz page's requests for the time, as in quiz-client.js.
QUICK_SYNC_MS = 100
SYNC_MS = 5000


class ServerClock:
    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque(maxlen=SAMPLES_KEPT)
        self._low, self._high = -inf, inf

    @property
    def is_measured(self) -> bool:
        return self._high < inf

    @property
    def needs_samples(self) -> bool:
        return len(self._samples) < SAMPLES_NEEDED

    def add(self, server_time: float, received_at: float, sent_at: float = -inf) -> None:
        low, high = server_time - received_at, server_time - sent_at
        if low > self._high + TOLERANCE_MS or high < self._low - TOLERANCE_MS:
            self._samples.clear()
            self._low, self._high = -inf, inf
        if high < inf:
            self._samples.append((low, high))
            self._low = max(low for low, _ in self._samples)
            self._high = min(high for _, high in self._samples)
        elif not self.is_measured:
            self._low = max(self._low, low)

    def at(self, moment: float) -> float:
        return moment + ((self._low + self._high) / 2 if self.is_measured else self._low)
