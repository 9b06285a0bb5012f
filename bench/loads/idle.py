"""Idle sockets in relay rooms: their memory cost, and their effect on the lobby's latency."""

import asyncio
from argparse import ArgumentParser, Namespace
from time import perf_counter

import psutil

from bench.harness.clients import connected, count_closed
from bench.harness.compared_servers import GAMESITE_SERVERS, SERVERS, add_server_argument
from bench.harness.relay_clients import GamesiteClient
from bench.harness.servers import RunningServer
from bench.harness.stats import Stats, percentiles
from bench.harness.traffic import RelayTraffic


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, GAMESITE_SERVERS)
    parser.add_argument("--rooms", type=int, default=200)
    parser.add_argument("--seats", type=int, default=50, help="sockets in each room")
    # The default covers Daphne's check of all its sockets, which runs every two seconds.
    parser.add_argument("--seconds", type=float, default=2.5, help="of asking for the lobby")


async def time_lobby(server: RunningServer) -> float:
    started = perf_counter()
    (await server.http.get("/")).raise_for_status()
    return perf_counter() - started


async def run(options: Namespace) -> Stats:
    async with SERVERS[options.server].running() as server:
        rooms = [
            await GamesiteClient.create_room(server, options.seats) for _ in range(options.rooms)
        ]
        traffic, process = RelayTraffic(rooms, [server.pid]), psutil.Process(server.pid)
        await time_lobby(server)  # The first request compiles the templates.
        memory_before, started = process.memory_info().rss, perf_counter()
        async with connected(traffic.clients):
            await traffic.wait_until_joined()
            all_joined, latencies = perf_counter(), []
            while perf_counter() < all_joined + options.seconds:
                await asyncio.sleep(0.02)
                latencies.append(await time_lobby(server))
            growth = process.memory_info().rss - memory_before
            return {
                "sockets": len(traffic.clients),
                "sockets closed": count_closed(traffic.clients),
                "time to connect, s": all_joined - started,
                "memory a socket, KB": growth / len(traffic.clients) / 1000,
                **percentiles("lobby", latencies),
            }
