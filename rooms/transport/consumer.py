"""What every socket gets: limits on size, rate and number, and closes that say why."""

import asyncio
import logging
from collections.abc import Awaitable
from time import monotonic
from typing import Any, cast

from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.urls import URLPattern, path

from rooms import envelope
from rooms.database_status import database_status
from rooms.envelope import Closing, Notice
from rooms.exceptions import RefusalError
from rooms.messages import Params
from rooms.metrics import CLOSES, MESSAGES
from rooms.transport.asgi import AsgiTransport
from rooms.transport.clock import clock
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.daphne_patch import daphne_transport
from rooms.transport.framing import Frames, json_frame
from rooms.transport.send_buffer import SendBuffer
from rooms.transport.sockets import open_sockets
from rooms.transport.token_bucket import TokenBucket

logger = logging.getLogger(__name__)

NORMAL_CLOSE = 1000


class SocketConsumer(AsyncWebsocketConsumer):
    """Subclasses write `connect`, `receive_text` and `release`, and send through `self.buffer`."""

    # The slug of its game, if it has one.
    kind = ""
    # Reasons for which the protocol's own clients expect code 1000.
    normal_closes: frozenset[CloseCode] = frozenset()

    address: str
    accepted = False
    closing = False

    def max_bytes(self) -> int:
        return int(settings.MESSAGE_BYTES)

    def subprotocol(self) -> str | None:
        """The one to accept, if the protocol has one."""
        return None

    def format_close(self, code: CloseCode, message: str) -> Frames | None:
        """The reason for a close, in the protocol's own form."""
        return None

    def announce(self, notice: Notice) -> None:
        """An announcement to the whole site. A socket in a room gets it from that room instead."""

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        """One text frame, within the limits. Later ones wait for whatever this returns.

        It may be `async`, which costs a turn of the event loop for each frame.
        """
        return None

    def receive_binary(self) -> None:
        """A binary frame came, and the protocol has none."""

    def receive_bytes(self, data: bytes) -> None:
        """One binary frame, within the limits. A protocol that has them overrides this."""
        self.receive_binary()

    def release(self, reason: DisconnectReason) -> None:
        """Gives up whatever the socket holds. Runs once, however the socket ends."""

    @classmethod
    def route(cls, pattern: str) -> URLPattern:
        """A pattern as for Django's `path`, for `websocket_urlpatterns`."""
        application: Any = cls.as_asgi()
        return cast(URLPattern, path(pattern, application))

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop makes a task and a thread hop for every message.
        self.scope, self.base_send = scope, send
        self.address = (scope.get("client") or ["127.0.0.1"])[0]
        self.is_page = envelope.SUBPROTOCOL in scope.get("subprotocols", ())
        transport = daphne_transport(send) or AsgiTransport(send)
        self.buffer = SendBuffer(transport, lambda: self.close_with(CloseCode.TOO_SLOW))
        self._max_bytes = self.max_bytes()
        transport.limit_messages(self._max_bytes)
        now = monotonic()
        self._messages = TokenBucket(settings.MESSAGE_BURST, settings.MESSAGES_PER_SECOND, now)
        self._bytes = TokenBucket(settings.BYTE_BURST, settings.BYTES_PER_SECOND, now)
        try:
            while True:
                transport.fast_path = self._receive_fast
                message = await receive()
                transport.fast_path = None
                await self.dispatch(message)
        except StopConsumer:
            pass
        finally:
            # With no cycle left, the socket's memory is freed without a collection's pause.
            transport.fast_path = self.buffer.on_backlog = None
            self._release_once(DisconnectReason.SERVER)
            open_sockets.discard(self)

    async def dispatch(self, message: dict[str, Any]) -> None:
        try:
            await getattr(self, message["type"].replace(".", "_"))(message)
        except (InterfaceError, OperationalError) as error:
            logger.warning("The database failed a socket: %s", error)
            await self.refuse(CloseCode.COME_BACK)

    async def websocket_connect(self, message: Any) -> None:
        if self.is_page and database_status.problem:
            self.buffer.send(json_frame(database_status.notice()))
        try:
            open_sockets.add(self)
        except RefusalError as refusal:
            await self.refuse(CloseCode[refusal.code.upper()], refusal.params)
        else:
            await self.connect()

    async def accept(self, subprotocol: str | None = None, headers: Any = None) -> None:
        if not self.accepted:
            self.accepted = True
            await super().accept(envelope.SUBPROTOCOL if self.is_page else self.subprotocol())
            self.buffer.open()

    async def websocket_receive(self, message: Any) -> None:
        text = message.get("text")
        if text is None:
            if self._within_limits(message["bytes"]):
                self.receive_bytes(message["bytes"])
        elif rest := self._receive(text.encode()):
            await rest

    async def websocket_unfinished(self, message: Any) -> None:
        """A frame took the transport's fast path, and then had to wait for something."""
        await message["rest"]

    async def websocket_oversize(self, message: Any) -> None:
        self._abort(CloseCode.TOO_BIG)

    async def websocket_control(self, message: Any) -> None:
        """A client's pings count toward its rate like any message."""
        self._within_rate(0)

    async def websocket_disconnect(self, message: Any) -> None:
        self._release_once(
            DisconnectReason.LEFT
            if message.get("code") == NORMAL_CLOSE
            else DisconnectReason.DROPPED
        )
        raise StopConsumer

    def _receive_fast(self, text: bytes) -> Awaitable[None] | None:
        try:
            return self._receive(text)
        except Exception as error:  # Raised again in the consumer's task, as any other would be.
            failure: asyncio.Future[None] = asyncio.Future()
            failure.set_exception(error)
            return failure

    def _receive(self, text: bytes) -> Awaitable[None] | None:
        if not self._within_limits(text):
            return None
        if self.is_page and text == envelope.PING:
            self.buffer.send(json_frame(envelope.Pong()))
            return None
        return self.receive_text(text)

    def _within_limits(self, data: bytes) -> bool:
        if self.closing:
            return False
        MESSAGES.total += 1
        if len(data) > self._max_bytes:
            self._abort(CloseCode.TOO_BIG)
            return False
        return self._within_rate(len(data))

    def _within_rate(self, size: int) -> bool:
        now = monotonic()
        if self._messages.take(now) and self._bytes.take(now, size):
            return True
        if clock.is_catching_up:
            return True  # What was sent during a stall arrives all at once.
        self._abort(CloseCode.TOO_FAST)
        return False

    def _abort(self, code: CloseCode) -> None:
        self.buffer.transport.stop_listening()
        self.close_with(code)

    async def refuse(self, code: CloseCode, params: Params | None = None) -> None:
        """Accepts only to say why not: a browser cannot read a refused handshake."""
        self.close_with(code, params)
        await self.accept()

    async def refuse_handshake(self) -> None:
        self._release_once(DisconnectReason.LEFT)
        await self.close()

    def close_with(self, code: CloseCode, params: Params | None = None) -> None:
        if self.closing:
            return
        CLOSES.labels(code.slug).inc()
        closing = Closing(code.slug, params or {})
        if self.is_page:
            self.buffer.close(code.value, json_frame(closing))
        else:
            number = NORMAL_CLOSE if code in self.normal_closes else code.value
            self.buffer.close(number, self.format_close(code, closing.message))
        by_server = code in (CloseCode.COME_BACK, CloseCode.GAME_OFF)
        self._release_once(DisconnectReason.SERVER if by_server else DisconnectReason.DROPPED)

    def _release_once(self, reason: DisconnectReason) -> None:
        if not self.closing:
            self.closing = True
            self.release(reason)


class UnknownPathConsumer(SocketConsumer):
    async def connect(self) -> None:
        await self.refuse_handshake()
