"""One visitor does something costly, on default settings, beside a quiz that must not notice.

Each case gets a new server with a memory cap. The visitor runs in a process of its own, and
connects from another loopback address.
"""

import asyncio
import multiprocessing
import os
import resource
import sys
from argparse import ArgumentParser, Namespace
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile

import psutil
import uvloop

from bench.harness.servers import RunningServer, gamesite
from bench.harness.stats import CPU_STEAL, FAILED, Stats, UsageMeter
from bench.loads.isolation.bystander import ACK_P99, ERRORS, Bystander, bystander
from bench.loads.isolation.cases import CASES, FEW_DESCRIPTORS
from bench.loads.isolation.visitor import visitor

MEMORY_CAP_BYTES = 1024**3
MAX_ACK_MS = 100
MAX_GROWTH_MB = {"memory": 300, "disk": 150}
SAMPLE_SECONDS = 0.25
OVERLOADED = "seconds overloaded"
# On a clock that all processes share.
BEGAN_AT = "began at"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--case", choices=CASES, action="append", help="all of them by default")
    parser.add_argument("--seconds", type=float, default=15, help="of each case, after its setup")


async def run(options: Namespace) -> Stats:
    stats: Stats = {FAILED: 0}
    for name in options.case or CASES:
        print(f"  {name}", file=sys.stderr)
        result = await run_case(name, options.seconds)
        stats[FAILED] += count_failures(name, result)
        stats |= {f"{name}: {label}": value for label, value in result.items()}
    return stats


def count_failures(name: str, stats: Stats) -> int:
    checks = [
        stats[ACK_P99] < MAX_ACK_MS,
        not stats[ERRORS],
        not stats["tracebacks"],
        *(stats[f"{kind} growth, MB"] < limit for kind, limit in MAX_GROWTH_MB.items()),
        # Only many busy rooms may make a worker turn newcomers away.
        name == "library" or not stats[OVERLOADED],
    ]
    return checks.count(False)


async def run_case(name: str, seconds: float) -> Stats:
    with TemporaryFile("w+") as log:
        async with gamesite(log) as server, bystander(server) as quiz:
            process = psutil.Process(server.pid)
            process.rlimit(resource.RLIMIT_DATA, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
            if descriptors := FEW_DESCRIPTORS.get(name):
                process.rlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors))
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                acting = pool.submit(act, name, server.port, server.data, seconds)
                stats = await observe(server, quiz, asyncio.wrap_future(acting))
        log.seek(0)
        if "Traceback" in (text := log.read()):
            print(text, file=sys.stderr)
        return stats | {"tracebacks": text.count("Traceback")}


def act(name: str, port: int, data: str, seconds: float) -> Stats:
    async def act_as_visitor() -> Stats:
        async with visitor(port, data, seconds) as someone:
            return await CASES[name](someone) | {BEGAN_AT: someone.began_at}

    os.nice(10)  # On a small machine it must not be the one who delays the quiz's clients.
    stats: Stats = uvloop.run(act_as_visitor())
    return stats


async def observe(server: RunningServer, quiz: Bystander, acting: asyncio.Future[Stats]) -> Stats:
    process, meter = psutil.Process(server.pid), UsageMeter(server.pid)
    memory, disk = [], []
    playing = asyncio.create_task(quiz.play(until=acting.done))
    while not acting.done():
        memory.append(process.memory_info().rss / 1e6)
        disk.append(disk_bytes(server) / 1e6)
        await asyncio.sleep(SAMPLE_SECONDS)
    usage, played, acted = meter.read(0), await playing, acting.result()
    return {
        **quiz.acknowledgements(acted.pop(BEGAN_AT, 0.0)),
        **played,
        OVERLOADED: quiz.overloaded_seconds,
        "memory growth, MB": max(memory) - memory[0],
        "disk growth, MB": max(disk) - disk[0],
        **{label: usage[label] for label in ("server CPU, % of a core", CPU_STEAL)},
        **acted,
    }


def disk_bytes(server: RunningServer) -> int:
    """The data folder, and every file that the server has open, even if it has no name."""
    sizes = {}
    for path in [*Path(server.data).iterdir(), *Path(f"/proc/{server.pid}/fd").iterdir()]:
        try:
            status = path.stat()
        except FileNotFoundError:
            continue
        sizes[status.st_dev, status.st_ino] = status.st_size
    return sum(sizes.values())
