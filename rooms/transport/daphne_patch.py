"""With `daphne_http.py`, the only module that knows the insides of Daphne, autobahn and Twisted.

ASGI hides a slow reader's backlog, has no pings, and costs a system call for each message.
`patch_daphne` swaps in subclasses, so all this holds under the stock `daphne` command too.
"""

import asyncio
import logging
import os
import socket
from collections.abc import Callable
from functools import partial
from importlib import import_module
from time import monotonic
from typing import Any

from daphne.ws_protocol import WebSocketFactory, WebSocketProtocol
from django.conf import settings
from twisted.internet import asyncioreactor, tcp
from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionLost
from twisted.logger import LogLevel, STDLibLogObserver, globalLogPublisher

from rooms.transport.asgi import Transport
from rooms.transport.clock import clock
from rooms.transport.daphne_http import backlog_of, open_connections, patch_http
from rooms.transport.framing import PING, Frames, frame, split_texts

logger = logging.getLogger(__name__)

IDLE_PING_SECONDS = 20
MEASURING_PING_SECONDS = 3
SILENT_SECONDS = 45
# A reader that was closed for being slow needs time to reach the close frame.
CLOSE_SECONDS = 10
FIRST_SAMPLES = 3
RECENT_SAMPLES = 8
CHECK_SECONDS = 2
CHECK_STEPS = 40


class DaphneTransport(WebSocketProtocol, Transport):  # type: ignore[misc]
    """Daphne's protocol for one socket, as a `Transport`."""

    _measuring = False
    _listening = True
    _ping_payload = b""
    _closing_since = 0.0
    _round_trips: tuple[float, ...] = ()

    # Autobahn would pretty-print these for its debug log on every connection, wanted or not.
    CONFIG_ATTRS = ()

    def connectionMade(self) -> None:
        for name in WebSocketProtocol.CONFIG_ATTRS:
            setattr(self, name, getattr(self.factory, name))
        super().connectionMade()

    def connectionLost(self, reason: Any) -> None:
        open_connections.discard(self.transport)
        super().connectionLost(reason)
        self.is_closed = None  # Its result is this socket: a cycle.

    def onClose(self, *details: Any) -> None:
        # Daphne's own fails if the handshake was too malformed to reach `onConnect`.
        if hasattr(self, "request"):
            super().onClose(*details)

    def onConnect(self, request: Any) -> Any:
        self.closeHandshakeTimeout = CLOSE_SECONDS
        self._is_plain_tcp = type(self.transport) is tcp.Server
        self._heard_at = self._pinged_at = monotonic()
        return super().onConnect(request)

    def onOpen(self) -> None:
        super().onOpen()
        # Autobahn would keep these for the life of the socket.
        self.http_headers.clear()
        self.http_request_data = self.http_response_data = None
        self.send_queue = ()  # Only its test suite queues frames there.

    def write_frames(self, frames: Frames) -> int:
        if self.state != self.STATE_OPEN:
            return 0
        transport = self.transport
        if not self._is_plain_tcp:
            transport.write(frames)
            return self._backlog()
        # Twisted would register a writer and wait a turn of the loop, even for an idle socket.
        if not (transport.dataBuffer or transport._tempDataLen):
            try:
                sent = transport.socket.send(frames)
            except OSError:  # Full, or broken. Twisted deals with both.
                sent = 0
            if sent == len(frames):
                return 0
            frames = Frames(frames[sent:])
        transport.write(frames)
        return self._backlog()

    def _backlog(self) -> int:
        backlog = backlog_of(self.transport)
        open_connections.set_buffered(self.transport, backlog)
        return backlog

    def close_with(self, code: int) -> None:
        if self.state == self.STATE_OPEN:
            self.sendClose(code)
            if not self._listening and self._is_plain_tcp:
                # Its answer will go unread, so the client must not wait for us to hang up.
                self.transport.loseWriteConnection()

    def limit_messages(self, max_bytes: int) -> None:
        self.maxMessagePayloadSize = self.maxFramePayloadSize = max_bytes

    def _max_message_size_exceeded(self, *details: Any) -> None:
        # Autobahn would drop the connection without a word.
        self.stop_listening()
        self.application_queue.put_nowait({"type": "websocket.oversize"})

    def stop_listening(self) -> None:
        self._listening = False
        self.failedByMe = True

    def dataReceived(self, data: bytes) -> None:
        self._heard_at = monotonic()
        if not self._listening:
            return
        between_messages = self.state == self.STATE_OPEN and not (
            self.data or self.current_frame or self.inside_message
        )
        if between_messages:
            # Autobahn spends more on parsing a frame than the room does on all the rest.
            texts, data = split_texts(data, self.maxMessagePayloadSize)
            queue = self.application_queue
            for text in texts:
                if not (self.fast_path and queue.empty()):
                    queue.put_nowait({"type": "websocket.receive", "text": text.decode()})
                elif rest := self.fast_path(text):
                    queue.put_nowait({"type": "websocket.unfinished", "rest": rest})
        if data:
            super().dataReceived(data)

    def processData(self) -> bool:
        return self._listening and bool(super().processData())

    def onPing(self, payload: bytes) -> None:
        super().onPing(payload)
        self.application_queue.put_nowait({"type": "websocket.control"})

    def measure_round_trips(self, *, all_at_once: bool = False) -> None:
        if not self._measuring:
            self._measuring = True
            self._first_samples = RECENT_SAMPLES if all_at_once else FIRST_SAMPLES
            self._ping()

    def round_trips(self) -> tuple[float, float]:
        ordered = sorted(self._round_trips) or [0.0]
        # The second slowest, so that one stall does not count.
        return ordered[0], ordered[-2:][0]

    def _ping(self) -> None:
        # Random, so that a client cannot answer before it was asked.
        self._ping_payload = os.urandom(8)
        self._pinged_at = monotonic()
        self.write_frames(frame(self._ping_payload, PING))

    def onPong(self, payload: bytes) -> None:
        if not payload or payload != self._ping_payload:
            self.application_queue.put_nowait({"type": "websocket.control"})
            return
        self._ping_payload = b""
        self._round_trips = (*self._round_trips, monotonic() - self._pinged_at)[-RECENT_SAMPLES:]
        if self._measuring:
            self.application_queue.put_nowait({"type": "websocket.measured"})
            if len(self._round_trips) < self._first_samples:
                self._ping()

    def check_timeouts(self) -> None:
        """An exception here would end Daphne's round of checks for good, for every socket."""
        try:
            self._check_timeouts()
        except Exception:
            logger.exception("Could not check a socket")
            self.transport.abortConnection()

    def _check_timeouts(self) -> None:
        """Daphne's own ends every socket after a day, and drops clients that had recovered."""
        now = monotonic()
        if clock.is_catching_up:
            self._heard_at = now  # The silence was ours.
        elif self.state == self.STATE_CONNECTING:
            if self.duration() > self.server.websocket_connect_timeout:
                self.serverReject()
        elif self.state == self.STATE_OPEN:
            interval = MEASURING_PING_SECONDS if self._measuring else IDLE_PING_SECONDS
            if now - self._heard_at > SILENT_SECONDS or self._backlog() > settings.BACKLOG_BYTES:
                self.dropConnection(abort=True)
            elif now - self._pinged_at > interval:
                self._ping()
        else:
            # After a close, Twisted would wait forever for a client to read what is left.
            self._closing_since = self._closing_since or now
            if now - self._closing_since > CLOSE_SECONDS:
                self.transport.abortConnection()


