"""Runs good and misbehaving clients of every game for a long time, and fails on any leak."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import linear_regression
from tempfile import TemporaryFile
from time import monotonic

import psutil

from bench.harness.catalogue import SLUG, publish_game
from bench.harness.prometheus import read_samples
from bench.harness.servers import RunningServer, gamesite, gamesite_environment
from bench.harness.stats import FAILED, Stats, UsageMeter
from bench.loads.soak.clients import run_rooms
from bench.loads.soak.games import GAMES
from rooms.metrics import USAGE_SECONDS

MEMORY, BLOCKS = "memory, MB", "Python's blocks, thousands"
DESCRIPTORS, SPARE_DESCRIPTORS = "descriptors", "SQLite's spare descriptors"
METRICS = {
    MEMORY: ("process_resident_memory_bytes", 1e6),
    BLOCKS: ("gamesite_memory_blocks", 1e3),
    "tasks": ("gamesite_tasks", 1),
    "timers": ("gamesite_timers", 1),
    "rooms": ("gamesite_rooms", 1),
    "sockets": ("gamesite_sockets", 1),
}
GAUGES = [*METRICS, DESCRIPTORS, SPARE_DESCRIPTORS]
# Allocators and caches keep some of their peak memory. The other gauges may not grow at all.
ALLOWED_GROWTH = {MEMORY: 1.25, BLOCKS: 1.1}
# The peak number of connections: the site runs 13 requests at a time, plus background work.
MAX_SPARE_DESCRIPTORS = 20
# Longer than any game keeps a seat for a disconnected player. Sketch does for two minutes.
IDLE_TIMEOUT_SECONDS = 165
READINGS = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=1200)
    parser.add_argument("--warm-up", type=float, default=60, help="seconds before the baseline")
    parser.add_argument("--rooms", type=int, default=2, help="of each game at a time")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--seed", type=int, default=1)


async def read_gauges(server: RunningServer) -> Stats:
    values = {sample.name: sample.value for sample in await read_samples(server)}
    reading = {label: values[name] / unit for label, (name, unit) in METRICS.items()}
    return reading | count_descriptors(psutil.Process(server.pid))


def count_descriptors(process: psutil.Process) -> Stats:
    """Counts open file descriptors, with SQLite's spare ones separately.

    Closing a descriptor of the database file would drop the process's locks, so SQLite keeps it
    for reuse. An open connection also has one for the write-ahead log, which tells them apart.
    """
    files = Counter(Path(file.path).suffix for file in process.open_files())
    spares = files[".sqlite3"] - files[".sqlite3-wal"]
    return {DESCRIPTORS: process.num_fds() - spares, SPARE_DESCRIPTORS: spares}


def print_reading(when: str, reading: Stats) -> None:
    values = "; ".join(f"{label}: {value:.0f}" for label, value in reading.items())
    print(f"{when:>9}  {values}", file=sys.stderr, flush=True)


async def read_when_idle(server: RunningServer) -> Stats:
    """The minimum of three readings, since one may include background work or our own request."""
    with suppress(TimeoutError):
        async with asyncio.timeout(IDLE_TIMEOUT_SECONDS):
            while (reading := await read_gauges(server))["rooms"] or reading["sockets"]:  # noqa: ASYNC110
                await asyncio.sleep(1)
    readings = []
    for _ in range(3):
        await asyncio.sleep(USAGE_SECONDS)
        readings.append(await read_gauges(server))
    return {label: min(each[label] for each in readings) for label in GAUGES}


async def run_load(
    server: RunningServer, options: Namespace, seconds: float, rng: Random, counts: Counter[str]
) -> dict[float, Stats]:
    """Returns the gauge readings taken during the load, by minute."""
    started, readings = monotonic(), {}
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(run_rooms(game, server, Random(rng.random()), counts))
            for game in options.games * options.rooms
        ]
        for _ in range(READINGS):
            await asyncio.sleep(seconds / READINGS)
            minute = (monotonic() - started) / 60
            readings[minute] = await read_gauges(server)
            print_reading(f"{minute:.1f} min", readings[minute])
        for task in tasks:
            task.cancel()
    return readings


def late_growth(readings: dict[float, Stats], label: str) -> float:
    """Growth per minute in the second half of the run. It is near 0 if nothing leaks."""
    minutes = list(readings)[len(readings) // 2 :]
    return linear_regression(minutes, [readings[minute][label] for minute in minutes]).slope


def find_leaks(baseline: Stats, end: Stats) -> list[str]:
    """An idle server must have no timers, rooms or sockets, even if the baseline had some."""
    limits = {label: baseline[label] * ALLOWED_GROWTH.get(label, 1) for label in GAUGES}
    limits |= {"timers": 0, "rooms": 0, "sockets": 0, SPARE_DESCRIPTORS: MAX_SPARE_DESCRIPTORS}
    return [label for label in GAUGES if end[label] > limits[label]]


async def count_closes(server: RunningServer) -> Stats:
    return {
        f"closed as {sample.labels['reason']}": sample.value
        for sample in await read_samples(server)
        if sample.name == "gamesite_closes_total"
    }


async def add_catalogued_game(server: RunningServer) -> None:
    await publish_game(gamesite_environment(server.data))
    async with asyncio.timeout(IDLE_TIMEOUT_SECONDS):
        while (await server.http.get(f"/new/{SLUG}")).is_error:  # noqa: ASYNC110
            await asyncio.sleep(0.2)


async def run(options: Namespace) -> Stats:
    rng, counts = Random(options.seed), Counter[str]()
    with TemporaryFile("w+") as log:
        try:
            async with gamesite(log) as server:
                await add_catalogued_game(server)
                await run_load(server, options, options.warm_up, rng, counts)
                print_reading("baseline", baseline := await read_when_idle(server))
                meter = UsageMeter(server.pid)
                readings = await run_load(server, options, options.seconds, rng, counts)
                used = {label: value for label, value in meter.read(0).items() if "%" in label}
                print_reading("end", end := await read_when_idle(server))
                closes = await count_closes(server)
        finally:
            log.seek(0)
            print(logged := log.read(), file=sys.stderr)
    leaks, tracebacks = find_leaks(baseline, end), logged.count("Traceback (most recent call")
    for label in leaks:
        print(f"Not back at the baseline: {label}", file=sys.stderr)
    return {
        **dict(sorted(counts.items())),
        **closes,
        **used,
        **{f"baseline {label}": value for label, value in baseline.items()},
        **{f"final {label}": value for label, value in end.items()},
        **{f"late growth a minute, {each}": late_growth(readings, each) for each in ALLOWED_GROWTH},
        "tracebacks": tracebacks,
        FAILED: len(leaks) + tracebacks,
    }
