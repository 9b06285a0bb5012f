"""A quiet relay room beside one whose members send more than any core could deliver."""

import asyncio
from argparse import ArgumentParser, Namespace

from bench.harness.clients import count_closed
from bench.harness.compared_servers import CONTENDERS, add_server_argument
from bench.harness.figures import Figures
from bench.harness.timing import on_schedule
from bench.harness.traffic import seated

QUIET_SEATS = 4
QUIET_DELIVERIES = 600


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser)
    parser.add_argument("--seats", type=int, default=200, help="sockets in the busy room")
    parser.add_argument("--rate", type=float, default=100, help="messages a second from each")
    parser.add_argument("--seconds", type=float, default=10)


async def run(options: Namespace) -> Figures:
    contender = CONTENDERS[options.server]
    async with (
        contender.running() as server,
        seated(server, contender.dialect, 1, QUIET_SEATS) as quiet,
        seated(server, contender.dialect, 1, options.seats) as busy,
    ):
        await quiet.let_server_finish()
        flood = on_schedule([busy.send_next], options.seats * options.rate, options.seconds)
        figures, _ = await asyncio.gather(quiet.measure(QUIET_DELIVERIES, options.seconds), flood)
        return {
            **{label: figures[label] for label in figures if "deliver" not in label},
            "busy room's deliveries a second": round(busy.delivered() / options.seconds),
            "busy room's sockets closed": count_closed(busy.peers),
        }
