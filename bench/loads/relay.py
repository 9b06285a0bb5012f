"""Relay rooms in which every socket sends at a fixed rate."""

from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from bench.harness.clients import connected
from bench.harness.compared_servers import SERVERS, add_server_argument, gc_disabled
from bench.harness.relay_clients import GamesiteClient
from bench.harness.servers import backing_services, gamesite_workers
from bench.harness.stats import Stats
from bench.harness.traffic import RelayTraffic, relay_traffic


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser)
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=16, help="sockets in each room")
    parser.add_argument("--rate", type=float, default=20, help="messages a second from each")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument(
        "--workers", type=int, default=1, help="of `gamesite serve`, which share each room"
    )


async def run(options: Namespace) -> Stats:
    if options.workers > 1 and options.server != "gamesite":
        raise SystemExit("--workers is only for --server gamesite.")
    deliveries = options.rooms * options.seats * (options.seats - 1) * options.rate
    async with (across_workers if options.workers > 1 else on_one_server)(options) as traffic:
        await traffic.warm_up(SERVERS[options.server].warm_up_rate)
        return await traffic.trial(deliveries, options.seconds)


@asynccontextmanager
async def on_one_server(options: Namespace) -> AsyncIterator[RelayTraffic]:
    spec = SERVERS[options.server]
    async with (
        spec.running() as server,
        relay_traffic(server, spec.client_class, options.rooms, options.seats) as traffic,
    ):
        yield traffic


@asynccontextmanager
async def across_workers(options: Namespace) -> AsyncIterator[RelayTraffic]:
    async with (
        backing_services() as services,
        gamesite_workers(options.workers, services) as workers,
    ):
        rooms = []
        for number in range(options.rooms):
            rooms.append(clients := await GamesiteClient.create_room(workers[0], options.seats))
            for index, client in enumerate(clients, number):
                client.url = workers[index % len(workers)].socket_url(urlsplit(client.url).path)
        traffic = RelayTraffic(rooms, [services.redis.process.pid, *(each.pid for each in workers)])
        # The worker of a room's first socket owns the room, so this spreads the rooms evenly.
        async with (
            connected(traffic.clients[: len(rooms)]),
            connected(traffic.clients[len(rooms) :]),
        ):
            await traffic.wait_until_joined()
            with gc_disabled():
                yield traffic
