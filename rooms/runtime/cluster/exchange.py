"""This worker's lines to and from the others."""

import asyncio
import logging
from time import monotonic

from rooms.runtime.bus import bus
from rooms.runtime.cluster.downlink import Downlink
from rooms.runtime.cluster.line import Envelope, Line
from rooms.runtime.cluster.uplink import Uplink
from rooms.runtime.lease import Tenure
from rooms.runtime.own_rooms import ElsewhereError, OwnRooms

logger = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
SILENT_SECONDS = 4
HELLO_SECONDS = 0.5


class Exchange:
    def __init__(self, worker_id: str, rooms: OwnRooms, tenure: Tenure) -> None:
        self._worker_id = worker_id
        self._rooms = rooms
        self._tenure = tenure
        self._uplinks: dict[str, Uplink] = {}
        self._downlinks: dict[str, Downlink] = {}
        bus.on_post = self._receive

    async def uplink(self, owner: str, patience: float = HELLO_SECONDS) -> Uplink:
        """Raises ElsewhereError if the owner does not answer in time."""
        uplink = self._uplinks.get(owner)
        if uplink is None or uplink.broken:
            uplink = self._uplinks[owner] = Uplink(self._worker_id, owner, self._tenure)
        try:
            async with asyncio.timeout(patience):
                await uplink.answered.wait()
        except TimeoutError:
            raise ElsewhereError from None
        return uplink

    async def keep_watch(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self._tenure.current()
            for line in self._lines():
                if monotonic() - line.heard_at > SILENT_SECONDS:
                    logger.warning("Worker %s has gone silent", line.peer)
                    line.break_off()
                line.send("beat")
            self._uplinks = {peer: up for peer, up in self._uplinks.items() if not up.broken}
            self._downlinks = {
                peer: down for peer, down in self._downlinks.items() if not down.broken
            }

    def break_all(self) -> None:
        for line in self._lines():
            line.break_off()

    async def hang_up(self) -> None:
        """Delivers what is waiting first."""
        for line in self._lines():
            line.send("bye")
            await line.drained()
            line.break_off(tell_peer=False)

    def _lines(self) -> list[Line]:
        lines: list[Line] = [*self._uplinks.values(), *self._downlinks.values()]
        return [line for line in lines if not line.broken]

    def _receive(self, sealed: bytes) -> None:
        self._tenure.current()
        envelope = Envelope.unseal(sealed)
        peer, session = envelope.sender, envelope.session
        line = (self._downlinks if envelope.to_owner else self._uplinks).get(peer)
        if envelope.to_owner and (line is None or line.session != session):
            if envelope.items == [("bye",)]:
                return
            if line:
                line.break_off(tell_peer=False)
            # If this is not the session's start, the new line sees the gap and says so.
            line = Downlink(self._worker_id, peer, session, self._tenure, self._rooms)
            self._downlinks[peer] = line
        if line and line.session == session and not line.broken:
            try:
                line.receive(envelope)
            except Exception:
                line.break_off()
                raise
