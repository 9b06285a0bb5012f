"""A room's recent events, for players who were away."""

from collections import deque
from itertools import islice

from rooms.transport.framing import TEXT

# An event's frames, and the seat that it is only for, or not for.
Entry = tuple[bytes, str | None, str | None]


class Replay:
    def __init__(self, max_events: int, max_bytes: int) -> None:
        self._max_events = max_events
        self._max_bytes = max_bytes
        self._entries: deque[Entry] = deque()
        # The number of the latest event.
        self.seq = 0
        self.size = 0

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, frames: bytes, only: str | None = None, but: str | None = None) -> None:
        """The next event, which is for `only` one seat, or for all `but` one."""
        self.seq += 1
        self.size += len(frames)
        self._entries.append((frames, only, but))
        while len(self._entries) > self._max_events or self.size > self._max_bytes:
            self.size -= len(self._entries.popleft()[0])

    def forget(self, up_to: int) -> None:
        for _ in range(len(self) - max(0, self.seq - up_to)):
            self.size -= len(self._entries.popleft()[0])

    def after(self, seq: int, seat: str, *, binary: bool) -> bytes | None:
        """All that `seat` has missed since event `seq`, or None if some of it is forgotten."""
        if not 0 <= (known := len(self) - (self.seq - seq)) <= len(self):
            return None
        return b"".join(
            frames
            for frames, only, but in islice(self._entries, known, None)
            if only in (None, seat) and but != seat and (binary or frames[0] == TEXT)
        )
