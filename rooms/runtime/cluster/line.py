"""One end of an ordered stream between two workers. It delivers everything, or breaks."""

import asyncio
import hmac
import logging
import math
import pickle
from time import monotonic
from typing import Any, ClassVar, NamedTuple

from django.utils.crypto import salted_hmac

from rooms.runtime.bus import bus
from rooms.runtime.lease import Tenure
from rooms.runtime.tasks import spawn
from rooms.runtime.wire import flusher

logger = logging.getLogger(__name__)

SIGNATURE_BYTES = 32
# Two machines' clocks drift apart by less than this share.
CLOCK_DRIFT = 0.0002

Item = tuple[Any, ...]


class Envelope(NamedTuple):
    sender: str
    session: str
    to_owner: bool
    number: int
    sent_at: float
    items: list[Item]

    def seal(self) -> bytes:
        # Pickle writes an object once however often it is named: so does a broadcast's frame.
        body = pickle.dumps(self, pickle.HIGHEST_PROTOCOL)
        return signature(body) + body

    @staticmethod
    def unseal(sealed: bytes) -> "Envelope":
        """Only holders of the secret key can make a worker unpickle anything."""
        body = sealed[SIGNATURE_BYTES:]
        if not hmac.compare_digest(sealed[:SIGNATURE_BYTES], signature(body)):
            raise ValueError("A message between workers has a bad signature")
        envelope: Envelope = pickle.loads(body)
        return envelope


def signature(body: bytes) -> bytes:
    return salted_hmac("rooms.runtime.cluster", body, algorithm="sha256").digest()


class Line:
    """An item `("name", *args)` calls `on_name(*args)` at the other end."""

    to_owner: ClassVar[bool]

    def __init__(self, own_id: str, peer: str, session: str, tenure: Tenure) -> None:
        self.peer = peer
        self.session = session
        self.heard_at = monotonic()
        self.flushed_at = -math.inf
        self.broken = False
        self._own_id = own_id
        self._tenure = tenure
        self._items: list[Item] = []
        self._sent = self._received = 0
        self._publishing: asyncio.Task[None] | None = None
        self._clock_offset = math.inf

    def send(self, *item: Any) -> None:
        if not self.broken:
            if not self._items:
                flusher.add(self)
            self._items.append(item)

    def flush(self) -> int:
        if self._items and not self._publishing:
            self._publishing = spawn(self._publish())
        return 0

    async def drained(self) -> None:
        self.flush()
        while self._publishing:
            await asyncio.shield(self._publishing)
            self.flush()

    async def _publish(self) -> None:
        try:
            self._tenure.current()  # A lapse breaks this line, and empties it.
            items, self._items = self._items, []
            if items and not await self._post(items):
                self.break_off()
        except Exception:
            logger.exception("Something could not be sent to worker %s", self.peer)
            self.break_off()
        finally:
            self._publishing = None
        if self._items:
            flusher.add(self)

    async def _post(self, items: list[Item]) -> bool:
        self._sent += 1
        envelope = Envelope(
            self._own_id, self.session, self.to_owner, self._sent, monotonic(), items
        )
        return await bus.post(self.peer, envelope.seal())

    def receive(self, envelope: Envelope) -> None:
        if envelope.number <= self._received:
            return  # The Redis client repeats a publish whose answer it missed.
        if envelope.number != self._received + 1:
            logger.warning("Messages from worker %s were lost", self.peer)
            self.break_off()
            return
        now = monotonic()
        drifted = self._clock_offset + (now - self.heard_at) * CLOCK_DRIFT
        self._clock_offset = min(drifted, now - envelope.sent_at)
        self._received, self.heard_at = envelope.number, now
        for name, *args in envelope.items:
            if not self.broken:
                getattr(self, f"on_{name}")(*args)

    def age_of(self, peers_time: float) -> float:
        """Seconds since a moment on the peer's clock, taking its quickest envelope as instant."""
        return max(0, monotonic() - peers_time - self._clock_offset)

    def break_off(self, *, tell_peer: bool = True) -> None:
        if self.broken:
            return
        self.broken = True
        self._items.clear()
        if tell_peer:
            spawn(self._post([("bye",)]))
        self.on_broken()

    def on_beat(self) -> None:
        """Shows that the peer lives, and by its number that nothing before it was lost."""

    def on_bye(self) -> None:
        self.break_off(tell_peer=False)

    def on_broken(self) -> None:
        raise NotImplementedError
