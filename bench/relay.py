"""Relay rooms in which every socket sends at a fixed rate."""

from argparse import ArgumentParser, Namespace

from bench.contenders import CONTENDERS, add_server_argument
from bench.figures import Figures
from bench.traffic import seated


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser)
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=16, help="sockets in each room")
    parser.add_argument("--rate", type=float, default=20, help="messages a second from each")
    parser.add_argument("--seconds", type=float, default=10)


async def run(options: Namespace) -> Figures:
    contender = CONTENDERS[options.server]
    deliveries = options.rooms * options.seats * (options.seats - 1) * options.rate
    async with (
        contender.running() as server,
        seated(server, contender.dialect, options.rooms, options.seats) as traffic,
    ):
        await traffic.warm_up(contender.first_guess / 2)
        return await traffic.trial(deliveries, options.seconds)
