"""Runs Daphne with a stop that saves every room and tells every socket to come back."""

import asyncio
import signal
from collections.abc import Callable

from daphne.server import Server

from rooms.runtime.tasks import spawn
from rooms.runtime.worker import worker

# A whole pub reconnects at once, and waits its turn.
LISTEN_BACKLOG = 2048
HANDSHAKE_SECONDS = 30


class Launcher:
    def __init__(self, host: str, port: int, on_listening: Callable[[int], None]) -> None:
        from gamesite.asgi import application

        interface = host.replace(":", r"\:")
        self.on_listening = on_listening
        self.server = Server(
            application,
            endpoints=[f"tcp:port={port}:interface={interface}:backlog={LISTEN_BACKLOG}"],
            signal_handlers=False,
            ready_callable=self.ready,
            websocket_connect_timeout=HANDSHAKE_SECONDS,
            websocket_handshake_timeout=HANDSHAKE_SECONDS,
        )

    def run(self) -> bool:
        """Serves until a signal comes. False if the port could not be opened."""
        self.server.run()
        return not self.server.abort_start

    def ready(self) -> None:
        loop = asyncio.get_event_loop()
        loop.call_soon(lambda: spawn(self.serve()))

    async def serve(self) -> None:
        loop = asyncio.get_running_loop()
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        try:
            await worker.start()
            self.on_listening(self.server.listening_addresses[0][1])
            await stop.wait()
            await worker.stop()
        finally:
            self.server.stop()
