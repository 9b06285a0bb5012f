"""One thread that commits whatever is waiting, in the order it was asked."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from functools import partial
from time import monotonic, thread_time
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connection, transaction

from rooms.database_status import Problem, problem_of
from rooms.db import release_connection
from rooms.runtime.database_monitor import DatabaseMonitor

T = TypeVar("T")
logger = logging.getLogger(__name__)

DEADLOCK = "40P01"  # PostgreSQL has rolled the transaction back, so it can be repeated.
DEADLOCK_TRIES = 3
# A commit has stalled if this many checks in a row find no progress. They are counted, not timed,
# so that a worker that was itself frozen does not blame the database.
STALL_CHECKS = 4
CHECK_SECONDS = 0.5
# After a batch, what is not urgent waits this many times as long as the batch and its output took.
# A quiet worker then adds no delay, and a busy one keeps time for its input.
REST_FACTOR = 2
MAX_REST_SECONDS = 0.025
TIMER_RESOLUTION = 0.001

Job = Callable[[], Any]
Outcome = tuple[Any, Exception | None]
# Takes an outcome, on the event loop.
Callback = Callable[[Any, Exception | None], None]


class Writer:
    """Made of callbacks, not tasks: each await would cost a whole turn of a busy event loop."""

    _next_check: asyncio.TimerHandle

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "writer")
        self._waiting: list[tuple[Job, Callback]] = []
        self._batch: asyncio.Future[None] | None = None
        self._preparing: dict[Callable[[], None], None] = {}
        self._is_urgent = False
        self._rested_at = 0.0
        # Of the waiting jobs that serve several callers: their items, and the callers.
        self._together: dict[Callable[..., object], tuple[list[Any], list[Callback]]] = {}
        self._jobs_begun = 0
        self.monitor = DatabaseMonitor(self.run)

    def submit(self, job: Job, then: Callback) -> None:
        """Calls `then` once the job is committed. A job may be rolled back and run again."""
        self._waiting.append((job, then))
        if not self._batch:
            self._start_batch(())

    def submit_together(
        self, job: Callable[[list[T]], list[Outcome]], item: T, then: Callback
    ) -> None:
        """For `before_batch`'s callers. `job` runs once, and gives an outcome for each item."""
        if job not in self._together:
            items, callbacks = self._together[job] = [], []
            self.submit(partial(job, items), partial(report_each, callbacks))
        items, callbacks = self._together[job]
        items.append(item)
        callbacks.append(then)

    def before_batch(self, prepare: Callable[[], None], *, is_urgent: bool) -> None:
        """Calls `prepare` outside any hook, at the last moment to submit to the next batch."""
        is_first = not self._preparing
        self._preparing[prepare] = None
        self._is_urgent |= is_urgent
        if not self._batch and (is_first or is_urgent):
            asyncio.get_running_loop().call_soon(self._start_when_due, context=Context())

    def run(
        self, job: Callable[[], T], then: Callable[[T], None] | None = None
    ) -> asyncio.Future[T]:
        """`then` gets the result in turn with later commits, which an `await` would not."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def resolve(result: T, error: Exception | None) -> None:
            if future.cancelled():
                return
            if error:
                future.set_exception(error)
            else:
                future.set_result(result)
                if then:
                    then(result)

        self.submit(job, resolve)
        return future

    def run_in_background(self, job: Job) -> None:
        """For writes that nobody waits on. A failure is logged."""
        self.submit(job, log_failure)

    async def finish(self) -> None:
        while self._batch:
            await asyncio.shield(self._batch)

    def _start_when_due(self) -> None:
        if self._batch or not (self._waiting or self._preparing):
            return
        rest = self._rested_at - monotonic()
        if self._waiting or self._is_urgent or rest < TIMER_RESOLUTION:
            preparing, self._preparing, self._is_urgent = self._preparing, {}, False
            self._start_batch(preparing)
        else:
            asyncio.get_running_loop().call_later(rest, self._start_when_due, context=Context())

    def _start_batch(self, preparing: Iterable[Callable[[], None]]) -> None:
        loop = asyncio.get_running_loop()
        self._batch = done = loop.create_future()
        for prepare in preparing:
            prepare()
        batch, self._waiting, self._together = self._waiting, [], {}
        self._watch_progress(None, 0)

        def work() -> None:
            started = thread_time()
            try:
                outcomes = commit([partial(self._begin, job) for job, _ in batch])
            except Exception as error:  # Unreported, it would hold up every later write.
                outcomes = [(None, error)] * len(batch)
            loop.call_soon_threadsafe(report, outcomes, thread_time() - started, context=Context())

        def report(outcomes: list[Outcome], seconds: float) -> None:
            started = thread_time()
            self._next_check.cancel()
            # First, so that pages hear of the cause before their rooms close them.
            if problem := next(filter(None, (problem_of(e) for _, e in outcomes if e)), None):
                self.monitor.report(problem)
            report_each([then for _, then in batch], outcomes, None)
            seconds += thread_time() - started
            self._rested_at = monotonic() + min(REST_FACTOR * seconds, MAX_REST_SECONDS)
            done.set_result(None)
            self._batch = None
            self._start_when_due()

        self._thread.submit(work)

    def _begin(self, job: Job) -> Any:
        self._jobs_begun += 1
        return job()

    def _watch_progress(self, jobs_begun: int | None, checks: int) -> None:
        checks = checks + 1 if jobs_begun == self._jobs_begun else 0
        if checks == STALL_CHECKS:
            self.monitor.report(Problem.LOCKED)
        self._next_check = asyncio.get_running_loop().call_later(
            CHECK_SECONDS, self._watch_progress, self._jobs_begun, checks, context=Context()
        )


def report_each(
    callbacks: list[Callback], outcomes: list[Outcome] | None, error: Exception | None
) -> None:
    for then, outcome in zip(callbacks, outcomes or [(None, error)] * len(callbacks), strict=True):
        try:
            then(*outcome)
        except Exception:
            logger.exception("What follows a commit failed")


def log_failure(result: object, error: Exception | None) -> None:
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database failed a write: %s", error)
    elif error:
        logger.error("A write failed", exc_info=error)


def commit(jobs: list[Job], tries: int = DEADLOCK_TRIES) -> list[Outcome]:
    try:
        with transaction.atomic():
            return [(job(), None) for job in jobs]
    except (OperationalError, InterfaceError) as error:
        # Workers that reach for the same rooms can lock their rows in opposite orders.
        if getattr(error.__cause__, "sqlstate", None) != DEADLOCK or tries == 1:
            connection.close()
            return [(None, error)] * len(jobs)
    except Exception as error:
        if len(jobs) == 1:
            return [(None, error)]
    finally:
        release_connection()  # The pool checks it before the next commit.
    # One room's bad write must not undo the others', and alone a job locks fewer rows.
    return [commit([job], max(1, tries - 1))[0] for job in jobs]