def handle_readiness(reactor: Any, _: object, handle: Any, transport: Any, read: bool) -> None:
    """In place of Twisted's `callWithLogger`, whose log prefix costs more than a read.

    When a peer resets, uvloop calls the reader once more and then stops watching the socket.
    If that read finds data that came before the reset, Twisted would never hear of the end.
    """
    handle(transport, read)
    is_open = read and isinstance(transport, tcp.Connection) and transport.connected
    if is_open and transport.socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
        reactor._disconnectSelectable(transport, ConnectionLost(), read)


def log_twisted_failure(event: dict[str, Any]) -> None:
    """Daphne discards Twisted's log, and with it any exception in a timer or a protocol."""
    if event.get("log_level") is LogLevel.critical:
        STDLibLogObserver()(event)


def spread_checks(reactor: Any, server: Any) -> None:
    """Daphne checks, and so pings, all connections at once.

    Every room would wait for that, and the queue of pongs would pass for the phones' lag.
    """

    def check(protocols: list[Any]) -> None:
        for protocol in protocols:
            if protocol in server.connections:
                protocol.check_timeouts()

    everybody = list(server.connections)
    for step in range(min(len(everybody), CHECK_STEPS)):
        reactor.callLater(CHECK_SECONDS * step / CHECK_STEPS, check, everybody[step::CHECK_STEPS])
    reactor.callLater(CHECK_SECONDS, spread_checks, reactor, server)


def cancel_applications(server: Any) -> Deferred[Any]:
    """Daphne's own fails halfway if a connection has outlived its application."""
    tasks = [each.get("application_instance") for each in server.connections.values()]
    cancelled = [task for task in tasks if task and task.cancel()]
    return Deferred.fromFuture(asyncio.gather(*cancelled)).addErrback(lambda failure: None)


def patch_daphne(on_shutdown: Callable[[], asyncio.Future[None]]) -> None:
    """`on_shutdown` starts before Daphne cancels the consumers, and Daphne waits for it."""
    reactor: Any = import_module("twisted.internet.reactor")
    WebSocketFactory.protocol = DaphneTransport
    server_class = import_module("daphne.server").Server
    server_class.kill_all_applications = cancel_applications
    server_class.timeout_checker = lambda server: spread_checks(reactor, server)
    patch_http(server_class)
    reactor_module: Any = asyncioreactor
    reactor_module.callWithLogger = partial(handle_readiness, reactor)
    globalLogPublisher.addObserver(log_twisted_failure)  # type: ignore[arg-type]
    reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromFuture(on_shutdown()))


def serve_on(server: Any, listener: socket.socket) -> Callable[[], object]:
    """Hands a listening socket to a running Daphne, and returns what stops the listening."""
    reactor: Any = import_module("twisted.internet.reactor")
    with listener:  # Twisted keeps a copy.
        listener.setblocking(False)
        port = reactor.adoptStreamPort(listener.fileno(), listener.family, server.http_factory)
    stop_listening: Callable[[], object] = port.stopListening
    return stop_listening


def daphne_transport(send: Any) -> DaphneTransport | None:
    """The socket behind ASGI's `send`, if Daphne is the server."""
    protocol = getattr(send, "args", [None])[0]
    return protocol if isinstance(protocol, DaphneTransport) else None
