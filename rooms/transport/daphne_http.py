"""Limits and deadlines for HTTP connections, through the insides of Daphne and Twisted.

Without them a client can hold a connection, a request body or unread replies for ever.
"""

import asyncio
from contextlib import suppress
from contextvars import Context
from io import BytesIO
from typing import Any

from daphne import http_protocol
from django.conf import settings
from twisted.internet import tcp
from twisted.internet.error import ConnectionDone
from twisted.python.failure import Failure
from twisted.web import http

from rooms.transport.clock import clock
from rooms.transport.connections import OpenConnections
from rooms.transport.request_queue import current_slot
from rooms.transport.uploads import MIN_UPLOAD_BYTES_PER_SECOND, is_upload

KEEP_ALIVE_SECONDS = 60
# A streamed reply waits while its client is this far behind.
STREAM_BACKLOG_BYTES = 1024 * 1024
SITE_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nRetry-After: 10\r\n"
    b"Connection: close\r\n\r\nThe site is as full as it can be. Try again in a minute.\n"
)


def innermost(transport: Any) -> Any:
    while not hasattr(transport, "dataBuffer"):  # TLS wraps the one that buffers.
        transport = transport.transport
    return transport


def backlog_of(transport: Any) -> int:
    transport = innermost(transport)
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def close_as_full(transport: Any) -> None:
    # A client that has had a reply before expects its connection to end, and opens another.
    if type(transport) is tcp.Server and not transport.protocol._channel.has_replied:
        with suppress(OSError):
            transport.socket.send(SITE_FULL)
            transport.socket.recv(transport.bufferSize)  # Unread input would make it a reset.
    innermost(transport).connectionLost(Failure(ConnectionDone()))  # type: ignore[no-untyped-call]


def abort(transport: Any) -> None:
    innermost(transport).abortConnection()


open_connections: OpenConnections[Any] = OpenConnections(close_as_full, abort)

Channel: Any = http.HTTPChannel


class BoundedChannel(Channel):  # type: ignore[misc]
    """One connection, until it ends or becomes a WebSocket."""

    _dataBuffer: list[bytes]
    # For the client to send or to read. None once this is no HTTP connection any more.
    _waiting_since: float | None
    has_replied = False
    # Of the request that is being received or answered.
    body_bytes = 0
    _backlog = 0
    _pipelined = b""
    _drained: asyncio.Future[None] | None = None

    def connectionMade(self) -> None:
        self.timeOut = None  # Twisted's own starts again with every byte.
        super().connectionMade()
        self._waiting_since = clock.time()
        self.factory.server.protocol_connected(self)  # For its calls of `check_timeouts`.
        address = getattr(self.transport.getPeer(), "host", "127.0.0.1")
        if not open_connections.add(self.transport, address):
            close_as_full(self.transport)

    def connectionLost(self, reason: Any) -> None:
        super().connectionLost(reason)
        open_connections.discard(self.transport)
        self.retire()

    def retire(self) -> None:
        self._waiting_since = None
        if self in self.factory.server.connections:
            self.factory.server.protocol_disconnected(self)
        self._wake_writer()

    def check_timeouts(self) -> None:
        if getattr(self.transport, "negotiatedProtocol", None) == b"h2":
            open_connections.discard(self.transport)  # Twisted has put another in this one's place.
            self.retire()
        if self._waiting_since is None:
            return
        now, backlog = clock.time(), self.count_buffered()
        if backlog != self._backlog or (self._handlingRequest and not backlog):
            self._waiting_since, self._backlog = now, backlog
        limit = settings.REQUEST_SECONDS if backlog or self.requests else KEEP_ALIVE_SECONDS
        if self.requests and self.requests[-1].is_upload and not self._handlingRequest:
            limit += self.body_bytes // MIN_UPLOAD_BYTES_PER_SECOND
        if now - self._waiting_since > limit:
            abort(self.transport)

    def count_buffered(self) -> int:
        """Returns the reply's part."""
        backlog = backlog_of(self.transport)
        open_connections.set_buffered(self.transport, self.body_bytes + backlog)
        return backlog

    # Requests

    def lineReceived(self, line: bytes) -> None:
        if not self.requests and line:
            self._waiting_since = clock.time()
        super().lineReceived(line)

    def allContentReceived(self) -> None:
        open_connections.set_idle(self.transport, False)
        super().allContentReceived()

    def rawDataReceived(self, data: bytes) -> None:
        super().rawDataReceived(data)
        # While a reply is unread, Twisted would go on reading without a limit.
        if self._waitingForTransport and self._waiting_since is not None:
            self._networkProducer.pauseProducing()

    def requestDone(self, request: Any) -> None:
        self.has_replied, self.body_bytes, self._waiting_since = True, 0, clock.time()
        open_connections.set_idle(self.transport, True)
        self.count_buffered()
        if self._waitingForTransport:
            # The next request waits until the client has read this reply.
            self._networkProducer.pauseProducing()
            self._pipelined, self._dataBuffer = b"".join(self._dataBuffer), []
        super().requestDone(request)

    # Replies

    def resumeProducing(self) -> None:
        super().resumeProducing()
        if self._waiting_since is not None:
            self.count_buffered()
            self._wake_writer()
            pipelined, self._pipelined = self._pipelined, b""
            if pipelined:
                self.dataReceived(pipelined)

    async def wait_for_reader(self) -> None:
        if self.count_buffered() <= STREAM_BACKLOG_BYTES:
            return
        self._drained = asyncio.get_running_loop().create_future()
        open_connections.set_idle(self.transport, True)
        if slot := current_slot.get():
            slot.leave()
        await self._drained
        open_connections.set_idle(self.transport, False)
        if slot:
            await slot.enter(slot.home)

    def _wake_writer(self) -> None:
        if self._drained and not self._drained.done():
            self._drained.set_result(None)


