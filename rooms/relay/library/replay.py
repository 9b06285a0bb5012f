"""A room's recent events, for players who were away."""

from collections import deque
from typing import NamedTuple

from rooms.transport.framing import TEXT


class Entry(NamedTuple):
    seq: int
    frames: bytes
    only: str | None
    but: str | None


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
        self._entries.append(Entry(self.seq, frames, only, but))
        while len(self) > self._max_events or self.size > self._max_bytes:
            self.forget(self._entries[0].seq)

    def forget(self, up_to: int) -> None:
        while self._entries and self._entries[0].seq <= up_to:
            self.size -= len(self._entries.popleft().frames)

    def after(self, seq: int, seat: str, *, binary: bool) -> bytes | None:
        """All that `seat` has missed since event `seq`, or None if some of it is forgotten."""
        if not self.seq - len(self) <= seq <= self.seq:
            return None
        return b"".join(
            entry.frames
            for entry in self._entries
            if entry.seq > seq and entry.only in (None, seat) and entry.but != seat
            if binary or entry.frames[0] == TEXT
        )
