"""The lobby's socket. It only pushes: counts, what is on offer, and that the list has changed."""

import asyncio
from contextvars import Context

from rooms.cluster.bus import bus
from rooms.cluster.events import CountsChanged, RoomsChanged
from rooms.envelope import Announcements
from rooms.moderation.policy import policy
from rooms.transport.close_codes import DisconnectReason
from rooms.transport.consumer import SocketConsumer
from rooms.transport.framing import json_frame
from rooms.transport.send_buffer import SendBuffer

THROTTLE_SECONDS = 0.3


class Lobby(Announcements):
    # The slugs of those that are switched on.
    games: list[str]
    new_rooms: bool


def lobby_now() -> Lobby:
    games = [game.slug for game in policy.games_on()]
    return Lobby(policy.announcement_texts(), games, policy.allow_new_rooms)


class LobbyFeed:
    """Sends to the lobbies that are open on this worker."""

    def __init__(self) -> None:
        self.buffers: set[SendBuffer] = set()
        self._is_due = False
        self._lobby: Lobby | None = None
        bus.listen(CountsChanged, lambda event: self._send({"counts": event.counts}))
        bus.listen(RoomsChanged, self._rooms_changed)

    def add(self, buffer: SendBuffer) -> None:
        self.buffers.add(buffer)
        if self._lobby:
            buffer.send(json_frame(self._lobby))
        else:
            self._follow_policy()

    def _follow_policy(self) -> None:
        """By the clock and not by an event, since an announcement expires without one."""
        before, self._lobby = self._lobby, lobby_now() if self.buffers else None
        if self._lobby:
            if self._lobby != before:
                self._send(self._lobby)
            loop = asyncio.get_running_loop()
            loop.call_later(THROTTLE_SECONDS, self._follow_policy, context=Context())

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
        await self.accept()
        feed.add(self.buffer)

    def release(self, reason: DisconnectReason) -> None:
        feed.buffers.discard(self.buffer)
