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

from rooms.runtime import page_protocol
from rooms.runtime.buckets import Bucket
from rooms.runtime.closing import Close
from rooms.runtime.daphne_wire import daphne_socket
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.members import Parting
from rooms.runtime.metrics import CLOSES, MESSAGES
from rooms.runtime.sockets import refusal_by_policy
from rooms.runtime.wire import AsgiOutlet, Outlet, Wire
from rooms.runtime.worker import worker

logger = logging.getLogger(__name__)

NORMAL_CLOSE = 1000


class SocketConsumer(AsyncWebsocketConsumer):
    """Subclasses write `connect`, `receive_text` and `release`, and send through `self.wire`."""

    # The slug of its game, if it has one.
    kind = ""
    # Reasons for which the protocol's own clients expect code 1000.
    normal_closes: frozenset[Close] = frozenset()

    address: str
    accepted = False
    closing = False

    def most_bytes(self) -> int:
        return int(settings.MESSAGE_BYTES)

    def explain(self, code: Close, message: str) -> Frames | None:
        """The reason for a close, in the protocol's own form."""
        return None

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        """One text frame, within the limits. Later ones wait for whatever this returns.

        It may be `async`, which costs a turn of the event loop for each frame.
        """
        return None

    def receive_binary(self) -> None:
        """A binary frame, which none of the protocols uses."""

    def release(self, parting: Parting) -> None:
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
        self.is_page = page_protocol.SUBPROTOCOL in scope.get("subprotocols", ())
        outlet: Outlet = daphne_socket(send) or AsgiOutlet(send)
        self.wire = Wire(outlet, lambda: self.shut(Close.TOO_SLOW))
        self._most_bytes = self.most_bytes()
        outlet.limit_messages(self._most_bytes)
        now = monotonic()
        self._messages = Bucket(settings.MESSAGE_BURST, settings.MESSAGES_PER_SECOND, now)
        self._bytes = Bucket(settings.BYTE_BURST, settings.BYTES_PER_SECOND, now)
        try:
            while True:
                outlet.shortcut = self._take_at_once
                message = await receive()
                outlet.shortcut = None
                await self.dispatch(message)
        except StopConsumer:
            pass
        finally:
            # With no cycle left, the socket's memory is freed without a collection's pause.
            outlet.shortcut = self.wire.on_backlog = None
            self._release_once(Parting.SENT_AWAY)
            worker.sockets.discard(self)

    async def dispatch(self, message: dict[str, Any]) -> None:
        try:
            await getattr(self, message["type"].replace(".", "_"))(message)
        except (InterfaceError, OperationalError) as error:
            logger.warning("The database failed a socket: %s", error)
            await self.turn_away(Close.COME_BACK)

    async def websocket_connect(self, message: Any) -> None:
        if worker.stopping:
            await self.turn_away(Close.COME_BACK)
        elif forbidden := refusal_by_policy(self):
            await self.turn_away(*forbidden)
        elif refusal := worker.sockets.add(self):
            await self.turn_away(refusal)
        else:
            await self.connect()

    async def accept(self, subprotocol: str | None = None, headers: Any = None) -> None:
        if not self.accepted:
            self.accepted = True
            await super().accept(page_protocol.SUBPROTOCOL if self.is_page else subprotocol)
            self.wire.open()

    async def websocket_receive(self, message: Any) -> None:
        text = message.get("text")
        if text is None:
            if self._allows(message["bytes"]):
                self.receive_binary()
        elif rest := self._take(text.encode()):
            await rest

    async def websocket_unfinished(self, message: Any) -> None:
        """A frame took the outlet's shortcut, and then had to wait for something."""
        await message["rest"]

    async def websocket_oversize(self, message: Any) -> None:
        self._cut_off(Close.TOO_BIG)

    async def websocket_control(self, message: Any) -> None:
        """A client's pings count toward its rate like any message."""
        self._within_rate(0)

    async def websocket_disconnect(self, message: Any) -> None:
        self._release_once(Parting.LEFT if message.get("code") == NORMAL_CLOSE else Parting.DROPPED)
        raise StopConsumer

    def _take_at_once(self, text: bytes) -> Awaitable[None] | None:
        try:
            return self._take(text)
        except Exception as error:  # Raised again in the consumer's task, as any other would be.
            failure: asyncio.Future[None] = asyncio.Future()
            failure.set_exception(error)
            return failure

    def _take(self, text: bytes) -> Awaitable[None] | None:
        if not self._allows(text):
            return None
        if self.is_page and text == page_protocol.PROBE:
            self.wire.send(json_frame(page_protocol.Pong()))
            return None
        return self.receive_text(text)

    def _allows(self, data: bytes) -> bool:
        if self.closing:
            return False
        MESSAGES.inc()
        if len(data) > self._most_bytes:
            self._cut_off(Close.TOO_BIG)
            return False
        return self._within_rate(len(data))

    def _within_rate(self, size: int) -> bool:
        now = monotonic()
        if self._messages.take(now) and self._bytes.take(now, size):
            return True
        self._cut_off(Close.TOO_FAST)
        return False

    def _cut_off(self, code: Close) -> None:
        self.wire.outlet.stop_listening()
        self.shut(code)

    async def turn_away(self, code: Close, message: str = "") -> None:
        """Accepts only to say why not: a browser cannot read a refused handshake."""
        self.shut(code, message)
        await self.accept()

    async def refuse_handshake(self) -> None:
        self._release_once(Parting.LEFT)
        await self.close()

    def shut(self, code: Close, message: str = "") -> None:
        if self.closing:
            return
        CLOSES.labels(code.slug).inc()
        message = message or code.message
        if self.is_page:
            self.wire.close(code.value, json_frame(page_protocol.Closing(code.slug, message)))
        else:
            number = NORMAL_CLOSE if code in self.normal_closes else code.value
            self.wire.close(number, self.explain(code, message))
        sent_away = code in (Close.COME_BACK, Close.GAME_OFF)
        self._release_once(Parting.SENT_AWAY if sent_away else Parting.DROPPED)

    def _release_once(self, parting: Parting) -> None:
        if not self.closing:
            self.closing = True
            self.release(parting)


class UnknownPathConsumer(SocketConsumer):
    async def connect(self) -> None:
        await self.refuse_handshake()
