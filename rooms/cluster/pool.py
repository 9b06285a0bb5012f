"""This worker's channels to and from the other workers."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from time import monotonic
from typing import Generic, TypeVar

from rooms.cluster.bus import bus
from rooms.cluster.channel import Packet, PeerChannel
from rooms.cluster.leases import LeaseManager, NotOwnerError

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
SILENT_SECONDS = 4
CONNECT_SECONDS = 0.5

Outgoing = TypeVar("Outgoing", bound=PeerChannel)


class PeerPool(Generic[Outgoing]):
    def __init__(
        self,
        leases: LeaseManager,
        new_outgoing: Callable[[str, str], Outgoing],
        new_incoming: Callable[[str, str], PeerChannel],
    ) -> None:
        """Both functions take the peer's id and a session id."""
        self._leases = leases
        self._new_outgoing = new_outgoing
        self._new_incoming = new_incoming
        self._outgoing: dict[str, Outgoing] = {}
        self._incoming: dict[str, PeerChannel] = {}
        bus.on_post = self._receive

    async def connect(self, peer: str, timeout_seconds: float = CONNECT_SECONDS) -> Outgoing:
        """Raises NotOwnerError if the peer does not answer. It has then surely done nothing."""
        channel = self._outgoing.get(peer)
        if channel is None or channel.closed:
            channel = self._outgoing[peer] = self._new_outgoing(peer, secrets.token_hex(6))
        try:
            async with asyncio.timeout(timeout_seconds):
                await channel.connected.wait()
        except TimeoutError:
            raise NotOwnerError from None
        return channel

    async def run_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            self._leases.current()
            for channel in self.channels():
                if monotonic() - channel.heard_at > SILENT_SECONDS:
                    logger.warning("Worker %s has gone silent", channel.peer)
                    channel.close()
                channel.send()

    def channels(self) -> list[PeerChannel]:
        self._outgoing = {peer: each for peer, each in self._outgoing.items() if not each.closed}
        self._incoming = {peer: each for peer, each in self._incoming.items() if not each.closed}
        return [*self._outgoing.values(), *self._incoming.values()]

    def _receive(self, data: bytes) -> None:
        self._leases.current()
        packet = Packet.decode(data)
        peer, session = packet.sender, packet.session
        channel = (self._incoming if packet.to_owner else self._outgoing).get(peer)
        if packet.to_owner and not packet.is_last and (not channel or channel.session != session):
            if channel:
                channel.close(tell_peer=False)
            # If this is not the session's start, the new channel sees the gap and closes.
            channel = self._incoming[peer] = self._new_incoming(peer, session)
        if channel and channel.session == session and not channel.closed:
            try:
                channel.receive(packet)
            except Exception:
                channel.close()
                raise
