"""One end of an ordered stream between two workers. It delivers everything, or closes."""

import asyncio
import hmac
import logging
import math
from time import monotonic
from typing import Any, ClassVar

import msgspec
from django.utils.crypto import salted_hmac
from msgspec import Raw, Struct

from rooms.cluster.bus import bus
from rooms.cluster.leases import LeaseManager
from rooms.tasks import spawn
from rooms.transport.send_buffer import flusher

logger = logging.getLogger(__name__)

SIGNATURE_BYTES = 32
# Two machines' clocks drift apart by less than this share.
CLOCK_DRIFT = 0.0002


class Packet(Struct, array_like=True):
    """One without items is a heartbeat. Its number shows that nothing before it was lost."""

    sender: str
    session: str
    to_owner: bool
    number: int
    sent_at: float
    items: Raw
    is_last: bool = False

    def encode(self) -> bytes:
        body = msgspec.msgpack.encode(self)
        return signature(body) + body

    @staticmethod
    def decode(data: bytes) -> "Packet":
        body = data[SIGNATURE_BYTES:]
        if not hmac.compare_digest(data[:SIGNATURE_BYTES], signature(body)):
            raise ValueError("A message between workers has a bad signature")
        return msgspec.msgpack.decode(body, type=Packet)


def signature(body: bytes) -> bytes:
    return salted_hmac("rooms.cluster", body, algorithm="sha256").digest()


class PeerChannel:
    """A subclass gives the type of the items that it receives, and handles them."""

    to_owner: ClassVar[bool]
    decoder: ClassVar[msgspec.msgpack.Decoder[Any]]

    def __init__(self, own_id: str, leases: LeaseManager, peer: str, session: str) -> None:
        self.peer = peer
        self.session = session
        self.heard_at = monotonic()
        self.closed = False
        # Set by the peer's first packet.
        self.connected = asyncio.Event()
        self._own_id = own_id
        self._leases = leases
        # None while no packet is due.
        self._items: list[Any] | None = None
        self._sent = self._received = 0
        self._publishing: asyncio.Task[None] | None = None
        self._clock_offset = math.inf
        self.send()

    def on_item(self, item: Any) -> None:
        raise NotImplementedError

    def on_close(self) -> None:
        raise NotImplementedError

    def send(self, *items: Any) -> None:
        if self.closed:
            return
        if self._items is None:
            self._items = []
            flusher.add(self)
        self._items += items

    def flush(self) -> int:
        if self._items is not None and not self._publishing:
            self._publishing = spawn(self._publish())
        return 0

    async def finish(self) -> None:
        """Delivers what is waiting, and then closes."""
        self.flush()
        while self._publishing:
            await asyncio.shield(self._publishing)
            self.flush()
        self.close(tell_peer=False)
        await self._post([], is_last=True)

    async def _publish(self) -> None:
        try:
            self._leases.current()  # An expired lease closes this channel, and empties it.
            items, self._items = self._items, None
            if items is not None and not await self._post(items):
                self.close()
        except Exception:
            logger.exception("Something could not be sent to worker %s", self.peer)
            self.close()
        finally:
            self._publishing = None
        if self._items is not None:
            flusher.add(self)

    async def _post(self, items: list[Any], *, is_last: bool = False) -> bool:
        self._sent += 1
        header = (self._own_id, self.session, self.to_owner, self._sent, monotonic())
        packet = Packet(*header, Raw(msgspec.msgpack.encode(items)), is_last)
        return await bus.post(self.peer, packet.encode())

    def receive(self, packet: Packet) -> None:
        if packet.number <= self._received:
            return  # The Redis client repeats a publish whose answer it missed.
        if packet.is_last:
            self.close(tell_peer=False)
            return
        if packet.number != self._received + 1:
            logger.warning("Messages from worker %s were lost", self.peer)
            self.close()
            return
        now = monotonic()
        drifted = self._clock_offset + (now - self.heard_at) * CLOCK_DRIFT
        self._clock_offset = min(drifted, now - packet.sent_at)
        self._received, self.heard_at = packet.number, now
        self.connected.set()
        for item in self.decoder.decode(packet.items):
            if not self.closed:
                self.on_item(item)

    def age_of(self, peers_time: float) -> float:
        """Seconds since a moment on the peer's clock, taking its quickest packet as instant."""
        return max(0, monotonic() - peers_time - self._clock_offset)

    def close(self, *, tell_peer: bool = True) -> None:
        if self.closed:
            return
        self.closed, self._items = True, None
        if tell_peer:
            spawn(self._post([], is_last=True))
        self.on_close()
