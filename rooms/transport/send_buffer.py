"""A socket's outgoing frames. They are batched, so that one system call sends many."""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context
from math import inf
from time import monotonic
from typing import Protocol

from django.conf import settings

from rooms.metrics import SENT_BYTES
from rooms.transport.asgi import Transport
from rooms.transport.framing import Frames, joined

logger = logging.getLogger(__name__)

# After writing for a time t, batch for this many times t. A quiet worker then adds no delay,
# and a busy one trades up to MAX_BATCH_SECONDS of it for fewer system calls.
BATCH_FACTOR = 6
MAX_BATCH_SECONDS = 0.02
TIMER_RESOLUTION = 0.001


class SendBuffer:
    def __init__(self, transport: Transport, on_backlog: Callable[[], None]) -> None:
        self.transport = transport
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
        backlog = self.transport.write_frames(frames) if frames else 0
        self._waiting.clear()
        if self._close_code is not None:
            self._is_open = False
            self.transport.close_with(self._close_code)
        elif backlog and backlog > settings.BACKLOG_BYTES and self.on_backlog:
            self.on_backlog()
        return len(frames)


class Flushable(Protocol):
    flushed_at: float

    def flush(self) -> int:
        """Sends what is waiting, and returns how many bytes went to a client."""


class Flusher:
    def __init__(self) -> None:
        # The worker's last chance to find that its lease has expired.
        self.before_flush: Callable[[], object] = lambda: None
        self._prompt: list[Flushable] = []
        self._batching: list[Flushable] = []
        self._not_before = 0.0

    def add(self, buffer: Flushable) -> None:
        now = monotonic()
        wait = self._not_before - now
        # A socket that gets little would gain nothing by waiting, however busy the others are.
        if wait < TIMER_RESOLUTION or now - buffer.flushed_at > MAX_BATCH_SECONDS:
            buffers, wait = self._prompt, 0
        else:
            buffers = self._batching
        if not buffers:
            asyncio.get_running_loop().call_later(wait, self._flush, buffers, context=Context())
        buffers.append(buffer)

    def flush_now(self) -> None:
        """Sends now what would wait only for the loop, which may first read every busy socket."""
        self._flush(self._prompt)

    def _flush(self, waiting: list[Flushable]) -> None:
        if not waiting:
            return
        buffers = waiting.copy()
        waiting.clear()
        started, sent = monotonic(), 0
        for buffer in buffers:
            try:
                self.before_flush()
                sent += buffer.flush()
            except Exception:
                logger.exception("Could not write to a socket")
        SENT_BYTES.inc(sent)
        finished = monotonic()
        for buffer in buffers:
            buffer.flushed_at = finished
        earned = max(self._not_before, finished) + BATCH_FACTOR * (finished - started)
        self._not_before = min(earned, finished + MAX_BATCH_SECONDS)


flusher = Flusher()
