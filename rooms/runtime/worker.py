"""This process's rooms: each is loaded on first use, and has this one owner."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from django.conf import settings
from django.db import DatabaseError

from rooms import lifecycle, refusals
from rooms.models import Server
from rooms.runtime import records
from rooms.runtime.bus import PlayerRenamed, RoomsChanged, bus
from rooms.runtime.census import Census
from rooms.runtime.closing import Close
from rooms.runtime.keeper import Keeper
from rooms.runtime.members import Connection, Parting
from rooms.runtime.sockets import OpenSockets
from rooms.runtime.tasks import spawn
from rooms.runtime.writer import Writer

T = TypeVar("T")

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Link:
    """All that a consumer holds of its room."""

    deliver: Callable[[Any], None]
    detach: Callable[[Parting], None]
    refusal: Close | None


class Worker:
    def __init__(self) -> None:
        self.stopping = False
        self.sockets = OpenSockets()
        self.writer = Writer()
        self._census = Census(self.writer)
        self._keepers: dict[int, Keeper] = {}
        self._loading: dict[int, asyncio.Task[refusals.RefusalError | None]] = {}
        self._starting: asyncio.Task[None] | None = None
        self._chores: list[asyncio.Task[None]] = []
        bus.listen(RoomsChanged, lambda news: spawn(self.refresh(news.ids)))
        bus.listen(PlayerRenamed, self._rename_player)

    async def start(self) -> None:
        """Daphne has no lifespan events, so every request calls this and the first one counts."""
        if not self._chores:
            self._starting = self._starting or spawn(self._start())
            await asyncio.shield(self._starting)

    async def _start(self) -> None:
        try:
            await self.writer.run(records.release_leftovers)
            self._chores = [await bus.start(), spawn(self._sweep())]
        finally:
            self._starting = None

    async def stop(self) -> None:
        self.stopping = True
        for keeper in list(self._keepers.values()):
            keeper.stop(Close.COME_BACK)
        await asyncio.gather(*self._loading.values())
        await asyncio.gather(*(k.leaving for k in self._keepers.values() if k.leaving))
        await self.sockets.send_all_away()
        await self.writer.finish()
        bus.stop()
        for chore in self._chores:
            chore.cancel()

    async def attach(self, server_id: int, connection: Connection) -> Link:
        keeper = await self._keeper(server_id)
        refusal = keeper.attach(connection)
        return Link(
            partial(keeper.deliver, connection), partial(keeper.detach, connection), refusal
        )

    async def ask(self, server_id: int, method: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        keeper = await self._keeper(server_id)
        return await keeper.ask(method, *args, **kwargs)

    async def ask_running(self, server_ids: list[int], method: Callable[..., T]) -> dict[int, T]:
        answers = {}
        for server_id in server_ids:
            if (keeper := self._keepers.get(server_id)) and not keeper.leaving:
                answers[server_id] = await keeper.ask(method)
        return answers

    async def refresh(self, server_ids: list[int]) -> None:
        """Running rooms read their rows again. A row that has ended or gone closes its room."""
        await asyncio.gather(*(self._loading[key] for key in server_ids if key in self._loading))
        keepers = {key: self._keepers[key] for key in server_ids if key in self._keepers}
        if keepers:
            fresh = await self.writer.run(partial(records.read, list(keepers)))
            for server_id, keeper in keepers.items():
                keeper.reconfigure(fresh.get(server_id))

    def _rename_player(self, news: PlayerRenamed) -> None:
        for keeper in list(self._keepers.values()):
            keeper.guard(keeper.seating.rename_player, news.id, news.name)

    async def _keeper(self, server_id: int) -> Keeper:
        while not self.stopping:
            keeper = self._keepers.get(server_id)
            if keeper and not keeper.leaving:
                return keeper
            if server_id not in self._loading:
                self._loading[server_id] = spawn(self._load(server_id))
            if refusal := await asyncio.shield(self._loading[server_id]):
                raise refusal
        raise refusals.unavailable()

    async def _load(self, server_id: int) -> refusals.RefusalError | None:
        try:
            if (former := self._keepers.get(server_id)) and former.leaving:
                await former.leaving
            server = await self.writer.run(partial(records.claim, server_id))
            return await self._wake(server) if server else refusals.not_found()
        except DatabaseError as error:
            logger.warning("Room %d could not be loaded: %s", server_id, error)
            return refusals.unavailable()
        finally:
            del self._loading[server_id]

    async def _wake(self, server: Server) -> refusals.RefusalError | None:
        loop = asyncio.get_running_loop()
        keeper = Keeper(records.Record.of(server), self.writer, loop, self._room_changed)
        try:
            if server.state_version != keeper.room.state_version:
                raise ValueError(f"This release cannot read state version {server.state_version}")
            await asyncio.to_thread(keeper.room.load, server.state)
        except Exception:
            logger.exception("Room %d could not be loaded", server.pk)
            keeper.abandon()
        else:
            keeper.start()
        if self.stopping:
            keeper.stop(Close.COME_BACK)
        self._keepers[server.pk] = keeper
        return refusals.unavailable() if keeper.leaving else None

    def _room_changed(self, keeper: Keeper) -> None:
        self._census.note(keeper)
        if keeper.leaving:
            keeper.leaving.add_done_callback(lambda _: self._forget(keeper))

    def _forget(self, keeper: Keeper) -> None:
        if self._keepers.get(keeper.record.id) is keeper:
            del self._keepers[keeper.record.id]

    async def _sweep(self) -> None:
        while True:
            try:
                await self.writer.run(lifecycle.sweep)
                await bus.renew()
            except Exception:
                logger.exception("The sweep failed")
            await asyncio.sleep(settings.SWEEP_SECONDS)


worker = Worker()
