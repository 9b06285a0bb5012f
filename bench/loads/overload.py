"""Adds busy relay rooms until the site refuses one. Rooms already open must lose nothing."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack
from time import perf_counter

from bench.harness.clients import connected, count_closed
from bench.harness.compared_servers import GAMESITE_SERVERS, SERVERS, add_server_argument
from bench.harness.relay_clients import GamesiteClient, RoomRefusedError
from bench.harness.servers import RunningServer
from bench.harness.stats import FAILED, Stats, count_errors, percentiles
from bench.harness.timing import run_at_rate, wait_until
from bench.harness.traffic import DRAIN_SECONDS, JOIN_SECONDS, RelayTraffic

SEATS = 16
TICKS_PER_SECOND = 500
MAX_SECONDS = 300


class RefusableClient(GamesiteClient):
    refused = False

    def receive(self, text: bytes) -> None:
        super().receive(text)
        self.refused |= b'"code":"site_full"' in text


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, GAMESITE_SERVERS)
    parser.add_argument("--moves", type=int, default=4, help="in each room every 2 ms")
    parser.add_argument("--pause", type=float, default=1, help="seconds between new rooms")
    parser.add_argument("--seconds", type=float, default=10, help="of play after the refusal")


async def add_room(server: RunningServer, sockets: AsyncExitStack) -> RelayTraffic | None:
    """Creates a room and connects its clients. Returns None if the site refuses any of that."""
    try:
        clients = await RefusableClient.create_room(server, SEATS)
    except RoomRefusedError as error:
        if str(error) != "site_full":
            raise
        return None
    await sockets.enter_async_context(connected(clients))
    if not await wait_until(lambda: all(p.joined or p.refused for p in clients), JOIN_SECONDS):
        raise RuntimeError("Some sockets got neither a seat nor a refusal.")
    return (
        None if any(client.refused for client in clients) else RelayTraffic([clients], [server.pid])
    )


async def run(options: Namespace) -> Stats:
    rooms: list[RelayTraffic] = []
    stop = asyncio.Event()

    def send_messages() -> None:
        for room in rooms * options.moves:
            room.send_next()

    async with SERVERS[options.server].running() as server, AsyncExitStack() as sockets:
        sending = asyncio.create_task(
            run_at_rate([send_messages], TICKS_PER_SECOND, MAX_SECONDS, until=stop.is_set)
        )
        while room := await add_room(server, sockets):
            if sending.done():
                raise RuntimeError("Nobody was refused.")
            rooms.append(room)
            print(f"  {len(rooms)} rooms are in", file=sys.stderr)
            await asyncio.sleep(options.pause)
        await asyncio.sleep(options.seconds)
        stop.set()
        lags, stopped = await sending, perf_counter()
        await wait_until(lambda: all(room.all_delivered() for room in rooms), DRAIN_SECONDS)
        async with asyncio.timeout(JOIN_SECONDS):
            while not await add_room(server, sockets):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        reopened = perf_counter() - stopped
        closed = sum(count_closed(room.clients) for room in rooms)
    room_stats = [room.verify() for room in rooms]
    stats = {
        "rooms let in": len(rooms),
        "deliveries a second": len(rooms) * options.moves * TICKS_PER_SECOND * (SEATS - 1),
        **{label: sum(each[label] for each in room_stats) for label in ("lost", "out of order")},
        "sockets closed": closed,
        "delay p99 in the worst room, ms": max(each["delay p99, ms"] for each in room_stats),
        "open again after the load, s": reopened,
        **percentiles("generator lag", lags),
    }
    return stats | {FAILED: count_errors(stats)}
