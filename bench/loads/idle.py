"""Sockets that sit in relay rooms and say nothing: their cost, and whether the lobby suffers."""

import asyncio
from argparse import ArgumentParser, Namespace
from time import perf_counter

import psutil

from bench.harness.clients import connected, count_closed
from bench.harness.compared_servers import CONTENDERS, OURS, add_server_argument
from bench.harness.figures import Figures, percentiles
from bench.harness.relay_clients import GamesitePeer
from bench.harness.servers import Running
from bench.harness.traffic import Traffic


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, OURS)
    parser.add_argument("--rooms", type=int, default=200)
    parser.add_argument("--seats", type=int, default=50, help="sockets in each room")
    # Daphne looks over all its sockets every two seconds.
    parser.add_argument("--seconds", type=float, default=2.5, help="of asking for the lobby")


async def time_lobby(server: Running) -> float:
    began = perf_counter()
    (await server.http.get("/")).raise_for_status()
    return perf_counter() - began


async def run(options: Namespace) -> Figures:
    async with CONTENDERS[options.server].running() as server:
        rooms = [await GamesitePeer.fill_room(server, options.seats) for _ in range(options.rooms)]
        traffic, process = Traffic(rooms, [server.pid]), psutil.Process(server.pid)
        await time_lobby(server)  # The first request compiles the templates.
        memory_before, began = process.memory_info().rss, perf_counter()
        async with connected(traffic.peers):
            await traffic.wait_for_seats()
            all_seated, answers = perf_counter(), []
            while perf_counter() < all_seated + options.seconds:
                await asyncio.sleep(0.02)
                answers.append(await time_lobby(server))
            growth = process.memory_info().rss - memory_before
            return {
                "sockets": len(traffic.peers),
                "sockets closed": count_closed(traffic.peers),
                "time to connect, s": all_seated - began,
                "memory a socket, KB": growth / len(traffic.peers) / 1000,
                **percentiles("lobby", answers),
            }
