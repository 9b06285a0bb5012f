"""How often the first press wins the buzzer, by gap and jitter.

Two phones compete. The slow one is behind a proxy that delays each direction by half the round
trip, plus a random share of the jitter. They take turns to press first.
"""

import asyncio
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from math import ceil
from random import Random
from statistics import mean
from time import perf_counter

from bench.harness.clients import connected
from bench.harness.proxy import Proxy
from bench.harness.servers import RunningServer, gamesite
from bench.harness.stats import Stats, percentiles
from bench.loads.buzzar import (
    QuizPage,
    SyncedPhone,
    create_quiz,
    start_round,
    subscribe,
    wait_for_clocks,
    wait_for_view,
)

REACTION_SECONDS = (0.1, 0.3)
POLL_SECONDS = 0.001


@dataclass
class Results:
    # By who pressed first.
    wins: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    # Seconds between the two buzzers' opening.
    opening_gaps: list[float] = field(default_factory=list)


class Phone(SyncedPhone):
    """Records when it heard of each round."""

    heard_at = 0.0

    def receive(self, text: bytes) -> None:
        before = self.view.get("round")
        super().receive(text)
        if self.view.get("round") != before:
            self.heard_at = self.received_at


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--round-trip", type=int, default=200, help="of the slow phone, in ms")
    parser.add_argument("--gaps", type=int, nargs="+", default=[25], help="in ms")
    parser.add_argument("--jitters", type=int, nargs="+", default=[60], help="in ms")
    parser.add_argument("--duels", type=int, default=1000, help="for each figure")
    parser.add_argument("--quizzes", type=int, default=25, help="that play at the same time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--credit",
        choices=["stamped", "plain", "none"],
        default="stamped",
        help="as the site's pages get it, as plain clients do, or switched off",
    )


async def run(options: Namespace) -> Stats:
    stats: Stats = {}
    rng = Random(options.seed)
    async with gamesite() as server:
        for jitter, gap in product(options.jitters, options.gaps):
            results, case = Results(), f"by {gap} ms, jitter {jitter} ms"
            async with asyncio.TaskGroup() as group:
                for _ in range(options.quizzes):
                    seed = rng.getrandbits(32)
                    group.create_task(play_quiz(server, options, jitter, gap, seed, results))
            for who, wins in results.wins.items():
                stats[f"{who} phone first {case}: duels"] = len(wins)
                stats[f"{who} phone first {case}: wins, %"] = 100 * mean(wins)
            stats |= percentiles(f"first {case}: between the openings", results.opening_gaps)
    return stats


async def play_quiz(
    server: RunningServer, options: Namespace, jitter: int, gap: int, seed: int, results: Results
) -> None:
    rng, delay = Random(seed), options.round_trip / 2000
    async with Proxy(server.port, delay=delay, jitter=jitter / 1000, seed=seed) as proxy:
        host, pages = await create_quiz(server, [proxy.port, server.port])
        slow, quick = map(Phone, pages)
        async with connected([host, slow, quick]):
            await subscribe([host, slow, quick])
            host.command("game.configure", creditLag=options.credit != "none")
            await wait_for_clocks([slow, quick])
            turns = [("slow", slow, quick), ("quick", quick, slow)]
            for who, first, second in turns * ceil(options.duels / options.quizzes):
                await start_round(host, [slow, quick], "Buzz")
                one, other = (max(each.heard_at, each.opens_at()) for each in (slow, quick))
                results.opening_gaps.append(abs(one - other))
                await asyncio.sleep(rng.uniform(*REACTION_SECONDS))
                is_stamped = options.credit == "stamped"
                won = await first_wins(host, first, second, gap / 1000, is_stamped)
                results.wins[who].append(won)


async def first_wins(
    host: QuizPage, first: Phone, second: Phone, gap: float, is_stamped: bool
) -> bool:
    started = perf_counter()
    # Like an event's own time, a stamp is not moved by a timer that fires late.
    for phone, pressed_at in ((first, started), (second, started + gap)):
        while (early := pressed_at - perf_counter()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(max(early, POLL_SECONDS))
        if is_stamped:
            phone.buzz(pressed_at)
        else:
            phone.command("participant.buzz")
    await wait_for_view([host], lambda view: len(view["buzzes"]) == 2)
    return bool(host.view["buzzes"][0]["id"] == first.credentials["userId"])
