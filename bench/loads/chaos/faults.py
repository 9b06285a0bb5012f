"""The faults that a chaos run injects into its own processes, and their schedule."""

import asyncio
import signal
import subprocess
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import httpx

from bench.harness.servers import GAMESITE, STOP_SECONDS, BackingServices
from bench.harness.services import HOST, Service, free_port

LEASE_SECONDS = 3
SETTINGS = {
    "GAMESITE_LEASE_SECONDS": str(LEASE_SECONDS),
    # No run of faults outlasts a seat, so a player who loses one has found a fault.
    "GAMESITE_SEAT_WAIT_SECONDS": "300",
    "GAMESITE_PARTY_RESULT_SECONDS": "2",
}


class Worker:
    process: subprocess.Popen[bytes]

    def __init__(self, services: BackingServices, log: Path, http: httpx.AsyncClient) -> None:
        self.port = free_port()
        self.crashes: list[str] = []
        self._env = services.env | SETTINGS
        self._log = log
        self._http = http
        self._launch()

    def _launch(self) -> None:
        command = [str(GAMESITE), "serve", "--port", str(self.port)]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, env=self._env, stdout=log, stderr=log)

    async def wait_until_up(self) -> None:
        """Restarts it until it responds, as systemd would. It exits if the database is down."""
        async with asyncio.timeout(120):
            while not await self._is_up():
                if self.process.poll() is not None:
                    self._launch()
                await asyncio.sleep(0.1)

    async def _is_up(self) -> bool:
        with suppress(httpx.TransportError):
            await self._http.get(f"http://{HOST}:{self.port}/healthz")
            return True
        return False

    async def revive(self) -> None:
        """Notes an exit that no fault caused, and starts the worker again."""
        if (status := self.process.poll()) is not None:
            self.crashes.append(f"crash: worker {self.process.pid} ended with status {status}")
            await self.wait_until_up()

    async def restart(self, signum: signal.Signals, seconds: float) -> None:
        await self.revive()
        self.process.send_signal(signum)
        status = await asyncio.to_thread(self.process.wait, STOP_SECONDS)
        if status not in (0, -signal.SIGKILL):
            raise RuntimeError(f"A worker ended with status {status}.")
        await asyncio.sleep(seconds)
        await self.wait_until_up()

    async def freeze(self, signum: signal.Signals, seconds: float) -> None:
        await self.revive()
        self.process.send_signal(signum)
        await asyncio.sleep(seconds)
        self.process.send_signal(signal.SIGCONT)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        self.process.wait()


async def restart_service(service: Service, signum: signal.Signals, seconds: float) -> None:
    await asyncio.to_thread(service.stop, signum)
    await asyncio.sleep(seconds)
    await service.start()


class FaultKind(NamedTuple):
    name: str
    weight: int
    target: str
    apply: Callable[[Any, signal.Signals, float], Coroutine[Any, Any, None]]
    signum: signal.Signals
    max_seconds: float


FAULT_KINDS = [
    FaultKind("kill -9", 6, "worker", Worker.restart, signal.SIGKILL, 1),
    # Some freezes are shorter than the lease, and some much longer.
    FaultKind("freeze", 6, "worker", Worker.freeze, signal.SIGSTOP, 2 * LEASE_SECONDS),
    FaultKind("graceful restart", 4, "worker", Worker.restart, signal.SIGTERM, 1),
    FaultKind("Redis kill -9", 2, "redis", restart_service, signal.SIGKILL, 3),
    FaultKind("PostgreSQL restart", 1, "postgres", restart_service, signal.SIGINT, 4),
    # On SIGQUIT it quits at once, and must recover from its log.
    FaultKind("PostgreSQL crash", 1, "postgres", restart_service, signal.SIGQUIT, 4),
]


class Fault(NamedTuple):
    kind: FaultKind
    worker: int
    seconds: float
    pause_before: float


def plan_faults(rng: Random, count: int, workers: int, mean_pause: float) -> list[Fault]:
    return [
        Fault(
            kind,
            rng.randrange(workers),
            rng.uniform(0, kind.max_seconds),
            rng.uniform(0, 2 * mean_pause),
        )
        for kind in rng.choices(FAULT_KINDS, [kind.weight for kind in FAULT_KINDS], k=count)
    ]


async def inject(faults: list[Fault], workers: list[Worker], services: BackingServices) -> None:
    """Faults overlap, but each process recovers from one fault before it gets the next."""
    active: dict[object, asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as group:
        for kind, worker, seconds, pause_before in faults:
            await asyncio.sleep(pause_before)
            target = workers[worker] if kind.target == "worker" else getattr(services, kind.target)
            if target in active:
                await active[target]
            active[target] = group.create_task(kind.apply(target, kind.signum, seconds))
