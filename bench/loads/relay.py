"""Relay rooms in which every socket sends at a fixed rate."""

from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from bench.harness.clients import connected
from bench.harness.compared_servers import CONTENDERS, add_server_argument, collector_off
from bench.harness.figures import Figures
from bench.harness.relay_clients import GamesitePeer
from bench.harness.servers import backing_services, gamesite_workers
from bench.harness.traffic import Traffic, seated


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser)
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=16, help="sockets in each room")
    parser.add_argument("--rate", type=float, default=20, help="messages a second from each")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument(
        "--workers", type=int, default=1, help="of `gamesite serve`, which share each room"
    )


async def run(options: Namespace) -> Figures:
    if options.workers > 1 and options.server != "gamesite":
        raise SystemExit("--workers is only for --server gamesite.")
    deliveries = options.rooms * options.seats * (options.seats - 1) * options.rate
    async with (across_workers if options.workers > 1 else on_one_server)(options) as traffic:
        await traffic.warm_up(CONTENDERS[options.server].first_guess / 2)
        return await traffic.trial(deliveries, options.seconds)


@asynccontextmanager
async def on_one_server(options: Namespace) -> AsyncIterator[Traffic]:
    contender = CONTENDERS[options.server]
    async with (
        contender.running() as server,
        seated(server, contender.dialect, options.rooms, options.seats) as traffic,
    ):
        yield traffic


@asynccontextmanager
async def across_workers(options: Namespace) -> AsyncIterator[Traffic]:
    async with backing_services() as backing, gamesite_workers(options.workers, backing) as workers:
        rooms = []
        for number in range(options.rooms):
            rooms.append(peers := await GamesitePeer.fill_room(workers[0], options.seats))
            for turn, peer in enumerate(peers, number):
                peer.url = workers[turn % len(workers)].socket_url(urlsplit(peer.url).path)
        traffic = Traffic(rooms, [backing.redis.process.pid, *(each.pid for each in workers)])
        # A room's first socket decides its owner, so this gives each worker as many.
        async with connected(traffic.peers[: len(rooms)]), connected(traffic.peers[len(rooms) :]):
            await traffic.wait_for_seats()
            with collector_off():
                yield traffic
