"""A real Redis and a real PostgreSQL on loopback, for the loads and the tests."""

import asyncio
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Self
from uuid import uuid4

import psycopg

from bench.harness.timing import wait_until

HOST = "127.0.0.1"
TIMEOUT_SECONDS = 30


class NotInstalledError(Exception):
    """Its argument is the program's name."""


# Below the ports that systems give to outgoing connections.
PORTS = range(20_000, 32_000)
_reservations: list[socket.socket] = []


def free_port() -> int:
    """A server takes seconds to bind it, so meanwhile a UDP socket keeps other callers off it."""
    while True:
        port = secrets.choice(PORTS)
        reservation = socket.socket(type=socket.SOCK_DGRAM)
        try:
            reservation.bind((HOST, port))
            socket.create_server((HOST, port)).close()
        except OSError:
            reservation.close()
        else:
            _reservations.append(reservation)
            return port


def find_program(name: str, *fallbacks: str | Path) -> Path:
    for candidate in (name, *fallbacks):
        if found := shutil.which(candidate):
            return Path(found)
    raise NotInstalledError(name)


class Service:
    stop_signal = signal.SIGKILL
    user: str | None = None
    process: subprocess.Popen[bytes]

    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="gamesite-service-"))

    def command(self) -> list[str | Path]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        with suppress(OSError), socket.create_connection((HOST, self.port)):
            return True
        return False

    async def start(self) -> Self:
        quiet = subprocess.DEVNULL
        self.process = subprocess.Popen(  # noqa: ASYNC220
            self.command(), user=self.user, cwd=self.folder, stdout=quiet, stderr=quiet
        )
        if not await wait_until(self.is_ready, TIMEOUT_SECONDS):
            raise TimeoutError(f"{type(self).__name__} did not start.")
        return self

    def stop(self, signum: signal.Signals | None = None) -> None:
        self.process.send_signal(signum or self.stop_signal)
        self.process.wait(TIMEOUT_SECONDS)

    def remove(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        try:
            yield await self.start()
        finally:
            await asyncio.to_thread(self.remove)


class Redis(Service):
    def __init__(self) -> None:
        self.program = find_program("redis-server")
        super().__init__()

    @property
    def url(self) -> str:
        return f"redis://{HOST}:{self.port}"

    def command(self) -> list[str | Path]:
        return [self.program, "--bind", HOST, "--port", str(self.port), "--save", ""]


class Postgres(Service):
    """Runs without fsync: commits survive a crash of PostgreSQL, but not of the machine."""

    stop_signal = signal.SIGINT

    def __init__(self) -> None:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        initdb = find_program("initdb", *debian)
        self.programs = initdb.resolve().parent
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        command = [str(initdb), "-Ddata", "-Ugamesite", "-Atrust", "-EUTF8", "--no-sync"]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def url(self, database: str = "postgres") -> str:
        return f"postgres://gamesite@{HOST}:{self.port}/{database}"

    def command(self) -> list[str | Path]:
        return [self.programs / "postgres", "-Ddata", "-F", f"-h{HOST}", f"-p{self.port}", "-k."]

    def is_ready(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False

    def new_database(self, template: str = "template0") -> str:
        """Creates a database and returns its name."""
        name = f"test_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as db:
            db.execute(f"create database {name} template {template}")
        return name


class PgBouncer(Service):
    def __init__(self, postgres: Postgres, pool_mode: str) -> None:
        self.program = find_program("pgbouncer", "/usr/sbin/pgbouncer")
        super().__init__()
        self.user = postgres.user  # It refuses to run as root too.
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={HOST} port={postgres.port} user=gamesite\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {self.port}\n"
            f"unix_socket_dir =\nauth_type = any\npool_mode = {pool_mode}\n"
        )

    def url(self, database: str) -> str:
        return f"postgres://gamesite@{HOST}:{self.port}/{database}"

    def command(self) -> list[str | Path]:
        return [self.program, "pgbouncer.ini"]
