"""The servers that are compared, each run as in production and on one core."""

import asyncio
import gc
import os
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bench.harness.relay_clients import (
    ColyseusClient,
    GamesiteClient,
    PlainClient,
    RelayClient,
    SocketIoClient,
)
from bench.harness.servers import (
    GAMESITE,
    RunningServer,
    gamesite,
    gamesite_environment,
    run_server,
)
from bench.harness.services import HOST, free_port

PEERS = Path(__file__).parents[1] / "peers"
BUN = PEERS / "node_modules" / ".bin" / "bun"
DAPHNE = GAMESITE.with_name("daphne")
MAX_WARM_UP_RATE = 60_000

ServerContext = AbstractAsyncContextManager[RunningServer]


def node(script: str, runtime: str | Path = "node", **settings: str) -> ServerContext:
    if not BUN.exists():
        raise RuntimeError("The other servers are not installed. `make bench` installs them.")
    port, env = free_port(), os.environ | {"NODE_ENV": "production"} | settings
    return run_server([runtime, PEERS / script, HOST, str(port)], port, env)


def daphne(application: str, env: dict[str, str]) -> ServerContext:
    port = free_port()
    return run_server([DAPHNE, "-v", "0", "-b", HOST, "-p", str(port), application], port, env)


def tutorial(**settings: str) -> ServerContext:
    env = os.environ | {"PYTHONPATH": str(PEERS)} | settings
    return daphne("tutorial:application", env)


@asynccontextmanager
async def gamesite_on_daphne(**settings: str) -> AsyncIterator[RunningServer]:
    with TemporaryDirectory(prefix="gamesite-bench-") as data:
        env = gamesite_environment(data) | settings
        await asyncio.to_thread(subprocess.check_call, [GAMESITE, "migrate", "-v", "0"], env=env)
        async with daphne("gamesite.asgi:application", env) as server:
            yield server


def can_pin() -> bool:
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


@contextmanager
def on_separate_cores(server_pid: int) -> Iterator[None]:
    if not can_pin():
        yield
        return
    allowed = os.sched_getaffinity(0)
    # Use the first and the last CPU, since adjacent ones may be two threads of one core.
    for thread in psutil.Process(server_pid).threads():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(thread.id, {max(allowed)})
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@contextmanager
def gc_disabled() -> Iterator[None]:
    """A garbage collection in the load generator would be measured as server latency."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@dataclass(frozen=True)
class ServerSpec:
    title: str
    # Takes environment variables as keyword arguments.
    start: Callable[..., ServerContext]
    client_class: type[RelayClient]
    # Deliveries per second. The capacity search starts here.
    initial_rate: float

    @property
    def warm_up_rate(self) -> float:
        return min(self.initial_rate / 2, MAX_WARM_UP_RATE)

    @asynccontextmanager
    async def running(self, **settings: str) -> AsyncIterator[RunningServer]:
        async with self.start(**settings) as server:
            with gc_disabled(), on_separate_cores(server.pid):
                yield server


SERVERS = {
    "gamesite": ServerSpec("Gamesite", gamesite, GamesiteClient, 800_000),
    "bun": ServerSpec("Bun", partial(node, "bun.js", BUN), PlainClient, 1_500_000),
    "colyseus": ServerSpec("Colyseus", partial(node, "colyseus.js"), ColyseusClient, 120_000),
    "daphne": ServerSpec("Gamesite on stock Daphne", gamesite_on_daphne, GamesiteClient, 700_000),
    "socketio": ServerSpec("Socket.IO", partial(node, "socketio.js"), SocketIoClient, 80_000),
    "tutorial": ServerSpec("Channels tutorial", tutorial, PlainClient, 2500),
}
GAMESITE_SERVERS = ["gamesite", "daphne"]


def add_server_argument(parser: ArgumentParser, choices: list[str] | None = None) -> None:
    parser.add_argument("--server", choices=choices or list(SERVERS), default="gamesite")
