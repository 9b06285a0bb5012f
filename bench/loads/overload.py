"""Busy relay rooms keep arriving until the site refuses one. Those who are in must play on."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack
from time import perf_counter

from bench.harness.clients import connected, count_closed
from bench.harness.compared_servers import CONTENDERS, OURS, add_server_argument
from bench.harness.figures import FAILED, Figures, count_faults, percentiles
from bench.harness.relay_clients import GamesitePeer, RoomRefusedError
from bench.harness.servers import Running
from bench.harness.timing import on_schedule, wait_until
from bench.harness.traffic import DRAIN_SECONDS, SEATING_SECONDS, Traffic

SEATS = 16
TICKS_A_SECOND = 500
MAX_SECONDS = 300


class Newcomer(GamesitePeer):
    refused = False

    def receive(self, text: bytes) -> None:
        super().receive(text)
        self.refused |= b'"code":"site_full"' in text


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, OURS)
    parser.add_argument("--moves", type=int, default=4, help="in each room every 2 ms")
    parser.add_argument("--pause", type=float, default=1, help="seconds between new rooms")
    parser.add_argument("--seconds", type=float, default=10, help="of play after the refusal")


async def arrive(server: Running, sockets: AsyncExitStack) -> Traffic | None:
    """A new room's players, or None if the room or any of them was refused."""
    try:
        peers = await Newcomer.fill_room(server, SEATS)
    except RoomRefusedError as error:
        if str(error) != "site_full":
            raise
        return None
    await sockets.enter_async_context(connected(peers))
    if not await wait_until(lambda: all(p.seated or p.refused for p in peers), SEATING_SECONDS):
        raise RuntimeError("Some sockets got neither a seat nor a refusal.")
    return None if any(peer.refused for peer in peers) else Traffic([peers], [server.pid])


async def run(options: Namespace) -> Figures:
    rooms: list[Traffic] = []
    stop = asyncio.Event()

    def play() -> None:
        for room in rooms * options.moves:
            room.send_next()

    async with CONTENDERS[options.server].running() as server, AsyncExitStack() as sockets:
        playing = asyncio.create_task(
            on_schedule([play], TICKS_A_SECOND, MAX_SECONDS, until=stop.is_set)
        )
        while room := await arrive(server, sockets):
            if playing.done():
                raise RuntimeError("Nobody was refused.")
            rooms.append(room)
            print(f"  {len(rooms)} rooms are in", file=sys.stderr)
            await asyncio.sleep(options.pause)
        await asyncio.sleep(options.seconds)
        stop.set()
        lags, stopped = await playing, perf_counter()
        await wait_until(lambda: all(room.has_all() for room in rooms), DRAIN_SECONDS)
        async with asyncio.timeout(SEATING_SECONDS):
            while not await arrive(server, sockets):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        reopened = perf_counter() - stopped
        closed = sum(count_closed(room.peers) for room in rooms)
    audits = [room.audit() for room in rooms]
    figures = {
        "rooms let in": len(rooms),
        "deliveries a second": len(rooms) * options.moves * TICKS_A_SECOND * (SEATS - 1),
        **{label: sum(each[label] for each in audits) for label in ("lost", "out of order")},
        "sockets closed": closed,
        "delay p99 in the worst room, ms": max(each["delay p99, ms"] for each in audits),
        "open again after the load, s": reopened,
        **percentiles("generator lag", lags),
    }
    return figures | {FAILED: count_faults(figures)}
