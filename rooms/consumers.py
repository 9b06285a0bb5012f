"""The lobby's socket. It only pushes: new counts, and the fact that the list has changed."""

import asyncio
from contextvars import Context

from rooms.cluster.bus import bus
from rooms.cluster.events import CountsChanged, RoomsChanged
from rooms.envelope import Notice
from rooms.transport.close_codes import DisconnectReason
from rooms.transport.consumer import SocketConsumer
from rooms.transport.framing import json_frame
from rooms.transport.send_buffer import SendBuffer

THROTTLE_SECONDS = 0.3


class LobbyFeed:
    """Sends to the lobbies that are open on this worker."""

    def __init__(self) -> None:
        self.buffers: set[SendBuffer] = set()
        self._is_due = False
        bus.listen(CountsChanged, lambda event: self._send({"counts": event.counts}))
        bus.listen(RoomsChanged, self._rooms_changed)

    def _rooms_changed(self, event: RoomsChanged) -> None:
        if self.buffers and not self._is_due:
            self._is_due = True
            loop = asyncio.get_running_loop()
            loop.call_later(THROTTLE_SECONDS, self._send_changed, context=Context())

    def _send_changed(self) -> None:
        self._is_due = False
        self._send({"changed": True})  # Without ids: some of those rooms are unlisted.

    def _send(self, message: object) -> None:
        frames = json_frame(message)
        for buffer in self.buffers:
            buffer.send(frames)


feed = LobbyFeed()


class LobbyConsumer(SocketConsumer):
    def max_bytes(self) -> int:
        return 128

    async def connect(self) -> None:
        feed.buffers.add(self.buffer)
        await self.accept()

    def announce(self, notice: Notice) -> None:
        self.buffer.send(json_frame(notice))

    def release(self, reason: DisconnectReason) -> None:
        feed.buffers.discard(self.buffer)
