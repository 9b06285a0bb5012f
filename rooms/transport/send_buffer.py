"""A socket's outgoing frames. They leave at the end of the event loop's turn.

A quiet worker so adds no delay. A busy one reads more in a turn, and one system call sends it all.
"""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context
from typing import Protocol

from django.conf import settings

from rooms.metrics import SENT_BYTES
from rooms.transport.asgi import Transport
from rooms.transport.framing import Frames, joined

logger = logging.getLogger(__name__)


class SendBuffer:
    def __init__(self, transport: Transport, on_backlog: Callable[[], None]) -> None:
        self.transport = transport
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
        waiting = self._waiting
        if self._reason:
            waiting.append(self._reason)
        frames = waiting[0] if len(waiting) == 1 else joined(waiting)
        backlog = self.transport.write_frames(frames) if frames else 0
        waiting.clear()
        if self._close_code is not None:
            self._is_open = False
            self.transport.close_with(self._close_code)
        elif backlog and backlog > settings.BACKLOG_BYTES and self.on_backlog:
            self.on_backlog()
        return len(frames)


class Flushable(Protocol):
    def flush(self) -> int:
        """Sends what is waiting, and returns how many bytes went to a client."""


class Flusher:
    def __init__(self) -> None:
        # A worker's last chance to find that its lease has expired.
        self.before_flush: Callable[[], object] | None = None
        self._due: list[Flushable] = []

    def add(self, buffer: Flushable) -> None:
        if not self._due:
            asyncio.get_running_loop().call_soon(self.flush_now, context=Context())
        self._due.append(buffer)

    def flush_now(self) -> None:
        """Call it to send before the loop has read every busy socket."""
        buffers, self._due = self._due, []
        before_flush, sent = self.before_flush, 0
        for buffer in buffers:
            try:
                if before_flush:
                    before_flush()
                sent += buffer.flush()
            except Exception:
                logger.exception("Could not write to a socket")
        SENT_BYTES.total += sent


flusher = Flusher()
