"""Plays every game, well and badly, for a long time, and fails if the server keeps anything."""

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

from bench.harness.figures import FAILED, Figures, Meter
from bench.harness.histogram import read_samples
from bench.harness.servers import Running, gamesite
from bench.loads.soak.games import GAMES
from bench.loads.soak.visits import keep_partying
from rooms.metrics import USAGE_SECONDS

MEMORY, BLOCKS = "memory, MB", "Python's blocks, thousands"
DESCRIPTORS, SPARES = "descriptors", "SQLite's spare descriptors"
METRICS = {
    MEMORY: ("process_resident_memory_bytes", 1e6),
    BLOCKS: ("gamesite_memory_blocks", 1e3),
    "tasks": ("gamesite_tasks", 1),
    "timers": ("gamesite_timers", 1),
    "rooms": ("gamesite_rooms", 1),
    "sockets": ("gamesite_sockets", 1),
}
GAUGES = [*METRICS, DESCRIPTORS, SPARES]
# Allocators and caches keep some of what the busiest moment needed. The counts get no allowance.
ALLOWED_GROWTH = {MEMORY: 1.25, BLOCKS: 1.1}
# As many as connections were ever open at once. The site runs 13 requests at a time, and chores.
MAX_SPARES = 20
# Longer than a dropped player's seat is held.
QUIET_SECONDS = 75
READINGS = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=1200)
    parser.add_argument("--warm-up", type=float, default=60, help="seconds before the baseline")
    parser.add_argument("--rooms", type=int, default=2, help="of each game at a time")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--seed", type=int, default=1)


async def read_gauges(server: Running) -> Figures:
    values = {sample.name: sample.value for sample in await read_samples(server)}
    reading = {label: values[name] / unit for label, (name, unit) in METRICS.items()}
    return reading | count_descriptors(psutil.Process(server.pid))


def count_descriptors(process: psutil.Process) -> Figures:
    """Closing one on the database would drop the process's locks, so SQLite keeps it for reuse.

    An open connection also has one on the write-ahead log, and so is never taken for a spare.
    """
    files = Counter(Path(file.path).suffix for file in process.open_files())
    spares = files[".sqlite3"] - files[".sqlite3-wal"]
    return {DESCRIPTORS: process.num_fds() - spares, SPARES: spares}


def show(when: str, reading: Figures) -> None:
    values = "; ".join(f"{label}: {value:.0f}" for label, value in reading.items())
    print(f"{when:>9}  {values}", file=sys.stderr, flush=True)


async def read_at_rest(server: Running) -> Figures:
    """The least of three counts, since any one may catch a chore or our own request at work."""
    with suppress(TimeoutError):
        async with asyncio.timeout(QUIET_SECONDS):
            while (reading := await read_gauges(server))["rooms"] or reading["sockets"]:  # noqa: ASYNC110
                await asyncio.sleep(1)
    readings = []
    for _ in range(3):
        await asyncio.sleep(USAGE_SECONDS)
        readings.append(await read_gauges(server))
    return {label: min(each[label] for each in readings) for label in GAUGES}


async def play(
    server: Running, options: Namespace, seconds: float, rng: Random, tally: Counter[str]
) -> dict[float, Figures]:
    """The readings on the way, by minute."""
    began, readings = monotonic(), {}
    async with asyncio.TaskGroup() as group:
        parties = [
            group.create_task(keep_partying(game, server, Random(rng.random()), tally))
            for game in options.games * options.rooms
        ]
        for _ in range(READINGS):
            await asyncio.sleep(seconds / READINGS)
            minute = (monotonic() - began) / 60
            readings[minute] = await read_gauges(server)
            show(f"{minute:.1f} min", readings[minute])
        for party in parties:
            party.cancel()
    return readings


def late_growth(readings: dict[float, Figures], label: str) -> float:
    """A minute's growth in the second half: near 0 on a plateau."""
    minutes = list(readings)[len(readings) // 2 :]
    return linear_regression(minutes, [readings[minute][label] for minute in minutes]).slope


def find_leaks(baseline: Figures, end: Figures) -> list[str]:
    """Nothing of a game may be left at rest, even if the warm-up left as much."""
    most = {label: baseline[label] * ALLOWED_GROWTH.get(label, 1) for label in GAUGES}
    most |= {"timers": 0, "rooms": 0, "sockets": 0, SPARES: MAX_SPARES}
    return [label for label in GAUGES if end[label] > most[label]]


async def count_closes(server: Running) -> Figures:
    return {
        f"closed as {sample.labels['reason']}": sample.value
        for sample in await read_samples(server)
        if sample.name == "gamesite_closes_total"
    }


async def run(options: Namespace) -> Figures:
    rng, tally = Random(options.seed), Counter[str]()
    with TemporaryFile("w+") as log:
        try:
            async with gamesite(log) as server:
                await play(server, options, options.warm_up, rng, tally)
                show("baseline", baseline := await read_at_rest(server))
                meter = Meter(server.pid)
                readings = await play(server, options, options.seconds, rng, tally)
                used = {label: value for label, value in meter.read(0).items() if "%" in label}
                show("end", end := await read_at_rest(server))
                closes = await count_closes(server)
        finally:
            log.seek(0)
            print(logged := log.read(), file=sys.stderr)
    leaks, tracebacks = find_leaks(baseline, end), logged.count("Traceback (most recent call")
    for label in leaks:
        print(f"Not back at the baseline: {label}", file=sys.stderr)
    return {
        **dict(sorted(tally.items())),
        **closes,
        **used,
        **{f"baseline {label}": value for label, value in baseline.items()},
        **{f"final {label}": value for label, value in end.items()},
        **{f"late growth a minute, {each}": late_growth(readings, each) for each in ALLOWED_GROWTH},
        "tracebacks": tracebacks,
        FAILED: len(leaks) + tracebacks,
    }
