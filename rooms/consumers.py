"""The lobby's socket. It only pushes: counts, what is on offer, and that the list has changed."""

import asyncio
from contextlib import suppress
from contextvars import Context

from django.db import Error

from rooms.cluster.bus import bus
from rooms.cluster.events import CountsChanged, RoomsChanged
from rooms.envelope import Announcements
from rooms.moderation.policy import policy
from rooms.offers import offered_games
from rooms.runtime.reader import run_query
from rooms.tasks import spawn
from rooms.transport.close_codes import DisconnectReason
from rooms.transport.consumer import SocketConsumer
from rooms.transport.framing import json_frame
from rooms.transport.send_buffer import SendBuffer
from rooms.views.lobby import can_start_party, count_playing

THROTTLE_SECONDS = 0.3
COUNT_SECONDS = 2


class Lobby(Announcements):
    # The slugs of those that have a card, in order.
    games: list[str]
    new_rooms: bool
    party: bool


def lobby_now() -> Lobby:
    games = [game.slug for game in offered_games()]
    return Lobby(policy.announcement_texts(), games, policy.allow_new_rooms, can_start_party())


class LobbyFeed:
    """Sends to the lobbies that are open on this worker."""

    def __init__(self) -> None:
        self.buffers: set[SendBuffer] = set()
        self._is_due = False
        self._lobby: Lobby | None = None
        self._playing: dict[str, int] | None = None
        self._counting: asyncio.Task[None] | None = None
        bus.listen(CountsChanged, lambda event: self._send({"counts": event.counts}))
        bus.listen(RoomsChanged, self._rooms_changed)

    def add(self, buffer: SendBuffer) -> None:
        self.buffers.add(buffer)
        if self._lobby:
            buffer.send(json_frame(self._lobby))
        else:
            self._follow_policy()
        if self._playing is not None:
            buffer.send(json_frame({"playing": self._playing}))
        self._counting = self._counting or spawn(self._count_playing())

    async def _count_playing(self) -> None:
        """One query for all of this worker's lobbies. No event tells of unlisted rooms."""
        try:
            while self.buffers:
                with suppress(Error):
                    if (playing := await run_query(count_playing)) != self._playing:
                        self._playing = playing
                        self._send({"playing": playing})
                await asyncio.sleep(COUNT_SECONDS)
        finally:
            self._counting = self._playing = None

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
