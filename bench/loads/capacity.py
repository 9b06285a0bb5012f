"""Finds a relay's maximum throughput with no lost message and p99 latency under 100 ms."""

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from bench.harness.clients import count_closed
from bench.harness.compared_servers import SERVERS, add_server_argument
from bench.harness.stats import LOWER_BOUND, Stats, count_errors, is_limited_externally
from bench.harness.traffic import relay_traffic

MAX_THROUGHPUT = "most deliveries a second"
MAX_DELAY_MS = 100
MAX_TRIALS = 9
MAX_STEP = 1.6
PRECISION = 1.06
# From one socket. Gamesite's default limit of 200 would end the search before its core is full.
MAX_MESSAGES_PER_SECOND = 5000


def passes(trial: Stats) -> bool:
    # If the generator sent late, the real rate was below the requested one.
    delays = trial["delay p99, ms"], trial["generator lag p99, ms"]
    return not count_errors(trial) and all(delay < MAX_DELAY_MS for delay in delays)


async def search(
    run_trial: Callable[[float], Awaitable[Stats]], start: float, step: float, max_rate: float
) -> Stats:
    """Takes growing steps until one rate passes and another fails, then bisects.

    Returns the best trial that passed. That is only a lower bound, unless the server itself was
    the cause of the failure above it.
    """
    passed, failed, rate = 0.0, math.inf, min(start, max_rate)
    best: Stats = {}
    found_limit = False
    for _ in range(MAX_TRIALS):
        trial = await run_trial(rate)
        if passes(trial):
            passed, best = rate, trial
        else:
            failed, found_limit = rate, not is_limited_externally(trial)
        if passed == max_rate or failed <= passed * PRECISION:
            break
        if not passed:
            rate /= step
        elif failed == math.inf:
            rate = min(rate * step, max_rate)
        else:
            rate = math.sqrt(passed * failed)
        step = min(step**2, MAX_STEP)
    if not passed:
        raise RuntimeError(f"No rate held, down to {failed:,.0f} deliveries a second.")
    return {MAX_THROUGHPUT: round(passed), LOWER_BOUND: int(not found_limit), **best}


def add_arguments(parser: ArgumentParser) -> None:
    add_server_argument(parser)
    parser.add_argument("--rooms", type=int, default=20)
    parser.add_argument("--seats", type=int, default=16, help="sockets in each room")
    parser.add_argument("--seconds", type=float, default=2, help="of each trial")
    parser.add_argument("--near", type=float, help="an earlier result, to search from")


async def run(options: Namespace) -> Stats:
    spec = SERVERS[options.server]
    start, step = (options.near, 1.05) if options.near else (spec.initial_rate, 1.25)
    max_rate = options.rooms * options.seats * (options.seats - 1) * MAX_MESSAGES_PER_SECOND
    running = spec.running(GAMESITE_MESSAGES_PER_SECOND=str(MAX_MESSAGES_PER_SECOND))
    async with running as server, AsyncExitStack() as sockets:
        traffic = None

        async def run_trial(rate: float) -> Stats:
            nonlocal traffic
            if not traffic or count_closed(traffic.clients):
                await sockets.aclose()
                context = relay_traffic(server, spec.client_class, options.rooms, options.seats)
                traffic = await sockets.enter_async_context(context)
                await traffic.warm_up(spec.warm_up_rate)
            trial = await traffic.trial(rate, options.seconds)
            print(describe(rate, trial), file=sys.stderr)
            return trial

        return await search(run_trial, start, step, max_rate)


def describe(rate: float, trial: Stats) -> str:
    return (
        f"  {rate:9,.0f} a second {'held' if passes(trial) else 'failed'}: "
        f"p99 {trial['delay p99, ms']:.0f} ms, {count_errors(trial):.0f} faults, "
        f"server {trial['server CPU, % of a core']:.0f}%, "
        f"generator {trial['generator CPU, % of a core']:.0f}% "
        f"and {trial['generator lag p99, ms']:.0f} ms late"
        f"{' (held back)' if is_limited_externally(trial) else ''}"
    )
