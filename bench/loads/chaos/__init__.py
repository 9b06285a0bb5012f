"""Kills, freezes and restarts under quiz and relay traffic, then checks what every client saw."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random
from time import monotonic

import httpx

from bench.harness.figures import Figures, percentiles
from bench.harness.servers import backing_services
from bench.harness.timing import wait_until
from bench.loads.chaos.clients import Quiz, RelayRoom, Site
from bench.loads.chaos.faults import KINDS, Worker, inflict, plan
from bench.loads.chaos.history import quiz_violations, relay_violations

ROOMS_OF_EACH = 3
SEATS = 4
RECOVERY_SECONDS = 30
# Longer than a worker takes to notice that another has gone silent.
SETTLING_SECONDS = 6
DRAIN_SECONDS = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="decides the faults and their pauses")
    parser.add_argument("--workers", type=int, default=3)
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between faults")
    parser.add_argument("--log", type=Path, help="a file in which to keep the workers' log")


async def run(options: Namespace) -> Figures:
    faults = plan(Random(options.seed), options.faults, options.workers, options.pause)
    no_reuse = httpx.Limits(max_keepalive_connections=0)
    http = httpx.AsyncClient(trust_env=False, timeout=60, limits=no_reuse)
    async with http, backing_services() as backing:
        log = options.log or backing.redis.folder / "workers.log"
        log.write_text("")
        with ExitStack() as stack:
            workers = []
            for _ in range(options.workers):
                workers.append(worker := Worker(backing, log, http))
                stack.callback(worker.end)
            await asyncio.gather(*(worker.bring_up() for worker in workers))
            site = Site([worker.port for worker in workers], http, Random(options.seed))
            figures = await endure(site, partial(inflict, faults, workers, backing))
        return figures | {
            **{f"faults: {kind.name}": sum(each.kind is kind for each in faults) for kind in KINDS},
            "tracebacks in the log": log.read_text().count("Traceback (most"),
        }


async def endure(site: Site, inflict_faults: Callable[[], Awaitable[None]]) -> Figures:
    async with asyncio.timeout(RECOVERY_SECONDS):
        relays = [await RelayRoom.open(site, f"Room {n}", SEATS) for n in range(ROOMS_OF_EACH)]
        quizzes = [await Quiz.open(site, SEATS) for _ in range(ROOMS_OF_EACH)]
    rooms: list[RelayRoom | Quiz] = [*relays, *quizzes]
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(room.play()) for room in rooms]
        began = monotonic()
        await inflict_faults()
        seconds = monotonic() - began
        violations = await verdict(site, relays, quizzes)
        for task in playing:
            task.cancel()
    for violation, times in Counter(violations).most_common(20):
        print(f"{times} x {violation}", file=sys.stderr)
    return {
        "violations": len(violations),
        "seconds of faults": round(seconds),
        **traffic(relays, quizzes),
    }


async def verdict(site: Site, relays: list[RelayRoom], quizzes: list[Quiz]) -> list[str]:
    """Lets the site recover and the last messages arrive, and checks while all are connected."""
    rooms: list[RelayRoom | Quiz] = [*relays, *quizzes]
    await asyncio.sleep(SETTLING_SECONDS)
    recovered = await wait_until(lambda: all(room.is_full for room in rooms), RECOVERY_SECONDS)
    await asyncio.sleep(1)  # So that everybody hears from those who came back last.
    site.hush.set()
    await asyncio.sleep(DRAIN_SECONDS)
    async with asyncio.timeout(RECOVERY_SECONDS):
        await asyncio.gather(*(room.read_outcome() for room in rooms))
    return [
        *([] if recovered else ["no recovery: some clients could not come back"]),
        *(each for relay in relays for each in relay_violations(relay.history)),
        *(each for quiz in quizzes for each in quiz_violations(quiz.history)),
    ]


def traffic(relays: list[RelayRoom], quizzes: list[Quiz]) -> Figures:
    visits = [visit for relay in relays for visit in relay.history.visits]
    stays = [stay for quiz in quizzes for stay in quiz.history.stays]
    return {
        "relay seats taken": len(visits),
        "relay messages checked": sum(len(visit.heard) for visit in visits),
        "room data merges": sum(len(relay.history.merged) for relay in relays),
        "quiz sockets": len(stays),
        "quiz updates checked": sum(len(stay.updates) for stay in stays),
        "quiz awards": sum(len(quiz.history.awards) for quiz in quizzes),
        "quiz names raced for": sum(len(quiz.history.seats_given) for quiz in quizzes),
        **percentiles("host's wait", (wait for quiz in quizzes for wait in quiz.waits)),
    }
