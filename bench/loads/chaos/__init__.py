"""Kills, freezes and restarts processes under quiz and relay load, and checks for lost data."""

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

from bench.harness.servers import backing_services
from bench.harness.stats import Stats, percentiles
from bench.harness.timing import wait_until
from bench.loads.chaos.clients import Cluster, Quiz, RelayRoom
from bench.loads.chaos.faults import FAULT_KINDS, Worker, inject, plan_faults
from bench.loads.chaos.history import quiz_violations, relay_violations

ROOMS_PER_GAME = 3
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


async def run(options: Namespace) -> Stats:
    faults = plan_faults(Random(options.seed), options.faults, options.workers, options.pause)
    no_reuse = httpx.Limits(max_keepalive_connections=0)
    http = httpx.AsyncClient(trust_env=False, timeout=60, limits=no_reuse)
    async with http, backing_services() as services:
        log = options.log or services.redis.folder / "workers.log"
        log.write_text("")
        with ExitStack() as stack:
            workers = []
            for _ in range(options.workers):
                workers.append(worker := Worker(services, log, http))
                stack.callback(worker.kill)
            await asyncio.gather(*(worker.wait_until_up() for worker in workers))
            cluster = Cluster([worker.port for worker in workers], http, Random(options.seed))
            stats = await run_workload(cluster, partial(inject, faults, workers, services))
        return stats | {
            **{
                f"faults: {kind.name}": sum(each.kind is kind for each in faults)
                for kind in FAULT_KINDS
            },
            "tracebacks in the log": log.read_text().count("Traceback (most"),
        }


async def run_workload(cluster: Cluster, inject_faults: Callable[[], Awaitable[None]]) -> Stats:
    async with asyncio.timeout(RECOVERY_SECONDS):
        relays = [await RelayRoom.open(cluster, f"Room {n}", SEATS) for n in range(ROOMS_PER_GAME)]
        quizzes = [await Quiz.open(cluster, SEATS) for _ in range(ROOMS_PER_GAME)]
    rooms: list[RelayRoom | Quiz] = [*relays, *quizzes]
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(room.play()) for room in rooms]
        started = monotonic()
        await inject_faults()
        seconds = monotonic() - started
        violations = await find_violations(cluster, relays, quizzes)
        for task in playing:
            task.cancel()
    for violation, times in Counter(violations).most_common(20):
        print(f"{times} x {violation}", file=sys.stderr)
    return {
        "violations": len(violations),
        "seconds of faults": round(seconds),
        **traffic_stats(relays, quizzes),
    }


async def find_violations(
    cluster: Cluster, relays: list[RelayRoom], quizzes: list[Quiz]
) -> list[str]:
    """Waits for recovery and for the last messages, then checks while all clients are connected."""
    rooms: list[RelayRoom | Quiz] = [*relays, *quizzes]
    await asyncio.sleep(SETTLING_SECONDS)
    recovered = await wait_until(
        lambda: all(room.all_connected for room in rooms), RECOVERY_SECONDS
    )
    await asyncio.sleep(1)  # So that every client gets a message from the last to reconnect.
    cluster.draining.set()
    await asyncio.sleep(DRAIN_SECONDS)
    async with asyncio.timeout(RECOVERY_SECONDS):
        await asyncio.gather(*(room.read_final_state() for room in rooms))
    return [
        *([] if recovered else ["no recovery: some clients could not come back"]),
        *(each for relay in relays for each in relay_violations(relay.history)),
        *(each for quiz in quizzes for each in quiz_violations(quiz.history)),
    ]


def traffic_stats(relays: list[RelayRoom], quizzes: list[Quiz]) -> Stats:
    relay_sessions = [each for relay in relays for each in relay.history.sessions]
    quiz_sessions = [each for quiz in quizzes for each in quiz.history.sessions]
    return {
        "relay seats taken": len(relay_sessions),
        "relay messages checked": sum(len(each.received) for each in relay_sessions),
        "room data merges": sum(len(relay.history.merged) for relay in relays),
        "quiz sockets": len(quiz_sessions),
        "quiz updates checked": sum(len(each.updates) for each in quiz_sessions),
        "quiz awards": sum(len(quiz.history.awards) for quiz in quizzes),
        "quiz names raced for": sum(len(quiz.history.seats_given) for quiz in quizzes),
        **percentiles("host's wait", (wait for quiz in quizzes for wait in quiz.ack_latencies)),
    }
