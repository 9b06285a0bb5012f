"""The rooms that this worker runs. Each is loaded on first use."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from django.db import Error

from rooms import refusals
from rooms.models import Server
from rooms.runtime import records
from rooms.runtime.bus import PlayerGone, PlayerRenamed, PlayerTold, RoomsChanged, TokensEnded, bus
from rooms.runtime.census import Census
from rooms.runtime.closing import Close
from rooms.runtime.keeper import Keeper
from rooms.runtime.lease import Tenure, Term, worker_of
from rooms.runtime.members import Connection, Parting
from rooms.runtime.tasks import spawn
from rooms.runtime.writer import Writer

T = TypeVar("T")

logger = logging.getLogger(__name__)


class ElsewhereError(Exception):
    """Nothing was done, as the room is not this worker's. `worker` is its owner, if known."""

    def __init__(self, worker: str = "") -> None:
        super().__init__(worker)
        self.worker = worker


@dataclass(slots=True)
class Link:
    """All that a consumer holds of its room, wherever that runs."""

    # Takes a message, and its age in seconds if it has one.
    deliver: Callable[..., None]
    detach: Callable[[Parting], None]
    refusal: Close | None


class OwnRooms:
    def __init__(self, worker_id: str, tenure: Tenure, writer: Writer) -> None:
        self._worker_id = worker_id
        self._tenure = tenure
        self._writer = writer
        self._census = Census(writer)
        self._keepers: dict[int, Keeper] = {}
        self._loading: dict[int, asyncio.Task[Exception | None]] = {}
        self._stopping = False
        bus.listen(RoomsChanged, lambda news: spawn(self._reread(news.ids, news.why)))
        bus.listen(PlayerRenamed, self._rename_player)
        bus.listen(PlayerTold, self._tell_player)
        bus.listen(PlayerGone, self._drop_player)
        bus.listen(TokensEnded, self._send_back)

    def __len__(self) -> int:
        return len(self._keepers)

    async def attach(self, server_id: int, connection: Connection) -> Link:
        keeper = await self._keeper(server_id)
        refusal = keeper.attach(connection)
        deliver, detach = partial(keeper.deliver, connection), partial(keeper.detach, connection)
        return Link(deliver, detach, refusal)

    async def ask(self, server_id: int, question: Callable[[Any], T]) -> T:
        return await (await self._keeper(server_id)).ask(question)

    async def ask_running(
        self, server_ids: list[int], question: Callable[[Any], T]
    ) -> dict[int, T]:
        answers = {}

        async def ask_one(server_id: int) -> None:
            if (keeper := self._keepers.get(server_id)) and not keeper.leaving:
                answers[server_id] = await keeper.ask(question)

        # Together, or each busy room would add the wait for a commit of its own.
        await asyncio.gather(*map(ask_one, server_ids))
        return answers

    async def refresh(self, server_id: int) -> None:
        await self._keeper(server_id)
        await self._reread([server_id])

    async def reconcile(self) -> None:
        """Makes up for news that was lost, and for workers that died."""
        running = {*self._keepers, *self._loading}
        await self._writer.run(partial(records.release_deserted, self._worker_id, running))
        await self._reread(list(running))

    async def stop(self) -> None:
        self._stopping = True
        for keeper in list(self._keepers.values()):
            keeper.stop(Close.COME_BACK)
        await asyncio.gather(*self._loading.values())
        await asyncio.gather(*(each.leaving for each in self._keepers.values() if each.leaving))

    def abandon_all(self) -> None:
        for keeper in list(self._keepers.values()):
            keeper.abandon()

    async def _reread(self, server_ids: list[int], why: str = "") -> None:
        """A row that has ended or gone closes its room."""
        await asyncio.gather(*(self._loading[key] for key in server_ids if key in self._loading))
        keepers = {key: self._keepers[key] for key in server_ids if key in self._keepers}
        if not keepers:
            return
        try:
            fresh = await self._writer.run(partial(records.read, list(keepers)))
        except Error as error:
            logger.warning("Rooms could not be read again: %s", error)
            return
        for server_id, keeper in keepers.items():
            keeper.reconfigure(fresh.get(server_id), why)

    def enforce_policy(self) -> None:
        for keeper in list(self._keepers.values()):
            keeper.guard(keeper.warden.enforce)

    def _drop_player(self, news: PlayerGone) -> None:
        for keeper in list(self._keepers.values()):
            keeper.guard(keeper.seating.drop_player, news.id, news.heir_id, news.why)

    def _send_back(self, news: TokensEnded) -> None:
        for keeper in list(self._keepers.values()):
            keeper.guard(keeper.seating.send_back, news.player_id)

    def _tell_player(self, news: PlayerTold) -> None:
        for keeper in list(self._keepers.values()):
            if connections := [each.connection for each in keeper.seating.seats_of(news.id)]:
                keeper.guard(keeper.warden.tell, connections, news.code, news.message)

    def _rename_player(self, news: PlayerRenamed) -> None:
        for keeper in list(self._keepers.values()):
            keeper.guard(
                keeper.seating.rename_player, news.id, news.name, news.why, news.seat_names
            )

    async def _keeper(self, server_id: int) -> Keeper:
        while not self._stopping and (term := self._tenure.current()):
            keeper = self._keepers.get(server_id)
            if keeper and not keeper.leaving:
                return keeper
            if server_id not in self._loading:
                self._loading[server_id] = spawn(self._load(server_id, term))
            if error := await asyncio.shield(self._loading[server_id]):
                raise error
        raise ElsewhereError

    async def _load(self, server_id: int, term: Term) -> Exception | None:
        try:
            if (former := self._keepers.get(server_id)) and former.leaving:
                await former.leaving
            server = await self._writer.run(partial(records.claim, server_id, term.id))
            if server is None:
                return refusals.not_found()
            if server.lease != term.id:
                return ElsewhereError(worker_of(server.lease))
            return await self._wake(server, term)
        except Error as error:
            logger.warning("Room %d could not be loaded: %s", server_id, error)
            return refusals.unavailable()
        finally:
            del self._loading[server_id]

    async def _wake(self, server: Server, term: Term) -> Exception | None:
        record, loop = records.Record.of(server), asyncio.get_running_loop()
        keeper = Keeper(record, term, self._writer, loop, self._room_changed)
        try:
            if server.state_version != keeper.room.state_version:
                raise ValueError(f"This release cannot read state version {server.state_version}")
            await asyncio.to_thread(keeper.room.load, server.state)
        except Exception:
            logger.exception("Room %d could not be loaded", server.pk)
            keeper.abandon()
        else:
            keeper.start()
        self._keepers[server.pk] = keeper
        if keeper.leaving:
            return refusals.unavailable()
        if self._stopping:
            keeper.stop(Close.COME_BACK)
        return None

    def _room_changed(self, keeper: Keeper) -> None:
        self._census.note(keeper)
        if keeper.leaving:
            keeper.leaving.add_done_callback(lambda _: self._forget(keeper))

    def _forget(self, keeper: Keeper) -> None:
        keeper.room.forget_all()
        if self._keepers.get(keeper.record.id) is keeper:
            del self._keepers[keeper.record.id]
