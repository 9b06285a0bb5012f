"""Library rooms in which every player shares a position, as stored state or as a live value."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from time import perf_counter

import psutil

from bench.harness.clients import connected, count_closed
from bench.harness.compared_servers import gc_disabled, node, on_separate_cores
from bench.harness.library_clients import (
    ColyseusStateClient,
    LiveClient,
    PositionClient,
    StateClient,
)
from bench.harness.servers import gamesite
from bench.harness.stats import Stats, UsageMeter, percentiles
from bench.harness.timing import run_at_rate, wait_until
from bench.loads import capacity

MAX_ROOMS = "most rooms"
CPU = "server CPU a change, us"
CLIENTS: dict[str, type[PositionClient]] = {"state": StateClient, "live": LiveClient}
WARM_UP_SECONDS = 1.5
# A position counts as lost if neither it nor, where that may do, a later one has come by then.
DRAIN_SECONDS = 5
QUIET_SECONDS = 0.3
JOIN_SECONDS = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--server", choices=["gamesite", "colyseus"], default="gamesite")
    parser.add_argument(
        "--mode", choices=list(CLIENTS), default="state", help="Colyseus stores nothing in either"
    )
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=8, help="players in each room")
    parser.add_argument("--rate", type=float, default=20, help="changes a second from each")
    parser.add_argument("--state-kb", type=int, default=0, help="state that does not change")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument(
        "--search",
        action="store_true",
        help="find the most rooms with no loss and a p99 under 100 ms, starting from --rooms",
    )


async def run(options: Namespace) -> Stats:
    if not options.search:
        return await trial(options, options.rooms)

    async def run_trial(rooms: float) -> Stats:
        stats = await trial(options, round(rooms))
        verdict = "held" if capacity.passes(stats) else "failed"
        print(
            f"  {rooms:.0f} rooms {verdict}: p99 {stats['delay p99, ms']:.0f} ms", file=sys.stderr
        )
        return stats

    found = await capacity.search(run_trial, options.rooms, 1.2, 1000)
    return {MAX_ROOMS: found.pop(capacity.MAX_THROUGHPUT), **found}


async def trial(options: Namespace, rooms: int) -> Stats:
    """On a new server, so that an overloaded one does not affect the next trial."""
    is_ours = options.server == "gamesite"
    client_class = CLIENTS[options.mode] if is_ours else ColyseusStateClient
    async with (
        gamesite() if is_ours else node("colyseus-state.js") as server,
        AsyncExitStack() as sockets,
    ):
        by_room: list[list[PositionClient]] = []
        await sockets.enter_async_context(kept_alive(by_room))

        async def open_room() -> None:
            room = await client_class.create_room(server, options.seats, options.state_kb * 1000)
            await sockets.enter_async_context(connected(room))
            by_room.append(room)

        # Each request to Colyseus waits some 40 ms without using its core.
        at_once = 1 if is_ours else 10
        for opened in range(0, rooms, at_once):
            await asyncio.gather(*(open_room() for _ in range(min(at_once, rooms - opened))))
        # Interleave the rooms, so that each room's changes are spread evenly in time.
        clients = [client for seat in zip(*by_room, strict=True) for client in seat]
        if not await wait_until(lambda: all(each.joined for each in clients), JOIN_SECONDS):
            raise RuntimeError("Some sockets got no seat.")
        with gc_disabled(), on_separate_cores(server.pid):
            return await measure(server.pid, clients, rooms, options.rate, options.seconds)


@asynccontextmanager
async def kept_alive(rooms: list[list[PositionClient]]) -> AsyncIterator[None]:
    async def repeat() -> None:
        while True:
            pings = [client.keep_alive for room in rooms for client in room]
            await (run_at_rate(pings, 1, 1) if pings else asyncio.sleep(0.1))

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()


async def measure(
    pid: int, clients: Sequence[PositionClient], rooms: int, rate: float, seconds: float
) -> Stats:
    sent_at: list[float] = []

    def send_next() -> None:
        """In round-robin order, so a serial number also identifies the sender."""
        sent_at.append(perf_counter())
        clients[(len(sent_at) - 1) % len(clients)].move(len(sent_at) - 1)

    for client in clients:
        client.start_recording()
    await run_at_rate([send_next], rate * len(clients), WARM_UP_SECONDS)
    first, meter, written = len(sent_at), UsageMeter(pid), bytes_written(pid)
    lags = await run_at_rate([send_next], rate * len(clients), seconds)
    changes, seats = len(sent_at) - first, len(clients) // rooms
    usage, written = meter.read(changes * seats), bytes_written(pid) - written
    await wait_until(lambda: is_quiet(clients), DRAIN_SECONDS)
    return {
        "changes a second": round(changes / seconds),
        **verify(clients, rooms, sent_at, first),
        "sockets closed": count_closed(clients),
        CPU: usage["server CPU a delivery, us"] * seats,
        "written to disk a change, bytes": round(written / changes),
        **usage,
        **percentiles("generator lag", lags),
    }


def bytes_written(pid: int) -> int:
    process = psutil.Process(pid)
    return process.io_counters().write_bytes if hasattr(process, "io_counters") else 0


def is_quiet(clients: Sequence[PositionClient]) -> bool:
    """Whether positions have stopped coming. Answers to pings go on."""
    since = perf_counter() - QUIET_SECONDS
    return not any(client.has_position_since(since) for client in clients)


def verify(
    clients: Sequence[PositionClient], rooms: int, sent_at: Sequence[float], first: int
) -> Stats:
    """A skipped position's delay lasts until a later one arrives. Those before `first` warm up."""
    sockets, lost, out_of_order = len(clients), 0, 0
    delays: list[float] = []
    for index, client in enumerate(clients):
        # By sender, the receiver among them: the serial number that is to come next.
        due = {sender: sender for sender in range(index % rooms, sockets, rooms)}
        for serial, arrived_at in client.received():
            if serial < due.get(sender := serial % sockets, len(sent_at)):
                out_of_order += 1
                continue
            covered = range(due[sender], serial + 1, sockets)
            lost += 0 if client.may_skip else len(covered) - 1
            delays += [arrived_at - sent_at[each] for each in covered if each >= first]
            due[sender] = serial + sockets
        lost += sum(len(range(serial, len(sent_at), sockets)) for serial in due.values())
    return {"lost": lost, "out of order": out_of_order, **percentiles("delay", delays)}
