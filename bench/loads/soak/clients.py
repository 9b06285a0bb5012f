"""The soak test's clients, which play normally or misbehave."""

import asyncio
from collections import Counter
from contextlib import suppress
from random import Random

from picows import WSCloseCode, WSError, WSMsgType, WSTransport

from bench.harness.clients import Client
from bench.harness.servers import RunningServer
from bench.loads.soak.games import ClientSpec, set_up_room

SEND_INTERVAL_SECONDS = 0.3
# The longest exceeds the 45 seconds after which the server closes a silent socket.
ROOM_SECONDS = (5, 10, 20, 30, 60)
FLOOD_MESSAGES = 1500
BULK = b'"%s"' % (b"x" * 120_000)
MALFORMED = (b"", b"{", b"null", b"[" * 5000, b'{"a":1e999}', b'"\\ud800"', b"\x00", b"x" * 300_000)


class SoakClient(Client):
    """One connection. It picks random behaviours until it is closed."""

    def __init__(self, url: str, spec: ClientSpec, rng: Random, counts: Counter[str]) -> None:
        super().__init__(url, spec.subprotocols)
        self.spec, self.rng, self.counts = spec, rng, counts
        self.is_done = False

    def on_ws_connected(self, transport: WSTransport) -> None:
        # picows completes a handshake even if the connecting task was cancelled.
        super().on_ws_connected(transport)
        if self.is_done:
            self.drop()

    def receive(self, text: bytes) -> None:
        self.counts["messages received"] += 1

    def make_message(self) -> bytes:
        return self.spec.make_message(self.rng) if self.spec.make_message else b"ping"

    async def play(self) -> None:
        for _ in range(self.rng.randrange(5, 60)):
            if not self.transport:
                return
            self.send(self.make_message())
            await asyncio.sleep(SEND_INTERVAL_SECONDS)

    async def stall(self) -> None:
        if self.transport:
            self.transport.underlying_transport.pause_reading()
            await asyncio.sleep(self.rng.choice([5, 55]))

    async def flood(self) -> None:
        for _ in range(FLOOD_MESSAGES):
            self.send(self.make_message())
        await asyncio.sleep(1)

    async def send_bulk(self) -> None:
        """Stays just within the rate limit, so that the server closes a stalled reader instead."""
        while self.transport and self.spec.can_send_bulk:
            self.send(BULK)
            await asyncio.sleep(SEND_INTERVAL_SECONDS)

    async def send_malformed(self) -> None:
        for _ in range(10):
            message = self.make_message()
            cut = self.rng.randrange(len(message))
            corrupted = message[:cut] + self.rng.randbytes(1) + message[cut + 1 :]
            text = self.rng.choice([message[:cut], corrupted, self.rng.choice(MALFORMED)])
            if self.transport:
                kinds = [WSMsgType.TEXT] * 8 + [WSMsgType.BINARY, WSMsgType.CONTINUATION]
                self.transport.send(self.rng.choice(kinds), text)
            await asyncio.sleep(SEND_INTERVAL_SECONDS)

    async def drop_connection(self) -> None:
        self.drop()

    async def close_cleanly(self) -> None:
        if self.transport:
            self.transport.send_close(WSCloseCode.OK)
            await asyncio.sleep(SEND_INTERVAL_SECONDS)

    def drop(self) -> None:
        self.is_done = True
        if self.transport:
            self.transport.disconnect(graceful=False)

    async def run(self) -> None:
        try:
            await self.connect()
            self.counts["sockets opened"] += 1
            for text in self.spec.handshake:
                self.send(text)
            while self.transport:
                [behaviour] = self.rng.choices(list(BEHAVIOURS), list(BEHAVIOURS.values()))
                self.counts[behaviour.__name__.replace("_", " ")] += 1
                await behaviour(self)
                if behaviour is SoakClient.stall:
                    break
        except WSError:
            self.counts["handshakes refused"] += 1
        finally:
            self.drop()


BEHAVIOURS = {
    SoakClient.play: 45,
    SoakClient.drop_connection: 15,
    SoakClient.close_cleanly: 10,
    SoakClient.send_malformed: 14,
    SoakClient.stall: 10,
    SoakClient.send_bulk: 4,
    SoakClient.flood: 2,
}


async def run_client(
    server: RunningServer, spec: ClientSpec, rng: Random, counts: Counter[str]
) -> None:
    """Reconnects forever. A client that has a key resumes its seat."""
    while True:
        await SoakClient(server.socket_url(spec.path), spec, rng, counts).run()
        await asyncio.sleep(rng.uniform(0.2, 3))


async def run_rooms(game: str, server: RunningServer, rng: Random, counts: Counter[str]) -> None:
    """Runs one room after another. Some are closed while in use, and the rest are abandoned."""
    while True:
        async with set_up_room(game, server, Random(rng.random())) as room:
            counts[f"{game} rooms"] += 1
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as end, asyncio.TaskGroup() as group:
                    for spec in room.clients:
                        group.create_task(run_client(server, spec, Random(rng.random()), counts))
                    await asyncio.sleep(rng.choice(ROOM_SECONDS))
                    if rng.random() < 0.4:
                        await room.close()
                    end.reschedule(asyncio.get_running_loop().time() + 1)
