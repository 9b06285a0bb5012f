"""How often the first press wins the buzzer, by gap and jitter, with and without lag credit.

Two phones compete. The slow one is behind a proxy that delays each direction by half the round
trip, plus a random share of the jitter. They take turns to press first.
"""

import asyncio
from argparse import ArgumentParser, Namespace
from itertools import product
from random import Random
from statistics import mean

from bench.harness.clients import connected
from bench.harness.proxy import Proxy
from bench.harness.servers import RunningServer, gamesite
from bench.harness.stats import Stats
from bench.loads.buzzar import QuizPage, create_quiz, start_round, subscribe, wait_for_view

# Time for the server to measure the round trips.
SETTLE_SECONDS = 2
REACTION_SECONDS = (0.1, 0.3)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--round-trip", type=int, default=200, help="of the slow phone, in ms")
    parser.add_argument("--gaps", type=int, nargs="+", default=[10, 25, 50, 125], help="in ms")
    parser.add_argument("--jitters", type=int, nargs="+", default=[0, 20, 60], help="in ms")
    parser.add_argument("--duels", type=int, default=40, help="for each figure")


async def run(options: Namespace) -> Stats:
    cases = list(product((True, False), options.jitters, options.gaps))
    async with gamesite() as server:
        runs = (run_case(server, options, *case, seed=seed) for seed, case in enumerate(cases))
        win_rates = await asyncio.gather(*runs)
    return {
        f"{who} phone first by {gap} ms, jitter {jitter} ms, "
        f"{'with' if credit else 'no'} credit: wins, %": win_rate[who]
        for who in ("slow", "quick")
        for (credit, jitter, gap), win_rate in zip(cases, win_rates, strict=True)
    }


async def run_case(
    server: RunningServer, options: Namespace, credit: bool, jitter: int, gap: int, *, seed: int
) -> dict[str, float]:
    rng, delay = Random(seed), options.round_trip / 2000
    wins: dict[str, list[bool]] = {"slow": [], "quick": []}
    async with Proxy(server.port, delay=delay, jitter=jitter / 1000, seed=seed) as proxy:
        host, phones = await create_quiz(server, [proxy.port, server.port])
        slow, quick = phones
        async with connected([host, *phones]):
            await subscribe([host, *phones])
            host.command("game.configure", creditLag=credit)
            await asyncio.sleep(SETTLE_SECONDS)
            for who, first, second in [
                ("slow", slow, quick),
                ("quick", quick, slow),
            ] * options.duels:
                await start_round(host, phones, "Buzz")
                await asyncio.sleep(rng.uniform(*REACTION_SECONDS))
                wins[who].append(await first_wins(host, first, second, gap / 1000))
    return {who: 100 * mean(results) for who, results in wins.items()}


async def first_wins(host: QuizPage, first: QuizPage, second: QuizPage, gap: float) -> bool:
    first.command("participant.buzz")
    await asyncio.sleep(gap)
    second.command("participant.buzz")
    await wait_for_view([host], lambda view: len(view["buzzes"]) == 2)
    return bool(host.view["buzzes"][0]["id"] == first.credentials["userId"])
