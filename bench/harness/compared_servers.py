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

from bench.harness.relay_clients import ColyseusPeer, GamesitePeer, Peer, SocketIoPeer, TutorialPeer
from bench.harness.servers import GAMESITE, Running, gamesite, gamesite_environment, serving
from bench.harness.services import HOST, free_port

PEERS = Path(__file__).parents[1] / "peers"
DAPHNE = GAMESITE.with_name("daphne")

Serving = AbstractAsyncContextManager[Running]


def node(script: str) -> Serving:
    if not (PEERS / "node_modules").exists():
        raise RuntimeError("The Node servers are not installed. `make bench` installs them.")
    port, env = free_port(), os.environ | {"NODE_ENV": "production"}
    return serving(["node", PEERS / script, HOST, str(port)], port, env)


def daphne(application: str, env: dict[str, str]) -> Serving:
    port = free_port()
    return serving([DAPHNE, "-v", "0", "-b", HOST, "-p", str(port), application], port, env)


def tutorial() -> Serving:
    env = os.environ | {"PYTHONPATH": str(PEERS)}
    return daphne("tutorial:application", env)


@asynccontextmanager
async def gamesite_on_daphne() -> AsyncIterator[Running]:
    with TemporaryDirectory(prefix="gamesite-bench-") as data:
        env = gamesite_environment(data)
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
    # The furthest apart, since neighbours may be two threads of one core.
    for thread in psutil.Process(server_pid).threads():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(thread.id, {max(allowed)})
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@contextmanager
def collector_off() -> Iterator[None]:
    """A pause of the generator's would count as the server's delay."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@dataclass(frozen=True)
class Contender:
    title: str
    start: Callable[[], Serving]
    dialect: type[Peer]
    # Deliveries a second. It warms up at half of this, and a search for its most starts here.
    first_guess: float = 120_000

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Running]:
        async with self.start() as server:
            with collector_off(), on_separate_cores(server.pid):
                yield server


CONTENDERS = {
    "gamesite": Contender("Gamesite", gamesite, GamesitePeer),
    "colyseus": Contender("Colyseus", partial(node, "colyseus.js"), ColyseusPeer),
    "daphne": Contender("Gamesite on stock Daphne", gamesite_on_daphne, GamesitePeer),
    "socketio": Contender("Socket.IO", partial(node, "socketio.js"), SocketIoPeer),
    "tutorial": Contender("Channels tutorial", tutorial, TutorialPeer, first_guess=1000),
    "colyseus-gathering": Contender(
        "Colyseus, gathering", partial(node, "colyseus-gathering.js"), ColyseusPeer
    ),
}
# Those that the comparison runs: each as its makers ship it.
COMPARED = [server for server in CONTENDERS if server != "colyseus-gathering"]
OURS = ["gamesite", "daphne"]


def add_server_argument(parser: ArgumentParser, choices: list[str] | None = None) -> None:
    parser.add_argument("--server", choices=choices or list(CONTENDERS), default="gamesite")
