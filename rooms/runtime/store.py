"""Commits a room's state together with the other writes that belong to it."""

import asyncio
import random
from collections.abc import Callable, Iterable
from functools import partial
from time import thread_time

from rooms.database_status import database_status
from rooms.runtime import change_log, queries
from rooms.runtime.applied_requests import AppliedRequests
from rooms.runtime.changes import Change, encode_changes
from rooms.runtime.config import RoomConfig
from rooms.runtime.output import Output
from rooms.runtime.scheduler import Clock
from rooms.runtime.writer import Callback, Job, Outcome, Writer
from rooms.transport.send_buffer import flusher

# Storing this many bytes counts as one second of work, however fast the disk is.
BYTES_PER_SECOND = 50_000_000
# Every other room's commit waits behind this one, so its CPU time counts this many times.
COMMIT_WEIGHT = 3
# A room's log may grow to the size of its snapshot, or to this if that is more.
SMALL_LOG_BYTES = 256 * 1024
# For its row and its place in the index.
BYTES_PER_ENTRY = 50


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
        self._changes: list[Change] = []
        # Whether the next commit has more than `_changes` to store.
        self._writes_row = False
        # A room wakes with an empty log.
        self._log_bytes, self._max_log_bytes = 0, max_log_bytes(0)
        # For the next commit and for the one under way. Each tells whether it succeeded.
        self._next: asyncio.Future[bool] | None = None
        self._current: asyncio.Future[bool] | None = None

    def save(self, job: Job | None = None) -> None:
        """Stores the state, and runs `job`, in the next commit. Output waits for it."""
        self._output.revision += 1
        self.write(job)

    def save_changes(self, changes: Iterable[Change]) -> None:
        """Appends to the room's log in the next commit, unless that stores the whole state."""
        self._output.revision += 1
        self._changes += changes
        if not self._next:
            self._ask_for_commit()

    def write(self, job: Job | None) -> None:
        """Runs `job` in the next commit. Output does not wait for it."""
        if job:
            self._jobs.append(job)
        if not self._writes_row:
            self._writes_row = True
            self._ask_for_commit()

    def _ask_for_commit(self) -> None:
        self._next = self._next or asyncio.get_running_loop().create_future()
        if not self._current:
            self.writer.before_batch(self._commit, is_urgent=self._writes_row)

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
        self._jobs, self._changes, self._writes_row = [], [], False
        if self._next:
            self._next.set_result(False)
            self._next = None

    def _commit(self) -> None:
        """Each one stores all that changed during the one before, so a burst costs few."""
        if self._current or not self._next:
            return
        self._current, self._next = self._next, None
        then = partial(self._finish, self._current, self._output.revision)
        jobs, changes, writes_row = self._jobs, self._changes, self._writes_row
        self._jobs, self._changes, self._writes_row = [], [], False
        try:
            if not writes_row and (entry := self._log_entry(changes)):
                self.writer.submit_together(timed_append, (self._config, entry), then)
            else:
                self._write_row(jobs, then)
        except Exception as error:
            then(None, error)

    def _log_entry(self, changes: list[Change]) -> str | None:
        """None if the log has no room for it."""
        entry = encode_changes(changes)
        if self._log_bytes + len(entry) + BYTES_PER_ENTRY > self._max_log_bytes:
            return None
        self._log_bytes += len(entry) + BYTES_PER_ENTRY
        return entry.decode()

    def _write_row(self, jobs: list[Job], then: Callback) -> None:
        columns = {}
        if self._output.unsaved:
            columns["state"] = self._dump()
            if self._log_bytes:
                jobs.append(partial(change_log.clear, self._config.id))
            self._log_bytes, self._max_log_bytes = 0, max_log_bytes(len(columns["state"]))
        if self.applied_requests.has_changed:
            columns["request_ids"] = self.applied_requests.dump()
        self.writer.submit(partial(timed_write, self._config, columns, jobs), then)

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
        self._current = None
        if self._next:
            self._ask_for_commit()


def max_log_bytes(snapshot_bytes: int) -> float:
    """It varies, or rooms that began together would all write their snapshots in one commit."""
    return max(snapshot_bytes, SMALL_LOG_BYTES) * random.uniform(0.5, 1)


def timed_append(entries: list[tuple[RoomConfig, str]]) -> list[Outcome]:
    """Each room's cost, as from `timed_write`. They share that of the statement."""
    started = thread_time()
    are_stored = change_log.append(entries)
    share = COMMIT_WEIGHT * (thread_time() - started) / len(entries)
    return [
        (share + len(text) / BYTES_PER_SECOND, None) if is_stored else (0, queries.RoomLostError())
        for (_config, text), is_stored in zip(entries, are_stored, strict=True)
    ]


def timed_write(config: RoomConfig, columns: dict[str, str], jobs: list[Job]) -> float:
    """Returns its cost in seconds. Waiting for the disk or for other threads is not the room's."""
    started = thread_time()
    queries.write_state(config, columns, jobs)
    size = sum(map(len, columns.values()))
    return COMMIT_WEIGHT * (thread_time() - started) + size / BYTES_PER_SECOND
