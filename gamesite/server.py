"""Runs one worker on Daphne. A graceful stop saves every room and tells clients to reconnect."""

import asyncio
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

from daphne.server import Server

from rooms.runtime.worker import worker
from rooms.tasks import spawn
from rooms.transport.daphne_patch import serve_on

HANDSHAKE_SECONDS = 30
DRAIN_SECONDS = 3


class WorkerServer:
    def __init__(self, listener: socket.socket, on_started: Callable[[], None] | None) -> None:
        """`on_started` is None under a supervisor, which announces the start itself."""
        from gamesite.asgi import application

        self.application = application
        self.listener = listener
        self.on_started = on_started
        self._has_failed = False
        self.server = Server(
            application,
            endpoints=["none"],  # Daphne requires one, but cannot adopt an IPv6 socket.
            signal_handlers=False,
            ready_callable=lambda: asyncio.get_event_loop().call_soon(lambda: spawn(self.serve())),
            websocket_connect_timeout=HANDSHAKE_SECONDS,
            websocket_handshake_timeout=HANDSHAKE_SECONDS,
        )
        self.server.endpoints = []

    def run(self) -> None:
        self.server.run()
        if self._has_failed:
            sys.exit(1)

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()
        stop = asyncio.Event()
        for signum in (signal.SIGINT, signal.SIGTERM):
            signal.signal(signum, lambda *_: loop.call_soon_threadsafe(stop.set))
        try:
            await worker.start()
            stop_listening = serve_on(self.server, self.listener)
            if self.on_started:
                self.on_started()
            else:
                loop.add_reader(sys.stdin, stop.set)  # EOF means that the supervisor has exited.
            await stop.wait()
            if not self.on_started:
                loop.remove_reader(sys.stdin)
            stop_listening()
            with suppress(TimeoutError):
                async with asyncio.timeout(DRAIN_SECONDS):
                    await self.application.drain()
            await worker.stop()
        except Exception:
            self._has_failed = True
            raise
        finally:
            self.server.stop()
