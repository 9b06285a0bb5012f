"""Keeps `database_status` true, from how this worker's writes fare."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from math import inf
from time import monotonic

from django.db import Error
from django.db.models.functions import Now

from rooms.database_status import Problem, database_status, is_disk_full, problem_of
from rooms.models import Lease
from rooms.tasks import spawn
from rooms.transport.framing import json_frame
from rooms.transport.sockets import open_sockets

logger = logging.getLogger(__name__)

PROBE_SECONDS = 1


class DatabaseMonitor:
    """A problem begins with a write that fails or stalls, and ends with a probe that is stored.

    Other commits cannot end it: one that changes no row succeeds even on a full disk.
    """

    def __init__(self, run: Callable[[Callable[[], bool]], Awaitable[bool]]) -> None:
        """`run` commits a job."""
        self._run = run
        self._probing: asyncio.Task[None] | None = None
        self._probed_at = -inf
        database_status.on_change = tell_pages

    def report(self, problem: Problem) -> None:
        if problem is not database_status.own:
            logger.warning("The database has a problem: %s", problem)
        database_status.set_own(problem)
        self._probing = self._probing or spawn(self._probe_until_stored(PROBE_SECONDS))

    async def check(self, timeout_seconds: float) -> Problem | None:
        """Probes at most once a second, since anybody may ask for /healthz."""
        if not database_status.own and monotonic() - self._probed_at > PROBE_SECONDS:
            self._probing = self._probing or spawn(self._probe_until_stored(0))
            deadline = monotonic() + timeout_seconds
            while self._probing and not database_status.own and monotonic() < deadline:
                await asyncio.wait([self._probing], timeout=0.1)
        return database_status.own

    async def _probe_until_stored(self, delay_seconds: float) -> None:
        try:
            await asyncio.sleep(delay_seconds)
            while problem := await self._probe():
                self.report(problem)
                await asyncio.sleep(PROBE_SECONDS)
        finally:
            self._probing, self._probed_at = None, monotonic()
        if database_status.own:
            logger.warning("The database works again")
            database_status.set_own(None)

    async def _probe(self) -> Problem | None:
        try:
            has_space = await self._run(write_probe)
        except Error as error:
            return problem_of(error) or Problem.DOWN
        return None if has_space else Problem.DISK_FULL


def write_probe() -> bool:
    """Returns whether the disk has space: a write this small may fit where a room's does not."""
    Lease.objects.create(pk=f"probe.{secrets.token_hex(4)}", expires_at=Now()).delete()
    return not is_disk_full()


def tell_pages() -> None:
    frames = json_frame(database_status.notice())
    for socket in open_sockets:
        if socket.is_page:
            socket.buffer.send(frames)
