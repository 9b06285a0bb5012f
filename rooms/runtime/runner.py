"""Runs one room: builds its parts, guards its hooks, and puts it to sleep."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError

from rooms.cluster.leases import LeaseTerm
from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.games import get_game
from rooms.messages import Params
from rooms.models import Seat
from rooms.runtime import queries
from rooms.runtime.chat import Chat
from rooms.runtime.config import RoomConfig
from rooms.runtime.context import RoomContext
from rooms.runtime.dispatch import Dispatcher
from rooms.runtime.group import Group
from rooms.runtime.inbox import Inbox
from rooms.runtime.members import Connection
from rooms.runtime.moderator import RoomModerator
from rooms.runtime.output import Output
from rooms.runtime.room import Room
from rooms.runtime.room_call import RoomCall
from rooms.runtime.roster import Roster
from rooms.runtime.scheduler import Scheduler
from rooms.runtime.seating import Seating
from rooms.runtime.store import RoomStore
from rooms.runtime.timers import Timer, Timers
from rooms.runtime.writer import Writer
from rooms.tasks import spawn
from rooms.transport.close_codes import CloseCode, DisconnectReason

T = TypeVar("T")

logger = logging.getLogger(__name__)

# An empty room stays loaded this long, since whoever made or left it may be right back.
IDLE_SECONDS = 3


class RoomRunner:
    def __init__(
        self,
        config: RoomConfig,
        term: LeaseTerm,
        writer: Writer,
        scheduler: Scheduler,
        on_change: Callable[["RoomRunner"], None],
    ) -> None:
        self._clock = scheduler.clock
        output, timers = Output(), Timers(self._clock, self._guard_and_charge)
        store = RoomStore(
            config, writer, output, self._dump, self._fail, self._charge_commit, self._clock
        )
        self.context = context = RoomContext(
            config, output, timers, store, self._occupancy_changed, self.stop, self._set_locked
        )
        self._roster = Roster(context)
        self._group = Group(context)
        chat = Chat(context, self._roster)
        self.seating = Seating(context, self._roster, chat)
        self.joining = self.seating.joining
        self.moderator = RoomModerator(context, self.seating, chat)
        room_class = get_game(config.kind).room_for(config.options)
        self.room: Room[Any] = room_class(context, self.seating, chat)
        context.hooks = self.room
        # Once the room has stopped: its last writes.
        self.stopping: asyncio.Task[None] | None = None
        self._inbox = Inbox(context, self.seating, Dispatcher(context, chat), scheduler, self.guard)
        self._term = term
        self._on_change = on_change
        self._idle_timer: Timer | None = None
        self._visited = False
        self._unsaved_locks = 0

    def start(self, seats: list[Seat]) -> None:
        """`seats` were held when the room stopped. What befell them since takes effect now."""
        for seat in seats:
            self.seating.restore(seat)
        self._occupancy_changed()
        self.guard(self.room.on_start)
        self.guard(self.moderator.sync, seats)
        self.guard(self.moderator.enforce)

    def guard(self, hook: Callable[..., T], *args: Any) -> T | None:
        if not self._term.holds():
            self.abandon()
        if self.stopping:
            return None
        try:
            return hook(*args)
        except Exception as error:
            self._fail(error)
            return None

    def _guard_and_charge(self, hook: Callable[..., T], *args: Any) -> T | None:
        return self._charged(self.guard, hook, *args)

    def _charged(self, work: Callable[..., T], *args: Any) -> T:
        """For work that cannot wait in the inbox, but counts against the room's share."""
        started = self._clock.perf_counter()
        try:
            return work(*args)
        finally:
            self._inbox.charge_unavoidable(self._clock.perf_counter() - started)

    def _dump(self) -> str:
        started = self._clock.perf_counter()
        state = self.room.dump()
        self._inbox.charge(self._clock.perf_counter() - started)
        return state

    def _charge_commit(self, seconds: float) -> None:
        self._inbox.charge(seconds)

    def _fail(self, error: Exception) -> None:
        """Only a fault of our own earns a traceback."""
        room_id = self.context.config.id
        if isinstance(error, OperationalError | InterfaceError):
            logger.warning("The database failed room %d, which reloads: %s", room_id, error)
        elif not isinstance(error, queries.RoomLostError):
            logger.error("Room %d failed, and will reload", room_id, exc_info=error)
        self.abandon()

    # Input

    def attach(self, connection: Connection) -> CloseCode | None:
        self._visited = True
        refusal = self._guard_and_charge(self.seating.attach, connection)
        if connection in self.context.connections:
            self.guard(self.moderator.send_notices, connection)
        if self.stopping:
            raise RefusalError("unavailable")
        return refusal

    def deliver(self, connection: Connection, data: bytes, age: float = 0.0) -> None:
        self.guard(self._inbox.deliver, connection, data, age)

    def detach(self, connection: Connection, reason: DisconnectReason) -> None:
        self.guard(self._inbox.detach, connection, reason)

    async def call(self, call: RoomCall) -> bytes:
        """Answers, or refuses, only once all that the answer could reveal is stored."""
        try:
            answer = self._charged(call.run, getattr(self, call.target))
        except RefusalError:
            await self.context.store.committed()
            raise
        except Exception as error:
            self._fail(error)
            raise RefusalError("unavailable") from None
        await self.context.store.committed()
        if not self._term.holds():
            raise RefusalError("unavailable")
        return answer

    def reconfigure(self, config: RoomConfig | None, why: Params) -> None:
        """Takes the room's row as it was just read, or None if the room has ended."""
        context = self.context
        if config is None:
            self.stop(CloseCode.ROOM_ENDED, why)
        elif config.fence != context.config.fence:
            self.abandon()
        else:
            locked = context.config.locked if self._unsaved_locks else config.locked
            self.guard(self._configure, replace(config, locked=locked))
        if why:
            self.guard(context.notify, context.connections, Notice("room_changed", why))

    def _configure(self, config: RoomConfig) -> None:
        if config != self.context.config:
            self.context.config = config
            self._roster.send_details()
            self.room.on_reconfigure()

    def _set_locked(self, locked: bool) -> None:
        def saved() -> None:
            self._unsaved_locks -= 1

        self._unsaved_locks += 1
        self.context.store.save(partial(queries.write_lock, self.context.config.id, locked))
        self.context.output.when_saved(saved)
        self._configure(replace(self.context.config, locked=locked))

    # Stopping

    def _occupancy_changed(self) -> None:
        self._on_change(self)
        self._group.check()
        if not self._idle_timer and not self.stopping:
            self._idle_timer = self.context.timers.after(IDLE_SECONDS, self._sleep_if_empty)

    def _sleep_if_empty(self) -> None:
        self._idle_timer = None
        if self.seating.is_empty:
            self.stop(CloseCode.COME_BACK, {})

    def stop(self, code: CloseCode, params: Params) -> None:
        """Stops in good order: what was applied is saved and announced, then sockets close."""
        if code is CloseCode.ROOM_ENDED:
            self.guard(self.room.on_end)
        self.guard(self.room.on_dispose)
        self._close(code, params)

    def abandon(self) -> None:
        """Stops without saving or announcing anything more."""
        self.context.store.discard()
        behind = self.context.output.drop()
        self._close(CloseCode.COME_BACK, {})
        for connection in behind:
            connection.close(CloseCode.COME_BACK, {})

    def _close(self, code: CloseCode, params: Params) -> None:
        if self.stopping:
            return
        self.stopping = spawn(self._release())
        self.context.timers.stop()
        for connection in list(self.context.connections):
            self.context.output.close(connection, code, params)
        self._on_change(self)

    async def _release(self) -> None:
        config, store = self.context.config, self.context.store
        with suppress(RefusalError):
            await store.committed()
        try:
            await store.writer.run(partial(queries.release, config, visited=self._visited))
        except (OperationalError, InterfaceError) as error:
            logger.warning("Room %d could not be marked as asleep: %s", config.id, error)

    def dispose(self) -> None:
        """The room's parts refer back to it, so they would wait for a full garbage collection."""
        vars(self.room).clear()
        self.context.connections.clear()
