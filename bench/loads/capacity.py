"""The most deliveries a second that a relay holds, with none lost and p99 under 100 ms."""

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from bench.harness.clients import count_closed
from bench.harness.compared_servers import CONTENDERS, add_server_argument
from bench.harness.figures import LOWER_BOUND, Figures, count_faults, held_back
from bench.harness.traffic import MAX_MESSAGES_A_SECOND, seated

MOST = "most deliveries a second"
MAX_DELAY_MS = 100
MAX_TRIALS = 9
MAX_STEP = 1.6
PRECISION = 1.06


def holds(trial: Figures) -> bool:
    # A generator that sent late offered less than it was asked to.
    delays = trial["delay p99, ms"], trial["generator lag p99, ms"]
    return not count_faults(trial) and all(delay < MAX_DELAY_MS for delay in delays)


async def search(
    attempt: Callable[[float], Awaitable[Figures]], start: float, step: float, ceiling: float
) -> Figures:
    """Takes growing steps until one rate holds and another fails, then halves the gap.

    Returns the best trial that held. It is a lower bound unless the server itself failed above it.
    """
    held, failed, rate = 0.0, math.inf, min(start, ceiling)
    best: Figures = {}
    found_limit = False
    for _ in range(MAX_TRIALS):
        trial = await attempt(rate)
        if holds(trial):
            held, best = rate, trial
        else:
            failed, found_limit = rate, not held_back(trial)
        if held == ceiling or failed <= held * PRECISION:
            break
        if not held:
            rate /= step
        elif failed == math.inf:
            rate = min(rate * step, ceiling)
        else:
            rate = math.sqrt(held * failed)
        step = min(step**2, MAX_STEP)
    if not held:
        raise RuntimeError(f"No rate held, down to {failed:,.0f} deliveries a second.")
    return {MOST: round(held), LOWER_BOUND: int(not found_limit), **best}


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser)
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=16, help="sockets in each room")
    parser.add_argument("--seconds", type=float, default=2, help="of each trial")
    parser.add_argument("--near", type=float, help="an earlier result, to search from")


async def run(options: Namespace) -> Figures:
    contender = CONTENDERS[options.server]
    start, step = (options.near, 1.05) if options.near else (contender.first_guess, MAX_STEP)
    ceiling = options.rooms * options.seats * (options.seats - 1) * MAX_MESSAGES_A_SECOND
    async with contender.running() as server, AsyncExitStack() as sockets:
        traffic = None

        async def attempt(rate: float) -> Figures:
            nonlocal traffic
            if not traffic or count_closed(traffic.peers):
                await sockets.aclose()
                seating = seated(server, contender.dialect, options.rooms, options.seats)
                traffic = await sockets.enter_async_context(seating)
                await traffic.warm_up(min(rate, contender.first_guess) / 2)
            trial = await traffic.trial(rate, options.seconds)
            print(describe(rate, trial), file=sys.stderr)
            return trial

        return await search(attempt, start, step, ceiling)


def describe(rate: float, trial: Figures) -> str:
    return (
        f"  {rate:9,.0f} a second {'held' if holds(trial) else 'failed'}: "
        f"p99 {trial['delay p99, ms']:.0f} ms, {count_faults(trial):.0f} faults, "
        f"server {trial['server CPU, % of a core']:.0f}%, "
        f"generator {trial['generator CPU, % of a core']:.0f}%"
        f"{' (held back)' if held_back(trial) else ''}"
    )
