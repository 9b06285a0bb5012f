"""A real Redis and a real PostgreSQL, on loopback, for as long as the tests need them."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import psycopg

from tests.support.site import free_port
from tests.support.waiting import program, until


class Service:
    stop_signal = signal.SIGKILL
    user = None

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="gamesite-service-"))
        self.process = None

    async def start(self):
        quiet = subprocess.DEVNULL
        self.process = subprocess.Popen(  # noqa: ASYNC220
            self.command(), user=self.user, cwd=self.folder, stdout=quiet, stderr=quiet
        )
        await until(self.answers)
        return self

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(20)

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        return [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Postgres(Service):
    stop_signal = signal.SIGINT

    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        self.programs = Path(program("initdb", *debian)).resolve().parent
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        initdb = [
            self.programs / "initdb",
            "-Ddata",
            "-Ugamesite",
            "-Atrust",
            "-EUTF8",
            "--no-sync",
        ]
        subprocess.run(initdb, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def url(self, database="postgres"):
        return f"postgres://gamesite@127.0.0.1:{self.port}/{database}"

    def command(self):
        return [self.programs / "postgres", "-Ddata", "-F", "-h127.0.0.1", f"-p{self.port}", "-k."]

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def new_database(self, template="template0"):
        """Its name."""
        name = f"test_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as db:
            db.execute(f"create database {name} template {template}")
        return name
