"""Latency from a buzz to the host's page, on a worker that also runs busy relay rooms."""

import asyncio
from argparse import ArgumentParser, Namespace
from functools import partial
from time import perf_counter

from bench.harness.clients import connected, count_closed
from bench.harness.compared_servers import GAMESITE_SERVERS, SERVERS, add_server_argument
from bench.harness.relay_clients import GamesiteClient
from bench.harness.stats import Stats, percentiles
from bench.harness.timing import run_at_rate
from bench.harness.traffic import relay_traffic
from bench.loads.buzzar import (
    QuizPage,
    SyncedPhone,
    create_quiz,
    start_round,
    subscribe,
    wait_for_clocks,
    wait_for_view,
)

MAX_ROUND_SECONDS = 10


class HostPage(QuizPage):
    """Records when each buzz first appears."""

    def __init__(self, url: str, credentials: dict[str, str]) -> None:
        super().__init__(url, "host", credentials)
        self.shown_at: dict[str, float] = {}

    def receive(self, text: bytes) -> None:
        super().receive(text)
        for buzz in self.view.get("buzzes", [])[len(self.shown_at) :]:
            self.shown_at.setdefault(buzz["id"], self.received_at)


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, GAMESITE_SERVERS)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--within", type=float, default=0.5, help="seconds in which all buzz")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument(
        "--settle",
        type=float,
        default=30,
        help="seconds before the first round, to replace the round trips of connecting all at once",
    )
    parser.add_argument(
        "--deliveries", type=float, default=96_000, help="a second, in 20 relay rooms of 16"
    )


async def run(options: Namespace) -> Stats:
    async with SERVERS[options.server].running() as server:
        host, pages = await create_quiz(server, [server.port] * options.players)
        phones = [SyncedPhone(page) for page in pages]
        host_page = HostPage(host.url, host.credentials)
        async with (
            connected([host_page, *phones]),
            relay_traffic(server, GamesiteClient, 20, 16) as traffic,
        ):
            await subscribe([host_page, *phones])
            await wait_for_clocks(phones)
            await traffic.wait_until_idle()
            latencies: list[float] = []

            async def play() -> None:
                await asyncio.sleep(options.settle)
                host_page.bytes = 0
                for _ in range(options.rounds):
                    latencies.extend(await play_round(host_page, phones, options.within))

            playing = asyncio.create_task(play())
            max_seconds = options.settle + options.rounds * (options.within + MAX_ROUND_SECONDS)
            relay = await traffic.trial(options.deliveries, max_seconds, until=playing.done)
            await playing
            closed = count_closed([host_page, *phones, *traffic.clients])
            return {
                **percentiles("buzz to screen", latencies),
                "largest credit in the last round, ms": max(
                    buzz["credit"] for buzz in host_page.view["buzzes"]
                ),
                "sent to the host in a round, KB": host_page.bytes / options.rounds / 1000,
                **relay,
                "sockets closed": closed,
            }


async def play_round(host_page: HostPage, phones: list[SyncedPhone], within: float) -> list[float]:
    await start_round(host_page, phones, "Buzz")
    host_page.shown_at.clear()
    pressed_at = {}

    def press(phone: SyncedPhone) -> None:
        now = pressed_at[phone.credentials["userId"]] = perf_counter()
        phone.buzz(now)

    await run_at_rate([partial(press, phone) for phone in phones], 1 / within, within)
    await wait_for_view([host_page], lambda view: len(view["buzzes"]) == len(phones))
    return [host_page.shown_at[each] - at for each, at in pressed_at.items()]
