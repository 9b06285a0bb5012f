"""Buzzer rounds on a worker that also carries a busy relay: from a buzz to the host's screen."""

import asyncio
from argparse import ArgumentParser, Namespace
from functools import partial
from time import perf_counter

from bench.harness.clients import connected, count_closed
from bench.harness.compared_servers import CONTENDERS, OURS, add_server_argument
from bench.harness.figures import Figures, percentiles
from bench.harness.relay_clients import GamesitePeer
from bench.harness.timing import on_schedule
from bench.harness.traffic import seated
from bench.loads.buzzar import Page, all_see, open_quiz, start_round, subscribe

LEAD_SECONDS = 0.3
MAX_ROUND_SECONDS = 10


class Screen(Page):
    """The host's page, which notes when each buzz first shows."""

    def __init__(self, port: int, credentials: dict[str, str]) -> None:
        super().__init__(port, "host", credentials)
        self.shown_at: dict[str, float] = {}

    def receive(self, text: bytes) -> None:
        super().receive(text)
        for buzz in self.view.get("buzzes", []):
            self.shown_at.setdefault(buzz["id"], self.heard_at)


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser, OURS)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--within", type=float, default=0.5, help="seconds in which all buzz")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument(
        "--deliveries", type=float, default=96_000, help="a second, in 20 relay rooms of 16"
    )


async def run(options: Namespace) -> Figures:
    async with CONTENDERS[options.server].running() as server:
        host, phones = await open_quiz(server, [server.port] * options.players)
        screen = Screen(server.port, host.credentials)
        async with connected([screen, *phones]), seated(server, GamesitePeer, 20, 16) as traffic:
            await subscribe([screen, *phones])
            await traffic.let_server_finish()
            waits: list[float] = []

            async def play() -> None:
                await asyncio.sleep(LEAD_SECONDS)
                for _ in range(options.rounds):
                    waits.extend(await play_round(screen, phones, options.within))

            playing = asyncio.create_task(play())
            most_seconds = options.rounds * (options.within + MAX_ROUND_SECONDS)
            relay = await traffic.trial(options.deliveries, most_seconds, until=playing.done)
            await playing
            closed = count_closed([screen, *phones, *traffic.peers])
            return {**percentiles("buzz to screen", waits), **relay, "sockets closed": closed}


async def play_round(screen: Screen, phones: list[Page], within: float) -> list[float]:
    await start_round(screen, phones, "Buzz")
    screen.shown_at.clear()
    pressed_at = {}

    def press(phone: Page) -> None:
        pressed_at[phone.credentials["userId"]] = perf_counter()
        phone.command("participant.buzz")

    await on_schedule([partial(press, phone) for phone in phones], 1 / within, within)
    await all_see([screen], lambda view: len(view["buzzes"]) == len(phones))
    # A buzz is held until one with the largest credit could no longer come before it.
    credit = {buzz["id"]: buzz["credit"] / 1000 for buzz in screen.view["buzzes"]}
    largest = max(credit.values())
    return [screen.shown_at[each] - pressed_at[each] - (largest - credit[each]) for each in credit]
