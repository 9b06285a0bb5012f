"""The lobby's socket. It only pushes: new counts, and word that the list has changed."""

import asyncio
from contextvars import Context

from rooms.moderation.policy import policy
from rooms.runtime.bus import CountsChanged, RoomsChanged, bus
from rooms.runtime.consumer import SocketConsumer
from rooms.runtime.frames import json_frame
from rooms.runtime.members import Parting
from rooms.runtime.page_protocol import Notice
from rooms.runtime.wire import Wire
from rooms.runtime.worker import worker

CHANGES_FOLD_SECONDS = 0.3


class Audience:
    """The lobbies that are open on this worker."""

    def __init__(self) -> None:
        self.wires: set[Wire] = set()
        self._folding = False
        self._told: set[str] = set()
        worker.on_policy.append(self.announce)
        bus.listen(CountsChanged, lambda news: self._tell({"counts": news.counts}))
        bus.listen(RoomsChanged, self._rooms_changed)

    def announce(self) -> None:
        told, self._told = self._told, {each.text for each in policy.announcements()}
        for text in self._told - told:
            self._tell(Notice("announcement", text))

    def _rooms_changed(self, news: RoomsChanged) -> None:
        if self.wires and not self._folding:
            self._folding = True
            loop = asyncio.get_running_loop()
            loop.call_later(CHANGES_FOLD_SECONDS, self._tell_of_changes, context=Context())

    def _tell_of_changes(self) -> None:
        self._folding = False
        # Without ids: some of those rooms are unlisted.
        self._tell({"changed": True})

    def _tell(self, message: object) -> None:
        frames = json_frame(message)
        for wire in self.wires:
            wire.send(frames)


audience = Audience()


class LobbyConsumer(SocketConsumer):
    def most_bytes(self) -> int:
        return 128

    async def connect(self) -> None:
        audience.wires.add(self.wire)
        await self.accept()

    def release(self, parting: Parting) -> None:
        audience.wires.discard(self.wire)
