"""Kills, freezes and restarts processes while rooms are in use, and checks for lost data."""

import asyncio
import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from pathlib import Path
from random import Random
from time import monotonic
from typing import TypeVar

import httpx
from websockets.exceptions import WebSocketException

from bench.harness.catalogue import publish_game
from bench.harness.servers import backing_services
from bench.harness.services import HOST
from bench.harness.stats import Stats, percentiles
from bench.harness.timing import wait_until
from bench.loads.chaos.clients import Quiz, RelayRoom
from bench.loads.chaos.cluster import Cluster, Workload
from bench.loads.chaos.faults import FAULT_KINDS, Worker, inject, plan_faults
from bench.loads.chaos.pack_quiz import PackQuiz
from bench.loads.chaos.party import Party

# Each batch has new rooms and is checked by itself. So a run of any length keeps within a room's
# limits, and its histories within bounded memory.
BATCH_FAULTS = 50
SEATS = 4
RECOVERY_SECONDS = 30
# Longer than a worker takes to notice that another has gone silent.
SETTLING_SECONDS = 6
DRAIN_SECONDS = 4
# Longer than a party waits for its players and then plays a match.
FINISH_SECONDS = 90

T = TypeVar("T")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="decides the faults and their pauses")
    parser.add_argument("--workers", type=int, default=3)
    parser.add_argument("--rooms", type=int, default=2, help="of each of the four kinds")
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between faults")
    parser.add_argument("--log", type=Path, help="a file in which to keep the workers' log")


async def run(options: Namespace) -> Stats:
    rng, started = Random(options.seed), monotonic()
    faults = plan_faults(rng, options.faults, options.workers, options.pause)
    counts, host_waits = Counter[str](), list[float]()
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
            await publish_game(services.env)
            ports = [worker.port for worker in workers]
            for first in range(0, len(faults), BATCH_FAULTS):
                batch = faults[first : first + BATCH_FAULTS]
                cluster = Cluster(ports, http, rng, services.postgres.url())
                inject_batch = partial(inject, batch, workers, services)
                counts.update(
                    await run_batch(cluster, workers, options.rooms, inject_batch, host_waits)
                )
                done = first + len(batch)
                print(f"  {done} faults, {counts['violations']} violations", file=sys.stderr)
        tracebacks = log.read_text().count("Traceback (most")
    return {
        **counts,
        **percentiles("host's wait", host_waits),
        **Counter(f"faults: {kind.name}" for kind in FAULT_KINDS for f in faults if f.kind is kind),
        "tracebacks in the log": tracebacks,
        "seconds in all": round(monotonic() - started),
        "CPU seconds of all processes": round(sum(os.times()[:4])),
    }


async def run_batch(
    cluster: Cluster,
    workers: list[Worker],
    rooms_per_kind: int,
    inject_faults: Callable[[], Awaitable[None]],
    host_waits: list[float],
) -> Counter[str]:
    async with AsyncExitStack() as browsers:
        rooms: list[Workload] = []
        async with asyncio.timeout(FINISH_SECONDS):
            for _ in range(rooms_per_kind):
                rooms.append(await with_retry(partial(RelayRoom.open, cluster, SEATS)))
                rooms.append(await with_retry(partial(Quiz.open, cluster, SEATS)))
                rooms.append(await with_retry(partial(PackQuiz.open, cluster, SEATS)))
                rooms.append(await with_retry(partial(Party.open, cluster, browsers)))
        async with asyncio.TaskGroup() as group:
            playing = [group.create_task(room.play()) for room in rooms]
            await inject_faults()
            violations = await find_violations(cluster, workers, rooms)
            for task in playing:
                task.cancel()
    for violation, times in Counter(violations).most_common(20):
        print(f"{times} x {violation}", file=sys.stderr)
    counts = Counter(violations=len(violations))
    for room in rooms:
        counts.update(room.counts())
        host_waits += room.ack_latencies if isinstance(room, Quiz) else []
    return counts


async def find_violations(
    cluster: Cluster, workers: list[Worker], rooms: list[Workload]
) -> list[str]:
    """Waits for recovery and for the last messages, then checks while all clients are connected."""
    await asyncio.sleep(SETTLING_SECONDS)
    recovered = await wait_until(
        lambda: all(room.all_connected for room in rooms), RECOVERY_SECONDS
    )
    await asyncio.sleep(1)  # So that every client gets a message from the last to reconnect.
    cluster.draining.set()
    await asyncio.sleep(DRAIN_SECONDS)
    found = await asyncio.gather(
        *map(check_room, rooms), *(check_worker(cluster, worker) for worker in workers)
    )
    return [
        *([] if recovered else ["no recovery: some clients could not come back"]),
        *(each for violations in found for each in violations),
    ]


async def with_retry(step: Callable[[], Awaitable[T]]) -> T:
    """On a busy machine a lease can expire between the faults too. The caller sets a timeout."""
    while True:
        try:
            return await step()
        except (httpx.HTTPError, WebSocketException, OSError, LookupError, RuntimeError) as error:
            print(f"  Trying again after {error!r}", file=sys.stderr)
            await asyncio.sleep(1)


async def check_worker(cluster: Cluster, worker: Worker) -> list[str]:
    """Clients would hide a worker that crashes or stays broken, since they go on to another."""
    await worker.revive()
    crashes, worker.crashes = worker.crashes, []
    deadline = monotonic() + RECOVERY_SECONDS
    while (health := await cluster.http.get(f"http://{HOST}:{worker.port}/healthz")).is_error:
        if monotonic() > deadline:
            return [*crashes, f"no recovery: a worker reports {health.text!r}"]
        await asyncio.sleep(1)
    return crashes


async def check_room(room: Workload) -> list[str]:
    try:
        async with asyncio.timeout(FINISH_SECONDS):
            await with_retry(room.read_final_state)
    except TimeoutError:
        return [f"no recovery: a {type(room).__name__} is stuck", *room.violations()]
    return list(room.violations())
