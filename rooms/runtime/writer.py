"""One thread that commits whatever is waiting, in the order it was asked."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError, connection, transaction

from rooms.runtime.tasks import spawn

T = TypeVar("T")
logger = logging.getLogger(__name__)

DEADLOCK = "40P01"  # PostgreSQL has rolled the transaction back, so it can be repeated.
DEADLOCK_TRIES = 3

Job = Callable[[], Any]
Outcome = tuple[Any, Exception | None]


class Writer:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "writer")
        self._waiting: list[tuple[Job, asyncio.Future[Any]]] = []
        self._task: asyncio.Task[None] | None = None

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Resolves once the job is committed. A job may be rolled back and run again."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        self._task = self._task or spawn(self._work())
        return future

    def run_behind(self, job: Job) -> None:
        """For writes that nobody waits on. A failure is logged."""
        committed = self.run(job)

        async def watch() -> None:
            try:
                await committed
            except (OperationalError, InterfaceError) as error:
                logger.warning("The database failed a write: %s", error)

        spawn(watch())

    async def finish(self) -> None:
        while self._task:
            await asyncio.shield(self._task)

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch, self._waiting = self._waiting, []
            outcomes = await loop.run_in_executor(self._thread, commit, [job for job, _ in batch])
            for (_, future), (result, error) in zip(batch, outcomes, strict=True):
                if future.cancelled():
                    continue
                if error:
                    future.set_exception(error)
                else:
                    future.set_result(result)
        self._task = None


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
        if connection.vendor != "sqlite":
            connection.close()  # Back to the pool, which checks it before the next commit.
    # One room's bad write must not undo the others', and alone a job locks fewer rows.
    return [commit([job], max(1, tries - 1))[0] for job in jobs]
