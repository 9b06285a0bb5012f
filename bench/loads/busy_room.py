"""A quiet relay room, on the same server as a room that sends more than a core can deliver."""

import asyncio
from argparse import ArgumentParser, Namespace

from bench.harness.clients import count_closed
from bench.harness.compared_servers import SERVERS, add_server_argument
from bench.harness.stats import Stats
from bench.harness.timing import run_at_rate
from bench.harness.traffic import relay_traffic

QUIET_SEATS = 4
QUIET_DELIVERIES = 600


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser)
    parser.add_argument("--seats", type=int, default=200, help="sockets in the busy room")
    parser.add_argument("--rate", type=float, default=100, help="messages a second from each")
    parser.add_argument("--seconds", type=float, default=10)


async def run(options: Namespace) -> Stats:
    spec = SERVERS[options.server]
    async with (
        spec.running() as server,
        relay_traffic(server, spec.client_class, 1, QUIET_SEATS) as quiet,
        relay_traffic(server, spec.client_class, 1, options.seats) as busy,
    ):
        await quiet.wait_until_idle()
        flood = run_at_rate([busy.send_next], options.seats * options.rate, options.seconds)
        stats, _ = await asyncio.gather(quiet.measure(QUIET_DELIVERIES, options.seconds), flood)
        return {
            **{label: stats[label] for label in stats if "deliver" not in label},
            "busy room's deliveries a second": round(busy.delivered() / options.seconds),
            "busy room's sockets closed": count_closed(busy.clients),
        }
