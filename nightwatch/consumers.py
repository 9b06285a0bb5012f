from collections.abc import Awaitable
from functools import partial
from hashlib import sha256
from typing import Any

import msgspec
from channels.db import database_sync_to_async
from django.conf import settings
from django.utils.translation import gettext as _
from msgspec.structs import replace

from nightwatch import assets, protocol, queries
from nightwatch.protocol import ErrorCode, Message, Request
from nightwatch.queue import QueueRequest
from nightwatch.rules.matchmaking import Criteria, MatchType
from rooms.envelope import Refused
from rooms.exceptions import RefusalError
from rooms.messages import Params
from rooms.models import Server
from rooms.moderation.policy import policy
from rooms.ratelimit import check_hourly_limit
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.members import Client
from rooms.runtime.room_consumer import RoomConsumer
from rooms.runtime.timers import Timer, Timers
from rooms.tasks import spawn
from rooms.transport.clock import clock
from rooms.transport.close_codes import CloseCode, DisconnectReason

# A queue that keeps closing is broken. After this many attempts the client is disconnected.
MAX_QUEUE_ATTEMPTS = 5


class NightwatchConsumer(RoomConsumer[Message]):
    kind = queries.SLUG

    def max_bytes(self) -> int:
        return protocol.MAX_BYTES

    def format_close(self, code: CloseCode, message: str) -> Frames | None:
        return None if code is CloseCode.GOODBYE else protocol.error(ErrorCode.CLOSED, message)


class MatchConsumer(NightwatchConsumer):
    """A room's page."""

    def find_room(self, **route: str) -> Server | None:
        server = super().find_room(**route)
        return server if server and "service" not in server.options else None

    def opens_without_key(self, server: Server) -> bool:
        return False


class QueueConsumer(NightwatchConsumer):
    """The protocol's entry point: the hello, the queue, and then a transfer to the match."""

    request: Request | None = None
    criteria: Criteria | None = None
    is_matched = False
    queue_attempts = 0
    hello_timer: Timer | None = None

    async def connect(self) -> None:
        if self.scope["path"] == f"{settings.SITE_PATH}/" and not self.subprotocol():
            await self.refuse_handshake()
        else:
            self.start_hello_timer()
            await self.accept()

    def subprotocol(self) -> str | None:
        return protocol.SUBPROTOCOL if protocol.SUBPROTOCOL in self.scope["subprotocols"] else None

    def receive_binary(self) -> None:
        self.buffer.send(protocol.error(ErrorCode.MALFORMED, RefusalError("not_text").message))

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        return super().receive_text(data) if self.is_matched else self.receive_hello(data)

    async def receive_hello(self, data: bytes) -> None:
        try:
            message = protocol.read(data)
        except RefusalError as refusal:
            self.buffer.send(protocol.error(ErrorCode.MALFORMED, refusal.message))
            return
        if message.name == "N_Quit":
            self.close_with(CloseCode.GOODBYE)
        elif message.name == "N_Request" and not self.request:
            self.request = message.body
            self.buffer.send(protocol.frame("N_Response", {}))
            self.start_hello_timer()
        elif message.name == "N_Acknowledgement" and self.request and not self.criteria:
            await self.start_search(self.request)
        else:
            self.buffer.send(protocol.out_of_phase(message))

    def release(self, reason: DisconnectReason) -> None:
        self.cancel_hello_timer()
        super().release(reason)

    # Hello

    def start_hello_timer(self) -> None:
        self.cancel_hello_timer()
        timers = Timers(clock, guard=lambda action: action())
        time_out = partial(self.close_with_error, ErrorCode.NO_HELLO)
        self.hello_timer = timers.after(settings.NIGHTWATCH_HELLO_SECONDS, time_out)

    def cancel_hello_timer(self) -> None:
        if self.hello_timer:
            self.hello_timer.cancel()

    def close_with_error(self, code: ErrorCode, message: str = "") -> None:
        self.buffer.send(protocol.error(code, message))
        self.close_with(CloseCode.GOODBYE)

    # The queue

    async def start_search(self, request: Request) -> None:
        self.cancel_hello_timer()
        self.waiting_since = clock.time()
        try:
            self.criteria = await database_sync_to_async(self.build_criteria)(request)
        except RefusalError as refusal:
            if self.is_page:
                self.buffer.send(json_frame(Refused(refusal.code, refusal.params)))
            self.close_with_error(ErrorCode.NO_SEARCH, refusal.message)
        else:
            await self.queue_enter({})

    def build_criteria(self, request: Request) -> Criteria:
        policy.check_new_room()
        reason = _("Too many searches for a match came from your network.")
        check_hourly_limit(
            "nightwatch", settings.NIGHTWATCH_SEARCHES_PER_HOUR, self.address, reason
        )
        available = {level.key for level in assets.available_levels()} if request.referee else set()
        levels = [key for key in request.levels if key in available or not self.is_page]
        return Criteria(
            key=sha256(msgspec.json.encode([request.codename, request.password])).digest(),
            match_types=tuple(MatchType(key, refereed=key in available) for key in levels),
            roles=tuple(request.roles),
            private=request.private,
        )

    async def queue_enter(self, event: dict[str, Any]) -> None:
        if not self.closing:
            self.queue_attempts += 1
            await super().connect()

    def find_room(self, **route: str) -> Server | None:
        return queries.get_or_create_queue()

    def identify(self, server: Server) -> Client:
        """A page has no key yet, so it is also identified by its cookie."""
        return self.identify_by_cookie()

    async def enter(self, server_id: int, client: Client) -> CloseCode | None:
        if self.is_matched:
            return await super().enter(server_id, client)
        try:
            refusal = await super().enter(server_id, replace(client, role=None))
        except RefusalError:
            self.closed_by_room(CloseCode.COME_BACK, {})
            return None
        if self.link and self.criteria:
            self.link.deliver(
                msgspec.json.encode(QueueRequest(self.criteria, clock.time() - self.waiting_since))
            )
        return refusal

    def closed_by_room(self, code: CloseCode, params: Params) -> None:
        """If the queue is closed or its worker stops, the search continues in a new queue."""
        queue_has_gone = not self.is_matched and code in (CloseCode.ROOM_ENDED, CloseCode.COME_BACK)
        if queue_has_gone and self.queue_attempts < MAX_QUEUE_ATTEMPTS:
            spawn(self.dispatch({"type": "queue.enter"}))
        else:
            self.close_with(code, params)

    def transfer(self, server_id: int, member_id: str) -> None:
        self.is_matched = True
        super().transfer(server_id, member_id)
