"""What a chaos run does to its own processes, and when."""

import asyncio
import signal
import subprocess
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import httpx

from bench.harness.servers import GAMESITE, STOP_SECONDS, Backing
from bench.harness.services import HOST, Service, free_port

LEASE_SECONDS = 3


class Worker:
    process: subprocess.Popen[bytes]

    def __init__(self, backing: Backing, log: Path, http: httpx.AsyncClient) -> None:
        self.port = free_port()
        self._env = backing.env | {"GAMESITE_LEASE_SECONDS": str(LEASE_SECONDS)}
        self._log = log
        self._http = http
        self._launch()

    def _launch(self) -> None:
        command = [str(GAMESITE), "serve", "--port", str(self.port)]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, env=self._env, stdout=log, stderr=log)

    async def bring_up(self) -> None:
        """Starts it again and again, as systemd would: it cannot start without the database."""
        async with asyncio.timeout(120):
            while not await self._answers():
                if self.process.poll() is not None:
                    self._launch()
                await asyncio.sleep(0.1)

    async def _answers(self) -> bool:
        with suppress(httpx.TransportError):
            await self._http.get(f"http://{HOST}:{self.port}/healthz")
            return True
        return False

    async def restart(self, how: signal.Signals, seconds: float) -> None:
        self.process.send_signal(how)
        status = await asyncio.to_thread(self.process.wait, STOP_SECONDS)
        if status not in (0, -signal.SIGKILL):
            raise RuntimeError(f"A worker ended with status {status}.")
        await asyncio.sleep(seconds)
        await self.bring_up()

    async def freeze(self, how: signal.Signals, seconds: float) -> None:
        self.process.send_signal(how)
        await asyncio.sleep(seconds)
        self.process.send_signal(signal.SIGCONT)

    def end(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        self.process.wait()


async def restart_service(service: Service, how: signal.Signals, seconds: float) -> None:
    await asyncio.to_thread(service.stop, how)
    await asyncio.sleep(seconds)
    await service.start()


class Kind(NamedTuple):
    name: str
    weight: int
    victim: str
    act: Callable[[Any, signal.Signals, float], Coroutine[Any, Any, None]]
    how: signal.Signals
    most_seconds: float


KINDS = [
    Kind("kill -9", 6, "worker", Worker.restart, signal.SIGKILL, 1),
    # Some end within the lease, and some long after it.
    Kind("freeze", 6, "worker", Worker.freeze, signal.SIGSTOP, 2 * LEASE_SECONDS),
    Kind("graceful restart", 4, "worker", Worker.restart, signal.SIGTERM, 1),
    Kind("Redis kill -9", 2, "redis", restart_service, signal.SIGKILL, 3),
    Kind("PostgreSQL restart", 1, "postgres", restart_service, signal.SIGINT, 4),
    # On SIGQUIT it quits at once, and must recover from its log.
    Kind("PostgreSQL crash", 1, "postgres", restart_service, signal.SIGQUIT, 4),
]


class Fault(NamedTuple):
    kind: Kind
    worker: int
    seconds: float
    pause_before: float


def plan(rng: Random, count: int, workers: int, mean_pause: float) -> list[Fault]:
    return [
        Fault(
            kind,
            rng.randrange(workers),
            rng.uniform(0, kind.most_seconds),
            rng.uniform(0, 2 * mean_pause),
        )
        for kind in rng.choices(KINDS, [kind.weight for kind in KINDS], k=count)
    ]


async def inflict(faults: list[Fault], workers: list[Worker], backing: Backing) -> None:
    """Faults overlap, but each victim recovers from one before it suffers the next."""
    suffering: dict[object, asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as group:
        for kind, worker, seconds, pause_before in faults:
            await asyncio.sleep(pause_before)
            victim = workers[worker] if kind.victim == "worker" else getattr(backing, kind.victim)
            if victim in suffering:
                await suffering[victim]
            suffering[victim] = group.create_task(kind.act(victim, kind.how, seconds))
