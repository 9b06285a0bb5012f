"""What the ASGI server can do for one socket, and the plain ASGI way to do it."""

from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from rooms.tasks import spawn
from rooms.transport.framing import TEXT, Frames, unframed

# Takes a text frame, and returns what is left to await, if anything.
FastPath = Callable[[bytes], Awaitable[None] | None]


class Transport:
    """What the ASGI server can do for one socket. Plain ASGI can only write and close."""

    # Set while the consumer waits for input. A text frame may then skip ASGI's queue.
    fast_path: FastPath | None = None

    def write_frames(self, frames: Frames) -> int:
        """Sends in order, and returns how many bytes the client has yet to take."""
        raise NotImplementedError

    def close_with(self, code: int) -> None:
        raise NotImplementedError

    def limit_messages(self, max_bytes: int) -> None:
        """Refuses a larger message unread. The consumer checks each one that arrives too."""

    def stop_listening(self) -> None:
        """Discards input unparsed. The consumer ignores what still arrives."""

    def measure_round_trips(self, *, all_at_once: bool = False) -> None:
        """The consumer's `websocket_measured` then runs after each new sample.

        A few are enough for the lowest. The slow one needs all, which otherwise takes a while.
        """

    def round_trips(self) -> tuple[float, float]:
        """The lowest recent one and a slow one, in seconds, or zeros if none is known."""
        return 0.0, 0.0


class AsgiTransport(Transport):
    """Plain `send`, for other ASGI servers and for Channels' WebsocketCommunicator."""

    def __init__(self, send: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
        self._send = send
        self._queue: deque[tuple[dict[str, Any], int]] = deque()
        self._backlog = 0

    def write_frames(self, frames: Frames) -> int:
        for opcode, payload in unframed(frames):
            content = {"text": payload.decode()} if opcode == TEXT else {"bytes": payload}
            self._enqueue({"type": "websocket.send", **content}, len(payload))
        return self._backlog

    def close_with(self, code: int) -> None:
        self._enqueue({"type": "websocket.close", "code": code}, 0)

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
