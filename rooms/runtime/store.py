"""Commits a room's state together with the other writes that belong to it."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from functools import partial
from time import thread_time

from rooms.database_status import database_status
from rooms.runtime import queries
from rooms.runtime.applied_requests import AppliedRequests
from rooms.runtime.config import RoomConfig
from rooms.runtime.output import Output
from rooms.runtime.scheduler import Clock
from rooms.runtime.writer import Job, Writer
from rooms.transport.send_buffer import flusher

# Storing this many bytes counts as one second of work, however fast the disk is.
BYTES_PER_SECOND = 50_000_000
# Every other room's commit waits behind this one, so its CPU time counts this many times.
COMMIT_WEIGHT = 3


class RoomStore:
    def __init__(
        self,
        config: RoomConfig,
        writer: Writer,
        output: Output,
        dump: Callable[[], str],
        on_failure: Callable[[Exception], None],
        charge: Callable[[float], None],
        clock: Clock,
    ) -> None:
        self.writer = writer
        self.on_failure = on_failure
        self.applied_requests = AppliedRequests()
        self._charge = charge
        self._clock = clock
        self._config = config
        self._output = output
        self._dump = dump
        self._jobs: list[Job] = []
        # For the next commit and for the one under way. Each tells whether it succeeded.
        self._next: asyncio.Future[bool] | None = None
        self._current: asyncio.Future[bool] | None = None

    def save(self, job: Job | None = None) -> None:
        """Stores the state, and runs `job`, in the next commit. Output waits for it."""
        self._output.revision += 1
        self.write(job)

    def write(self, job: Job | None) -> None:
        """Runs `job` in the next commit. Output does not wait for it."""
        if job:
            self._jobs.append(job)
        if not self._next:
            loop = asyncio.get_running_loop()
            self._next = loop.create_future()
            if not self._current:
                loop.call_soon(self._commit, context=Context())  # After the hook, which may go on.

    def add_request_id(self, request_id: str) -> None:
        """It is committed together with the state that its request changed."""
        self.applied_requests.add(request_id)
        self.write(None)

    async def committed(self) -> None:
        """Waits for all that has been asked so far. Raises RefusalError if it is not stored."""
        if (last := self._next or self._current) and not await asyncio.shield(last):
            raise database_status.refusal()

    def discard(self) -> None:
        """Drops what no commit has begun to store."""
        self._jobs.clear()
        if self._next:
            self._next.set_result(False)
            self._next = None

    def _commit(self) -> None:
        """Each one stores all that changed during the one before, so a burst costs few."""
        self._current, self._next = self._next, None
        if not self._current:
            return
        then = partial(self._finish, self._current, self._output.revision)
        jobs, self._jobs = self._jobs, []
        try:
            columns = {"state": self._dump()} if self._output.unsaved else {}
            if self.applied_requests.has_changed:
                columns["request_ids"] = self.applied_requests.dump()
            self.writer.submit(partial(timed_write, self._config, columns, jobs), then)
        except Exception as error:
            then(None, error)

    def _finish(
        self, done: asyncio.Future[bool], revision: int, cost: float | None, error: Exception | None
    ) -> None:
        done.set_result(error is None)
        started = self._clock.perf_counter()
        try:
            if error:
                raise error
            self._output.release(revision)
        except Exception as failure:
            self.on_failure(failure)
        flusher.flush_now()
        self._charge((cost or 0) + self._clock.perf_counter() - started)
        self._commit()


def timed_write(config: RoomConfig, columns: dict[str, str], jobs: list[Job]) -> float:
    """Returns its cost in seconds. Waiting for the disk or for other threads is not the room's."""
    started = thread_time()
    queries.write_state(config, columns, jobs)
    size = sum(map(len, columns.values()))
    return COMMIT_WEIGHT * (thread_time() - started) + size / BYTES_PER_SECOND
