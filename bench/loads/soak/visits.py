"""How the soak's guests behave, well and badly."""

import asyncio
from collections import Counter
from contextlib import suppress
from random import Random

from picows import WSCloseCode, WSError, WSMsgType, WSTransport, ws_connect

from bench.harness.clients import Client
from bench.harness.servers import Running
from bench.loads.soak.games import Guest, gathered

MOVE_SECONDS = 0.3
# The longest parties outlast the 45 seconds after which the server drops a silent socket.
PARTY_SECONDS = (5, 10, 20, 30, 60)
FLOOD_MESSAGES = 1500
BULK = b'"%s"' % (b"x" * 120_000)
NONSENSE = (b"", b"{", b"null", b"[" * 5000, b'{"a":1e999}', b'"\\ud800"', b"\x00", b"x" * 300_000)


class Visit(Client):
    """One socket of a guest's."""

    def __init__(self, url: str, guest: Guest, rng: Random, tally: Counter[str]) -> None:
        super().__init__(url)
        self.guest, self.rng, self.tally = guest, rng, tally
        self.is_over = False

    def on_ws_connected(self, transport: WSTransport) -> None:
        # picows finishes a handshake even if whoever asked for it was cancelled.
        super().on_ws_connected(transport)
        if self.is_over:
            self.drop()

    def receive(self, text: bytes) -> None:
        self.tally["messages heard"] += 1

    def move(self) -> bytes:
        return self.guest.move(self.rng) if self.guest.move else b"ping"

    async def play(self) -> None:
        for _ in range(self.rng.randrange(5, 60)):
            if not self.transport:
                return
            self.send(self.move())
            await asyncio.sleep(MOVE_SECONDS)

    async def stall(self) -> None:
        if self.transport:
            self.transport.underlying_transport.pause_reading()
            await asyncio.sleep(self.rng.choice([5, 55]))

    async def flood(self) -> None:
        for _ in range(FLOOD_MESSAGES):
            self.send(self.move())
        await asyncio.sleep(1)

    async def send_bulk(self) -> None:
        """Just within the rate limit, so that the one who is closed is a stalled reader."""
        while self.transport and self.guest.may_send_bulk:
            self.send(BULK)
            await asyncio.sleep(MOVE_SECONDS)

    async def garble(self) -> None:
        for _ in range(10):
            move = self.move()
            cut = self.rng.randrange(len(move))
            spoilt = move[:cut] + self.rng.randbytes(1) + move[cut + 1 :]
            text = self.rng.choice([move[:cut], spoilt, self.rng.choice(NONSENSE)])
            if self.transport:
                kinds = [WSMsgType.TEXT] * 8 + [WSMsgType.BINARY, WSMsgType.CONTINUATION]
                self.transport.send(self.rng.choice(kinds), text)
            await asyncio.sleep(MOVE_SECONDS)

    async def drop_at_once(self) -> None:
        self.drop()

    async def say_goodbye(self) -> None:
        if self.transport:
            self.transport.send_close(WSCloseCode.OK)
            await asyncio.sleep(MOVE_SECONDS)

    def drop(self) -> None:
        self.is_over = True
        if self.transport:
            self.transport.disconnect(graceful=False)

    async def run(self) -> None:
        offer = ", ".join(self.guest.subprotocols)
        headers = {"Sec-WebSocket-Protocol": offer} if offer else None
        try:
            await ws_connect(
                lambda: self, self.url, extra_headers=headers, websocket_handshake_timeout=30
            )
            self.tally["sockets opened"] += 1
            for text in self.guest.greeting:
                self.send(text)
            while self.transport:
                [deed] = self.rng.choices(list(DEEDS), list(DEEDS.values()))
                self.tally[deed.__name__.replace("_", " ")] += 1
                await deed(self)
                if deed is Visit.stall:
                    break
        except WSError:
            self.tally["handshakes refused"] += 1
        finally:
            self.drop()


DEEDS = {
    Visit.play: 45,
    Visit.drop_at_once: 15,
    Visit.say_goodbye: 10,
    Visit.garble: 14,
    Visit.stall: 10,
    Visit.send_bulk: 4,
    Visit.flood: 2,
}


async def keep_visiting(server: Running, guest: Guest, rng: Random, tally: Counter[str]) -> None:
    """A page comes back with its token and a quiz's player with a key, and so resumes a seat."""
    while True:
        await Visit(server.socket_url(guest.path), guest, rng, tally).run()
        await asyncio.sleep(rng.uniform(0.2, 3))


async def keep_partying(game: str, server: Running, rng: Random, tally: Counter[str]) -> None:
    """One room after another. Some are closed with people in them, and the rest are abandoned."""
    while True:
        async with gathered(game, server, Random(rng.random())) as party:
            tally[f"{game} parties"] += 1
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as end, asyncio.TaskGroup() as group:
                    for guest in party.guests:
                        group.create_task(keep_visiting(server, guest, Random(rng.random()), tally))
                    await asyncio.sleep(rng.choice(PARTY_SECONDS))
                    if rng.random() < 0.4 and party.room_id:
                        await party.close_room()
                    end.reschedule(asyncio.get_running_loop().time() + 1)
