"""The rooms that this worker runs. Each is loaded on first use."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import Error

from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged, RoomsChanged
from rooms.cluster.leases import LeaseManager, LeaseTerm, NotOwnerError, worker_of
from rooms.database_status import database_status
from rooms.exceptions import RefusalError
from rooms.messages import Params
from rooms.models import Seat, Server
from rooms.runtime import queries
from rooms.runtime.applied_requests import AppliedRequests
from rooms.runtime.config import RoomConfig
from rooms.runtime.member_counts import MemberCounts
from rooms.runtime.members import Connection
from rooms.runtime.room_call import RoomCall
from rooms.runtime.runner import RoomRunner
from rooms.runtime.scheduler import Scheduler
from rooms.runtime.writer import Writer
from rooms.tasks import spawn
from rooms.transport.clock import clock
from rooms.transport.close_codes import CloseCode, DisconnectReason

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Link:
    """All that a consumer holds of its room, wherever that runs."""

    # Takes a text frame, and its age in seconds if it has waited.
    deliver: Callable[..., None]
    detach: Callable[[DisconnectReason], None]
    set_round_trips: Callable[[float, float], None]
    refusal: CloseCode | None


class RoomRegistry:
    def __init__(self, worker_id: str, leases: LeaseManager, writer: Writer) -> None:
        self._worker_id = worker_id
        self._leases = leases
        self._writer = writer
        self._counts = MemberCounts(writer)
        self._scheduler = Scheduler(clock)
        self._runners: dict[int, RoomRunner] = {}
        self._loading: dict[int, asyncio.Task[Exception | None]] = {}
        self._stopping = False
        bus.listen(RoomsChanged, lambda event: spawn(self._reread(event.ids, event.why)))
        bus.listen(MemberChanged, lambda event: spawn(self._apply(event)))

    def __len__(self) -> int:
        return len(self._runners)

    async def attach(self, server_id: int, connection: Connection) -> Link:
        runner = await self._runner(server_id)
        refusal = runner.attach(connection)
        deliver, detach = partial(runner.deliver, connection), partial(runner.detach, connection)
        return Link(deliver, detach, connection.set_round_trips, refusal)

    async def call(self, server_id: int, call: RoomCall | None) -> bytes:
        """Without a call, the room reads its row again."""
        runner = await self._runner(server_id)
        if call:
            return await runner.call(call)
        await self._reread([server_id], {})
        return b""

    async def call_running(self, server_ids: list[int], call: RoomCall) -> dict[int, bytes]:
        answers = {}

        async def call_one(server_id: int) -> None:
            if (runner := self._runners.get(server_id)) and not runner.stopping:
                answers[server_id] = await runner.call(call)

        # Together, or each busy room would add the wait for a commit of its own.
        await asyncio.gather(*map(call_one, server_ids))
        return answers

    async def reconcile(self) -> None:
        """Makes up for events that were lost, and for workers that died."""
        running = {*self._runners, *self._loading}
        await self._writer.run(partial(queries.release_orphans, self._worker_id, running))
        await self._reread(list(running), {})
        await self._apply(None)

    def enforce_policy(self) -> None:
        for runner in list(self._runners.values()):
            runner.guard(runner.moderator.enforce)

    def report_stall(self) -> None:
        for runner in list(self._runners.values()):
            runner.guard(runner.room.on_stall)

    async def stop(self) -> None:
        self._stopping = True
        for runner in list(self._runners.values()):
            runner.stop(CloseCode.COME_BACK, {})
        await asyncio.gather(*self._loading.values())
        await asyncio.gather(*(each.stopping for each in self._runners.values() if each.stopping))

    def abandon_all(self) -> None:
        for runner in list(self._runners.values()):
            runner.abandon()

    async def _reread(self, server_ids: list[int], why: Params) -> None:
        """A row that has ended or gone closes its room."""
        await asyncio.gather(*(self._loading[key] for key in server_ids if key in self._loading))
        runners = {key: self._runners[key] for key in server_ids if key in self._runners}

        def reconfigure(configs: dict[int, RoomConfig]) -> None:
            for server_id, runner in runners.items():
                runner.reconfigure(configs.get(server_id), why)

        if runners:
            await self._read(partial(queries.read_configs, list(runners)), reconfigure)

    async def _apply(self, change: MemberChanged | None) -> None:
        await asyncio.gather(*self._loading.values())
        runners = dict(self._runners)

        def apply(seats: dict[int, list[Seat]]) -> None:
            for server_id, runner in runners.items():
                if change:
                    runner.guard(runner.moderator.apply, change, seats.get(server_id, []))
                elif server_id in seats:
                    runner.guard(runner.moderator.sync, seats[server_id])

        if runners:
            await self._read(partial(queries.take_changed_seats, list(runners)), apply)

    async def _read(self, job: Callable[[], Any], then: Callable[[Any], None]) -> None:
        try:
            await self._writer.run(job, then)
        except Error as error:
            logger.warning("Rooms could not be read again: %s", error)

    async def _runner(self, server_id: int) -> RoomRunner:
        while not self._stopping and (term := self._leases.current()):
            runner = self._runners.get(server_id)
            if runner and not runner.stopping:
                return runner
            if server_id not in self._loading:
                self._loading[server_id] = spawn(self._load(server_id, term))
            if error := await asyncio.shield(self._loading[server_id]):
                raise error
        raise NotOwnerError

    async def _load(self, server_id: int, term: LeaseTerm) -> Exception | None:
        try:
            if (former := self._runners.get(server_id)) and former.stopping:
                await former.stopping
            server, seats = await self._writer.run(partial(queries.claim_room, server_id, term.id))
            if server is None:
                return RefusalError("not_found")
            if server.lease != term.id:
                return NotOwnerError(worker_of(server.lease))
            return await self._wake(server, seats, term)
        except Error as error:
            logger.warning("Room %d could not be loaded: %s", server_id, error)
            return database_status.refusal(error)
        finally:
            del self._loading[server_id]

    async def _wake(self, server: Server, seats: list[Seat], term: LeaseTerm) -> Exception | None:
        config = RoomConfig.of(server)
        runner = RoomRunner(config, term, self._writer, self._scheduler, self._room_changed)
        try:
            if server.state_version != runner.room.state_version:
                raise ValueError(f"This release cannot read state version {server.state_version}")
            await asyncio.to_thread(runner.room.load, server.state)
        except Exception:
            logger.exception("Room %d could not be loaded", server.pk)
            runner.abandon()
        else:
            runner.context.store.applied_requests = AppliedRequests(server.request_ids)
            runner.start(seats)
        self._runners[server.pk] = runner
        if runner.stopping:
            return RefusalError("unavailable")
        if self._stopping:
            runner.stop(CloseCode.COME_BACK, {})
        return None

    def _room_changed(self, runner: RoomRunner) -> None:
        self._counts.update(runner)
        if runner.stopping:
            runner.stopping.add_done_callback(lambda _: self._forget(runner))

    def _forget(self, runner: RoomRunner) -> None:
        runner.dispose()
        if self._runners.get(runner.context.config.id) is runner:
            del self._runners[runner.context.config.id]
