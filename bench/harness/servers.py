"""Starts the server under test on loopback, and always stops it."""

import asyncio
import os
import secrets
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import httpx

from bench.harness.services import HOST, Postgres, Redis, free_port

START_SECONDS = 60
STOP_SECONDS = 20
GAMESITE = Path(sys.executable).with_name("gamesite")
METRICS_TOKEN = secrets.token_hex()


@dataclass
class RunningServer:
    pid: int
    port: int
    http: httpx.AsyncClient
    # Gamesite's data folder.
    data: str = ""

    def socket_url(self, path: str) -> str:
        return f"ws://{HOST}:{self.port}{path}"


@asynccontextmanager
async def run_server(
    command: Sequence[str | Path], port: int, env: Mapping[str, str], log: IO[str] | None = None
) -> AsyncIterator[RunningServer]:
    """Runs any server that listens on `port`. Its errors go to `log`, or else to our stderr."""
    process = await asyncio.create_subprocess_exec(
        *command, env=env, stdout=subprocess.DEVNULL, stderr=log
    )
    try:
        async with asyncio.timeout(START_SECONDS):
            while not await is_listening(port):
                if process.returncode is not None:
                    raise RuntimeError(f"{command[0]} ended with status {process.returncode}.")
                await asyncio.sleep(0.1)
        url = f"http://{HOST}:{port}"
        async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as http:
            yield RunningServer(process.pid, port, http, env.get("GAMESITE_DATA", ""))
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
            try:
                await asyncio.wait_for(process.wait(), STOP_SECONDS)
            except TimeoutError:
                process.kill()
                await process.wait()


async def is_listening(port: int) -> bool:
    try:
        _reader, writer = await asyncio.open_connection(HOST, port)
    except OSError:
        return False
    writer.close()
    return True


def gamesite_environment(data: str) -> dict[str, str]:
    """Drops the shell's Gamesite variables, so that no load can reach a real site's data."""
    prefixes = ("GAMESITE_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "SECRET_KEY")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}
    return inherited | {
        "GAMESITE_DATA": data,
        "GAMESITE_UNLIMITED_IPS": HOST,
        "GAMESITE_METRICS_TOKEN": METRICS_TOKEN,
    }


@asynccontextmanager
async def gamesite(log: IO[str] | None = None, **settings: str) -> AsyncIterator[RunningServer]:
    """`gamesite serve` on a temporary data folder. `settings` are environment variables."""
    with TemporaryDirectory(prefix="gamesite-bench-") as data:
        port = free_port()
        command: list[str | Path] = [GAMESITE, "serve", "--port", str(port)]
        async with run_server(command, port, gamesite_environment(data) | settings, log) as server:
            yield server


@dataclass
class BackingServices:
    """What the workers of one site share."""

    redis: Redis
    postgres: Postgres
    env: dict[str, str]


@asynccontextmanager
async def backing_services() -> AsyncIterator[BackingServices]:
    async with Redis().running() as redis, Postgres().running() as postgres:
        shared = {
            "REDIS_URL": redis.url,
            "DATABASE_URL": postgres.url(),
            "SECRET_KEY": secrets.token_hex(32),
        }
        yield BackingServices(redis, postgres, gamesite_environment(str(redis.folder)) | shared)


@asynccontextmanager
async def gamesite_workers(
    count: int, services: BackingServices
) -> AsyncIterator[list[RunningServer]]:
    """Each worker has its own port, so that a load can choose a client's worker."""
    async with AsyncExitStack() as stack:
        workers = []
        for _ in range(count):
            port = free_port()
            worker = run_server([GAMESITE, "serve", "--port", str(port)], port, services.env)
            workers.append(await stack.enter_async_context(worker))
        yield workers
