"""One visitor imports sheets, and then uploads hostile files, beside a quiz that must not notice.

The server has default settings and a memory cap. Each time is that of a whole request.
"""

import asyncio
import multiprocessing
import resource
from argparse import ArgumentParser, Namespace
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from statistics import median
from time import perf_counter

import httpx
import psutil
import uvloop
from msgspec.json import encode

from bench.harness.servers import gamesite
from bench.harness.stats import FAILED, Stats
from bench.loads.isolation import MAX_ACK_MS, MEMORY_CAP_BYTES, observe
from bench.loads.isolation.bystander import ACK_P99, ERRORS, bystander
from bench.loads.isolation.visitor import visitor
from bench.loads.sheets.files import HOSTILE_PICTURES, HOSTILE_SHEETS, WRITERS, quiz_rows

PAGE = "/packs/import/"
SIZES = (10, 100, 1000)
MAX_IMPORT_MS = 1000
MAX_REFUSAL_MS = 3000
SAMPLE_SECONDS = 0.02


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--repeats", type=int, default=3, help="of each request, for its median")


async def run(options: Namespace) -> Stats:
    async with gamesite() as server, bystander(server) as quiz:
        process = psutil.Process(server.pid)
        process.rlimit(resource.RLIMIT_DATA, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            acting = asyncio.wrap_future(
                pool.submit(act, server.port, server.data, options.repeats)
            )
            stats, child_bytes = await asyncio.gather(
                observe(server, quiz, acting), largest_child(process, acting)
            )
    stats[FAILED] += (stats[ACK_P99] >= MAX_ACK_MS) + bool(stats[ERRORS])
    return stats | {"largest child process, MB": child_bytes / 1e6}


async def largest_child(server: psutil.Process, acting: asyncio.Future[Stats]) -> int:
    largest = 0
    while not acting.done():
        for child in server.children():
            with suppress(psutil.NoSuchProcess):
                # Until it has started its own program, a child shows the server's memory.
                if "-P" in child.cmdline():
                    largest = max(largest, child.memory_info().rss)
        await asyncio.sleep(SAMPLE_SECONDS)
    return largest


def act(port: int, data: str, repeats: int) -> Stats:
    async def act_as_visitor() -> Stats:
        async with visitor(port, data, 0) as someone:
            return await measure(someone.server.http, repeats)

    stats: Stats = uvloop.run(act_as_visitor())
    return stats


async def measure(http: httpx.AsyncClient, repeats: int) -> Stats:
    await http.get(PAGE)
    headers = {"Accept": "application/json", "X-CSRFToken": http.cookies["csrftoken"]}
    stats: Stats = {FAILED: 0}

    async def post(label: str, route: str, content: bytes, max_ms: int) -> httpx.Response:
        times = []
        for _ in range(repeats):
            started = perf_counter()
            reply = await http.post(route, files={"file": content}, headers=headers)
            times.append((perf_counter() - started) * 1000)
        stats[f"{label}, ms"] = median(times)
        stats[FAILED] += median(times) > max_ms
        return reply

    for size in SIZES:
        for kind, write in WRITERS.items():
            reply = await post(
                f"read {size} from {kind}", f"{PAGE}read", write(quiz_rows(size)), MAX_IMPORT_MS
            )
            answer = reply.raise_for_status().json()
            stats[FAILED] += sum(bool(e["question"]) for e in answer["preview"]["entries"]) != size
        reply = await post(f"save {size}", f"{PAGE}save", encode(answer["draft"]), MAX_IMPORT_MS)
        pack = reply.raise_for_status().json()["url"].split("/")[2]
    routes = {f"{PAGE}read": HOSTILE_SHEETS, f"/packs/media/for/{pack}": HOSTILE_PICTURES}
    for route, files in routes.items():
        for name, make in files.items():
            reply = await post(f"refuse {name}", route, make(), MAX_REFUSAL_MS)
            stats[FAILED] += reply.status_code not in (415, 422)
    return stats