class BoundedRequest(http_protocol.WebRequest):  # type: ignore[misc]
    """Keeps just enough of an oversized body for Django to refuse it, and no odd headers."""

    application_queue: asyncio.Queue[Any] | None
    is_upload = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Django parses forms; Twisted would do it too, on the event loop.
        super().__init__(*args, parsePOSTFormSubmission=False, **kwargs)

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()  # A temporary file would take a descriptor and the disk.
        # The request learns its own path only after the body. HTTP/2 has the ordinary limit.
        self.is_upload = is_upload(getattr(self.channel, "_path", b"").decode("latin-1"))

    def handleContentChunk(self, data: bytes) -> None:
        max_bytes = (
            settings.UPLOAD_BYTES if self.is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        )
        if self.content.tell() <= max_bytes:
            super().handleContentChunk(data)
            if isinstance(self.channel, BoundedChannel):
                self.channel.body_bytes += len(data)
                self.channel.count_buffered()

    def process(self) -> None:
        # Any client could move the site's root with this.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        if not b"".join(self.requestHeaders.getRawHeaders(b"sec-websocket-protocol", [])).isascii():
            self.basic_error(400, b"Bad Request", "Invalid subprotocol")
            return
        channel = self.channel
        super().process()
        if self.transport is None and isinstance(channel, BoundedChannel):
            channel.requests.clear()  # It became a socket, and would stay in a cycle.
            channel.retire()
        elif self.content:
            self.content.truncate(0)  # The application has its copy.

    def handle_reply(self, message: dict[str, Any]) -> None:
        # Twisted may go on to read the connection's next request, or its socket's frames. They
        # would inherit this request's language and thread.
        Context().run(super().handle_reply, message)

    def handle_exception(self, exception: Exception) -> None:
        if not self._response_started:
            super().handle_exception(exception)
        elif self.channel:
            # Daphne would start a second reply. This way a download is seen to be incomplete.
            abort(self.channel.transport)

    def connectionLost(self, reason: Any) -> None:
        if self.application_queue and not self.application_queue.empty():
            # It is still waiting for its turn, and would keep its body until then.
            self.application_queue = None
            if task := self.server.connections[self].get("application_instance"):
                task.cancel()
        super().connectionLost(reason)


def patch_http(server_class: Any) -> None:
    handle_reply = server_class.handle_reply

    async def reply_with_backpressure(server: Any, protocol: Any, message: dict[str, Any]) -> None:
        await handle_reply(server, protocol, message)
        if message.get("more_body") and isinstance(protocol.channel, BoundedChannel):
            await protocol.channel.wait_for_reader()

    server_class.handle_reply = reply_with_backpressure
    http_protocol.WebRequest = BoundedRequest
    negotiator: Any = http._GenericHTTPChannelProtocol
    http_protocol.HTTPFactory.protocol = lambda factory: negotiator(BoundedChannel())
