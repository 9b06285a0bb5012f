"""A real server in its own process."""

import asyncio
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psycopg

from bench.harness.services import free_port
from tests.support.sockets import open_socket
from tests.support.waiting import until

BIN = Path(sys.executable).parent
ADMIN = {"username": "boss", "password": "correct horse battery"}


class Site:
    def __init__(self, data, *, daphne=False, arguments=(), **settings):
        self.data = data
        self.daphne = daphne
        self.arguments = arguments
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_path = data / f"{self.port}.log"
        self.process = None
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GAMESITE_", "DJANGO_", "PYTHONPATH", "DATABASE_", "REDIS_"))
        }
        self.env["GAMESITE_DATA"] = str(data)
        for name, value in settings.items():
            self.env[name if name.isupper() else f"GAMESITE_{name.upper()}"] = str(value)
        self.http = self.client()
        self._sockets = []
        self._log_checked = 0

    @classmethod
    def copy_of(cls, data, folder, **options):
        return cls(shutil.copytree(data, folder / "data"), **options)

    def client(self, **options):
        limits = httpx.Limits(max_keepalive_connections=0, max_connections=None)
        return httpx.AsyncClient(
            base_url=self.url, trust_env=False, timeout=30, limits=limits, verify=False, **options
        )

    def command(self):
        if self.daphne:
            return [BIN / "daphne", "-v0", f"-p{self.port}", "gamesite.asgi:application"]
        return [BIN / "gamesite", "serve", "--port", str(self.port), *self.arguments]

    def launch(self):
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                self.command(), env=self.env, cwd=self.data, stdout=log, stderr=log
            )

    async def start(self):
        self.launch()
        await until(self.answers, 60)
        return self

    async def answers(self):
        assert self.process.poll() is None, self.log()
        with suppress(httpx.TransportError):
            return (await self.http.get("/healthz")).status_code == 200

    async def health_is(self, status):
        """Waits for that status, and returns the text."""

        async def matches():
            response = await self.http.get("/healthz")
            return response.status_code == status and response.text

        return await until(matches, 30)

    async def stop(self, how=signal.SIGTERM):
        if self.process:
            self.process.send_signal(how)
            return await self.exit_status()
        return None

    async def exit_status(self):
        return await asyncio.to_thread(self.process.wait, 20)

    async def kill(self):
        await self.stop(signal.SIGKILL)

    def manage(self, *arguments, **env):
        command = [BIN / "gamesite", *arguments]
        return subprocess.run(
            command, env=self.env | env, cwd=self.data, capture_output=True, text=True, timeout=60
        )

    def query(self, sql, *values):
        if url := self.env.get("DATABASE_URL"):
            with psycopg.connect(url) as db:
                cursor = db.execute(sql.replace("%", "%%").replace("?", "%s"), values)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.data / "gamesite.sqlite3", timeout=20)) as db, db:
            return db.execute(sql, values).fetchall()

    async def socket(self, path, **options):
        self._sockets.append(opened := await open_socket(self.url, path, **options))
        return opened

    def log(self):
        return self.log_path.read_text()

    def new_log(self):
        """What was logged since the last call."""
        log = self.log()
        new, self._log_checked = log[self._log_checked :], len(log)
        return new

    def finish_test(self):
        for opened in self._sockets:
            opened.cut()
        self._sockets.clear()
        log = self.new_log()
        assert "Traceback" not in log, log
        assert " ERROR " not in log, log


def prepare(site):
    """Migrates its database and creates the administrator."""
    create = ["createsuperuser", "--no-input", "--email=", f"--username={ADMIN['username']}"]
    for command in (["migrate"], create):
        result = site.manage(*command, DJANGO_SUPERUSER_PASSWORD=ADMIN["password"])
        assert result.returncode == 0, result.stderr
