import asyncio
from collections.abc import Awaitable
from contextvars import Context
from dataclasses import replace
from hashlib import sha256
from time import monotonic
from typing import Any

import msgspec
from channels.db import database_sync_to_async
from django.conf import settings
from django.utils.translation import gettext as _

from nightwatch import catalogue, protocol, records
from nightwatch.protocol import Fault, Message, Request
from nightwatch.queue import Ticket
from nightwatch.rules.pairing import Venue, Wish
from rooms.allowances import spend_hourly
from rooms.models import Server, ServerQuerySet
from rooms.moderation.policy import policy
from rooms.refusals import RefusalError
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames
from rooms.runtime.members import Parting, Visitor
from rooms.runtime.room_consumer import RoomConsumer
from rooms.runtime.tasks import spawn

# A queue that keeps closing is broken, and its waiters had better hear of it.
QUEUE_ENTRIES = 5


class NightwatchConsumer(RoomConsumer[Message]):
    kind = records.SLUG

    def most_bytes(self) -> int:
        return protocol.MOST_BYTES

    def decode(self, data: bytes) -> Message | None:
        try:
            return protocol.read(data)
        except RefusalError as refusal:
            self.wire.send(protocol.error(Fault.MALFORMED, refusal.message))
            return None

    def receive_binary(self) -> None:
        self.wire.send(protocol.error(Fault.MALFORMED, _("Messages are text frames.")))

    def explain(self, code: Close, message: str) -> Frames | None:
        return None if code is Close.GOODBYE else protocol.error(Fault.CLOSED, message)


class TableConsumer(NightwatchConsumer):
    """A room's page."""

    def find_room(self, rooms: ServerQuerySet, **route: str) -> Server | None:
        tables = rooms.filter(game__kind=records.SLUG).exclude(options__has_key="service")
        return tables.filter(pk=route["server_id"]).first()

    def opens_without_token(self, server: Server) -> bool:
        return False


class SeekerConsumer(NightwatchConsumer):
    """The protocol's own way in: it greets, waits in the queue, and is sent on to its match."""

    pages_need_token = False

    request: Request | None = None
    wish: Wish | None = None
    is_matched = False
    entries = 0
    hello_timer: asyncio.TimerHandle | None = None

    async def connect(self) -> None:
        offered = protocol.SUBPROTOCOL in self.scope["subprotocols"]
        if self.scope["path"] == "/" and not offered:
            await self.refuse_handshake()
        else:
            self.await_hello()
            await self.accept()

    async def accept(self, subprotocol: str | None = None, headers: Any = None) -> None:
        offered = protocol.SUBPROTOCOL in self.scope["subprotocols"]
        await super().accept(protocol.SUBPROTOCOL if offered else None)

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        return super().receive_text(data) if self.is_matched else self.receive_greeting(data)

    async def receive_greeting(self, data: bytes) -> None:
        if (message := self.decode(data)) is None:
            return
        if message.name == "N_Quit":
            self.shut(Close.GOODBYE)
        elif message.name == "N_Request" and not self.request:
            self.request = message.body
            self.wire.send(protocol.frame("N_Response", {}))
            self.await_hello()
        elif message.name == "N_Acknowledgement" and self.request and not self.wish:
            await self.start_search(self.request)
        else:
            self.wire.send(protocol.out_of_phase(message))

    def release(self, parting: Parting) -> None:
        self.stop_awaiting_hello()
        super().release(parting)

    # Hello

    def await_hello(self) -> None:
        self.stop_awaiting_hello()
        self.hello_timer = asyncio.get_running_loop().call_later(
            settings.NIGHTWATCH_HELLO_SECONDS, self.end_with, Fault.NO_HELLO, context=Context()
        )

    def stop_awaiting_hello(self) -> None:
        if self.hello_timer:
            self.hello_timer.cancel()

    def end_with(self, fault: Fault, message: str = "") -> None:
        self.wire.send(protocol.error(fault, message))
        self.shut(Close.GOODBYE)

    # The queue

    async def start_search(self, request: Request) -> None:
        self.stop_awaiting_hello()
        self.waiting_since = monotonic()
        try:
            self.wish = await database_sync_to_async(self.make_wish)(request)
        except RefusalError as refusal:
            self.end_with(Fault.NO_SEARCH, refusal.message)
        else:
            await self.queue_enter({})

    def make_wish(self, request: Request) -> Wish:
        policy.check_new_room()
        reason = _("Too many searches for a match came from your network.")
        spend_hourly("nightwatch", settings.NIGHTWATCH_SEARCHES_PER_HOUR, self.address, reason)
        held = {offer.key for offer in catalogue.offers()} if request.referee else set()
        return Wish(
            key=sha256(msgspec.json.encode([request.codename, request.password])).digest(),
            venues=tuple(
                Venue(key, key in held) for key in request.levels if key in held or not self.is_page
            ),
            roles=tuple(request.roles),
            private=request.private,
        )

    async def queue_enter(self, event: dict[str, Any]) -> None:
        if not self.closing:
            self.entries += 1
            await super().connect()

    def find_room(self, rooms: ServerQuerySet, **route: str) -> Server | None:
        return records.the_queue()

    def opens_without_token(self, server: Server) -> bool:
        return True

    async def enter(self, server_id: int, visitor: Visitor) -> Close | None:
        if self.is_matched:
            return await super().enter(server_id, visitor)
        try:
            refusal = await super().enter(server_id, replace(visitor, watching=True))
        except RefusalError:
            self.closed_by_room(Close.COME_BACK, "")
            return None
        if self.link and self.wish:
            self.link.deliver(Ticket(self.wish, self.is_page, monotonic() - self.waiting_since))
        return refusal

    def closed_by_room(self, code: Close, message: str) -> None:
        """If a moderator closes the queue or its worker goes, the search goes on in the next."""
        queue_has_gone = not self.is_matched and code in (Close.ROOM_ENDED, Close.COME_BACK)
        if queue_has_gone and self.entries < QUEUE_ENTRIES:
            spawn(self.dispatch({"type": "queue.enter"}))
        else:
            self.shut(code, message)

    def move(self, visitor: Visitor, server_id: int, seat: str) -> None:
        self.is_matched = True
        super().move(visitor, server_id, seat)
