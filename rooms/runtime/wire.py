"""The way out of a socket: frames gather here and leave many to a system call."""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from math import inf
from time import monotonic
from typing import Any, Protocol

from django.conf import settings

from rooms.runtime.frames import Frames, joined, payloads
from rooms.runtime.metrics import SENT_BYTES
from rooms.runtime.tasks import spawn

logger = logging.getLogger(__name__)

# After writing for a time t, gather for this many times t. A quiet worker then adds no delay,
# and a busy one trades up to MOST_GATHER_SECONDS of it for fewer system calls.
GATHER_FACTOR = 6
MOST_GATHER_SECONDS = 0.02
TIMER_RESOLUTION = 0.001

# Takes a text frame, and returns what is left to await, if anything.
Shortcut = Callable[[bytes], Awaitable[None] | None]


class Outlet(Protocol):
    """What the ASGI server can do for one socket."""

    # Set while the consumer waits for input. A text frame may then skip ASGI's queue.
    shortcut: Shortcut | None

    def write_frames(self, frames: Frames) -> int:
        """Sends in order, and returns how many bytes the client has yet to take."""

    def close_with(self, code: int) -> None: ...

    def limit_messages(self, most_bytes: int) -> None: ...

    def stop_listening(self) -> None: ...

    def measure_round_trips(self) -> None: ...

    def round_trip(self) -> float:
        """The lowest recent round trip in seconds, or 0 if none is known."""


class Wire:
    def __init__(self, outlet: Outlet, on_backlog: Callable[[], None]) -> None:
        self.outlet = outlet
        self.flushed_at = -inf
        self.on_backlog: Callable[[], None] | None = on_backlog
        self._waiting: list[Frames] = []
        self._is_open = False
        self._close_code: int | None = None
        # Apart from the rest, so that `discard` spares it.
        self._reason: Frames | None = None

    def send(self, frames: Frames) -> None:
        if self._close_code is None:
            waiting = self._waiting
            if not waiting:
                flusher.add(self)
            waiting.append(frames)

    def open(self) -> None:
        """The handshake is done. Whatever was sent before it follows now."""
        self._is_open = True
        flusher.add(self)

    def close(self, code: int, reason: Frames | None) -> None:
        """Closes after everything sent so far."""
        if self._close_code is None:
            self._close_code, self._reason = code, reason
            flusher.add(self)

    def discard(self) -> None:
        self._waiting.clear()

    def flush(self) -> int:
        if not self._is_open:
            return 0
        if self._reason:
            self._waiting.append(self._reason)
        frames = joined(self._waiting)
        backlog = self.outlet.write_frames(frames) if frames else 0
        self._waiting.clear()
        if self._close_code is not None:
            self._is_open = False
            self.outlet.close_with(self._close_code)
        elif backlog and backlog > settings.BACKLOG_BYTES and self.on_backlog:
            self.on_backlog()
        return len(frames)


class Flushable(Protocol):
    flushed_at: float

    def flush(self) -> int:
        """Sends what is waiting, and returns how many bytes went to a client."""


class Flusher:
    def __init__(self) -> None:
        # The worker's last chance to find that its lease has lapsed.
        self.before_flush: Callable[[], object] = lambda: None
        self._prompt: list[Flushable] = []
        self._gathering: list[Flushable] = []
        self._not_before = 0.0

    def add(self, wire: Flushable) -> None:
        now = monotonic()
        wait = self._not_before - now
        # A socket that gets little would gain nothing by waiting, however busy the others are.
        if wait < TIMER_RESOLUTION or now - wire.flushed_at > MOST_GATHER_SECONDS:
            wires, wait = self._prompt, 0
        else:
            wires = self._gathering
        if not wires:
            asyncio.get_running_loop().call_later(wait, self._flush, wires, context=Context())
        wires.append(wire)

    def hurry(self) -> None:
        """Sends now what would wait only for the loop, which may first read every busy socket."""
        self._flush(self._prompt)

    def _flush(self, waiting: list[Flushable]) -> None:
        if not waiting:
            return
        wires = waiting.copy()
        waiting.clear()
        started, sent = monotonic(), 0
        for wire in wires:
            try:
                self.before_flush()
                sent += wire.flush()
            except Exception:
                logger.exception("Could not write to a socket")
        SENT_BYTES.inc(sent)
        finished = monotonic()
        for wire in wires:
            wire.flushed_at = finished
        earned = max(self._not_before, finished) + GATHER_FACTOR * (finished - started)
        self._not_before = min(earned, finished + MOST_GATHER_SECONDS)


flusher = Flusher()


class AsgiOutlet:
    """Plain `send`, for other ASGI servers and for Channels' WebsocketCommunicator."""

    def __init__(self, send: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
        self.shortcut: Shortcut | None = None
        self._send = send
        self._queue: deque[tuple[dict[str, Any], int]] = deque()
        self._backlog = 0

    def write_frames(self, frames: Frames) -> int:
        for payload in payloads(frames):
            self._enqueue({"type": "websocket.send", "text": payload.decode()}, len(payload))
        return self._backlog

    def close_with(self, code: int) -> None:
        self._enqueue({"type": "websocket.close", "code": code}, 0)

    def limit_messages(self, most_bytes: int) -> None:
        """ASGI has no way to ask. The consumer checks each message that arrives."""

    def stop_listening(self) -> None:
        """ASGI has no way to ask. The consumer ignores what still arrives."""

    def measure_round_trips(self) -> None:
        """ASGI has no pings."""

    def round_trip(self) -> float:
        return 0.0

    def _enqueue(self, message: dict[str, Any], size: int) -> None:
        if not self._queue:
            spawn(self._drain())
        self._queue.append((message, size))
        self._backlog += size

    async def _drain(self) -> None:
        while self._queue:
            message, size = self._queue[0]
            # Servers raise one of these once the client has gone; the consumer hears of it too.
            with suppress(OSError, RuntimeError):
                await self._send(message)
            self._queue.popleft()
            self._backlog -= size
