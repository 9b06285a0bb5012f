"""Keeps one running room: guards its hooks, saves it, and puts it to sleep."""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context
from functools import partial
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError

from rooms import refusals
from rooms.games import get_game
from rooms.runtime import records
from rooms.runtime.closing import Close
from rooms.runtime.inbox import Inbox
from rooms.runtime.lease import Term
from rooms.runtime.members import Connection, Parting
from rooms.runtime.output import Output
from rooms.runtime.records import Record
from rooms.runtime.seating import Seating
from rooms.runtime.tasks import spawn
from rooms.runtime.timers import Clock, Timer, Timers
from rooms.runtime.warden import Warden
from rooms.runtime.wire import flusher
from rooms.runtime.writer import Job, Writer

T = TypeVar("T")

logger = logging.getLogger(__name__)

# An empty room stays loaded this long, since whoever made or left it may be right back.
LINGER_SECONDS = 3


class Keeper:
    def __init__(
        self,
        record: Record,
        term: Term,
        writer: Writer,
        clock: Clock,
        on_change: Callable[["Keeper"], None],
    ) -> None:
        self.record = record
        self.writer = writer
        self.output = Output()
        self.timers = Timers(clock, self.guard)
        self.room = get_game(record.kind).room_for(record.options)(self)
        self.seating = Seating(self, self.room)
        self.warden = Warden(self, self.room)
        # Once the room has stopped: its last writes.
        self.leaving: asyncio.Task[None] | None = None
        self._inbox = Inbox(self)
        self._term = term
        self._on_change = on_change
        self._saving: asyncio.Future[None] | None = None
        self._also: list[Job] = []
        self._replies: set[asyncio.Future[None]] = set()
        self._linger: Timer | None = None
        self._visited = False

    def start(self) -> None:
        self.attendance_changed()
        self.guard(self.room.on_start)
        self.guard(self.warden.enforce)

    def guard(self, hook: Callable[..., T], *args: Any) -> T | None:
        if not self._term.holds():
            self.abandon()
        if self.leaving:
            return None
        try:
            return hook(*args)
        except Exception:
            logger.exception("Room %d failed, and will reload", self.record.id)
            self.abandon()
            return None

    # Input

    def attach(self, connection: Connection) -> Close | None:
        self._visited = True
        refusal = self.guard(self.seating.attach, connection)
        if self.leaving:
            raise refusals.unavailable()
        return refusal

    def deliver(self, connection: Connection, message: Any, age: float = 0.0) -> None:
        self.guard(self._inbox.deliver, connection, message, age)

    def detach(self, connection: Connection, parting: Parting) -> None:
        self.guard(self._inbox.detach, connection, parting)

    async def ask(self, question: Callable[[Any], T]) -> T:
        """Answers, or refuses, only once all that the answer could reveal is stored."""
        try:
            answer = question(self.room)
        except refusals.RefusalError:
            await self._saved()
            raise
        except Exception:
            logger.exception("Room %d failed, and will reload", self.record.id)
            self.abandon()
            raise refusals.unavailable() from None
        await self._saved()
        if not self._term.holds():
            raise refusals.unavailable()
        return answer

    def reconfigure(self, record: Record | None, why: str) -> None:
        if record is None:
            self.stop(Close.ROOM_ENDED, why)
        elif record.fence != self.record.fence:
            self.abandon()
        elif record != self.record:
            self.record = record
            self.guard(self.seating.announce_details)
        if why:
            self.guard(self.warden.tell, list(self.room.connections), "room_changed", why)

    def attendance_changed(self) -> None:
        self._on_change(self)
        if not self._linger and not self.leaving:
            self._linger = self.timers.after(LINGER_SECONDS, self._sleep_if_empty)

    def _sleep_if_empty(self) -> None:
        self._linger = None
        if self.seating.is_empty:
            self.stop(Close.COME_BACK)

    async def query(self, job: Callable[[], T], then: Callable[[T], None]) -> None:
        try:
            self.guard(then, await self.writer.run(job))
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        """After database work. Only a fault of our own earns a traceback."""
        if isinstance(error, OperationalError | InterfaceError):
            logger.warning("The database failed room %d, which reloads: %s", self.record.id, error)
        elif not isinstance(error, records.RoomLostError):
            logger.error("Room %d failed, and will reload", self.record.id, exc_info=error)
        self.abandon()

    # Saving

    def save(self, also: Job | None) -> None:
        self.output.revision += 1
        if also:
            self._also.append(also)
        if not self._saving:
            loop = asyncio.get_running_loop()
            self._saving = loop.create_future()
            loop.call_soon(self._commit, context=Context())  # After the hook, which may go on.

    async def _saved(self) -> None:
        if not self.output.unsaved:
            return
        reply: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._replies.add(reply)
        self.output.when_saved(partial(self._resolve, reply))
        await asyncio.shield(reply)

    def _resolve(self, reply: asyncio.Future[None]) -> None:
        self._replies.remove(reply)
        reply.set_result(None)

    def _commit(self) -> None:
        """Each one stores all that changed during the one before, so a burst costs few."""
        if not self.output.unsaved:
            assert self._saving
            self._saving.set_result(None)
            self._saving = None
            return
        then = partial(self._committed, self.output.revision)
        also, self._also = self._also, []
        try:
            self.writer.submit(partial(self._write, self.room.dump(), also), then)
        except Exception as error:
            then(None, error)

    def _committed(self, revision: int, _result: None, failure: Exception | None) -> None:
        if failure:
            self._fail(failure)
        else:
            try:
                self.output.release(revision)
            except Exception as error:
                self._fail(error)
        self._commit()
        flusher.hurry()

    def _write(self, state: str, also: list[Job]) -> None:
        records.write_state(self.record, state)
        for job in also:
            job()

    # Stopping

    def stop(self, code: Close, message: str = "") -> None:
        """Stops in good order: what was applied is saved and announced, then sockets close."""
        self.guard(self.room.on_dispose)
        self._leave(code, message)

    def abandon(self) -> None:
        """Stops without saving or announcing anything more."""
        behind = self.output.drop()
        self._leave(Close.COME_BACK, "")
        for connection in behind:
            connection.shut(Close.COME_BACK, "")
        while self._replies:
            self._replies.pop().set_exception(refusals.unavailable())

    def _leave(self, code: Close, message: str) -> None:
        if self.leaving:
            return
        self.leaving = spawn(self._release())
        self.timers.cancel_all()
        for connection in list(self.room.connections):
            self.output.close(connection, code, message)
        self._on_change(self)

    async def _release(self) -> None:
        if self._saving:
            await asyncio.shield(self._saving)
        try:
            await self.writer.run(partial(records.release, self.record, visited=self._visited))
        except (OperationalError, InterfaceError) as error:
            logger.warning("Room %d could not be marked as asleep: %s", self.record.id, error)
