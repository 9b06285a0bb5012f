"""This process: it starts and stops as a whole, and finds the one owner of any room."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import TypeVar

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import Error

from rooms import lifecycle, metrics
from rooms.cluster.bus import bus
from rooms.cluster.events import PolicyChanged
from rooms.cluster.leases import LeaseManager, NotOwnerError
from rooms.cluster.load import load_monitor
from rooms.cluster.pool import PeerPool
from rooms.cluster.presence import Presence
from rooms.exceptions import RefusalError
from rooms.moderation.announcer import Announcer
from rooms.moderation.policy import policy
from rooms.moderation.purging import purge
from rooms.runtime import garbage
from rooms.runtime.members import Connection
from rooms.runtime.registry import Link, RoomRegistry
from rooms.runtime.remote_rooms import RemoteRooms
from rooms.runtime.remote_sockets import RemoteSockets
from rooms.runtime.room_call import RoomCall
from rooms.runtime.writer import Writer
from rooms.tasks import spawn
from rooms.transport.clock import clock
from rooms.transport.close_codes import CloseCode
from rooms.transport.send_buffer import flusher
from rooms.transport.sockets import Socket, open_sockets

T = TypeVar("T")
Owner = RoomRegistry | RemoteRooms

logger = logging.getLogger(__name__)

RECONCILE_SECONDS = 5
RETRY_SECONDS = 0.1
# A request that waits holds a thread, so it gives up long before a dead owner's lease ends.
CALL_SECONDS = 2
LISTING_SECONDS = 1
STOP_SECONDS = 10


class Worker:
    def __init__(self) -> None:
        self.id = secrets.token_hex(6)
        self.stopping = False
        self.writer = Writer()
        self.leases = LeaseManager(self.id, self._lease_expired)
        self.rooms = RoomRegistry(self.id, self.leases, self.writer)
        self.presence = Presence(self.id)
        self.announcer = Announcer()
        self._peers = PeerPool(
            self.leases,
            partial(RemoteRooms, self.id, self.leases),
            partial(RemoteSockets, self.rooms, self.id, self.leases),
        )
        clock.on_stall = self.rooms.report_stall
        open_sockets.check = self._check_socket
        self._starting: asyncio.Task[None] | None = None
        self._tasks: list[asyncio.Task[None]] = []
        bus.listen(PolicyChanged, lambda event: spawn(attempt(self._enforce_policy)))
        flusher.before_flush = self.leases.current if settings.REDIS_URL else None
        metrics.ROOMS.set_function(self.rooms.__len__)
        metrics.OVERLOADED.set_function(lambda: load_monitor.is_overloaded)
        metrics.SOCKETS.set_function(open_sockets.__len__)

    async def start(self) -> None:
        """Daphne has no lifespan events, so every request calls this and the first one counts."""
        self._starting = self._starting or spawn(self._start())
        if not self._starting.done():
            await asyncio.shield(self._starting)

    async def _start(self) -> None:
        """Also with the database or Redis away: the tasks keep trying."""
        self._tasks = [spawn(metrics.usage.run()), spawn(load_monitor.run())]
        self._tasks += [spawn(clock.run_heartbeat()), spawn(garbage.run_collector(open_sockets))]
        self._tasks += [await bus.start(self.id), spawn(self.presence.run())]
        if settings.REDIS_URL:
            await self.leases.renew()
            self._tasks += [spawn(self.leases.run_renewals()), spawn(self._peers.run_heartbeats())]
        await attempt(self._reconcile)
        self._tasks += [
            spawn(repeat(RECONCILE_SECONDS, self._reconcile)),
            spawn(repeat(settings.SWEEP_SECONDS, database_sync_to_async(lifecycle.sweep))),
            spawn(repeat(settings.SWEEP_SECONDS, database_sync_to_async(purge))),
        ]

    async def _reconcile(self) -> None:
        await self._enforce_policy()
        await self.rooms.reconcile()

    async def _enforce_policy(self) -> None:
        await self.writer.run(policy.reload)
        self.rooms.enforce_policy()
        for notice in self.announcer.new():
            for socket in open_sockets:
                socket.announce(notice)
        # Rooms see to their own sockets. Some are in none.
        for socket in open_sockets if policy.has_sanctions or policy.kinds_off else ():
            try:
                self._check_socket(socket)
            except RefusalError as refusal:
                socket.close_with(CloseCode[refusal.code.upper()], refusal.params)

    def _check_socket(self, socket: Socket) -> None:
        if self.stopping and socket not in open_sockets:
            raise RefusalError("come_back")
        policy.check_ban(None, socket.address)
        policy.check_game(socket.kind)

    async def stop(self) -> None:
        """Saves and releases every room, and tells every socket to reconnect."""
        if self.stopping:
            return
        self.stopping = True
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_SECONDS):
                await self.rooms.stop()
                await open_sockets.close_all()
                await asyncio.gather(*(channel.finish() for channel in self._peers.channels()))
                await self.writer.finish()
        bus.stop()
        for task in self._tasks:
            task.cancel()

    def _lease_expired(self) -> None:
        """The rooms may have new owners by now, so nothing of theirs may leave any more."""
        open_sockets.abort_all()
        self.rooms.abandon_all()
        for channel in self._peers.channels():
            channel.close()

    async def attach(self, server_id: int, connection: Connection) -> Link:
        # Outlasts a dead owner's lease, so that the socket need not try again.
        timeout_seconds = settings.LEASE_SECONDS + 2
        return await self._at_owner(
            lambda owner: owner.attach(server_id, connection), timeout_seconds
        )

    async def call(self, server_id: int, call: RoomCall | None) -> bytes:
        return await self._at_owner(lambda owner: owner.call(server_id, call), CALL_SECONDS)

    async def call_running(
        self, ids_by_worker: dict[str, list[int]], call: RoomCall
    ) -> dict[int, bytes]:
        answers: dict[int, bytes] = {}

        async def call_one(worker_id: str, server_ids: list[int]) -> None:
            if worker_id == self.id:
                answers.update(await self.rooms.call_running(server_ids, call))
            elif settings.REDIS_URL:
                with suppress(NotOwnerError, RefusalError):
                    owner = await self._peers.connect(worker_id, LISTING_SECONDS)
                    answers.update(await owner.call_running(server_ids, call))

        await asyncio.gather(*(call_one(*each) for each in ids_by_worker.items()))
        return answers

    async def _at_owner(self, act: Callable[[Owner], Awaitable[T]], timeout_seconds: float) -> T:
        deadline = monotonic() + timeout_seconds
        while not self.stopping and monotonic() < deadline:
            try:
                return await act(self.rooms)
            except NotOwnerError as error:
                if error.worker:
                    with suppress(NotOwnerError):
                        return await act(await self._peers.connect(error.worker))
            await asyncio.sleep(RETRY_SECONDS)
        raise RefusalError("unavailable")


async def attempt(task: Callable[[], Awaitable[None]]) -> None:
    try:
        await task()
    except Error as error:
        logger.warning("The database failed a periodic task: %s", error)
    except Exception:
        logger.exception("A periodic task failed")


async def repeat(seconds: float, task: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        await attempt(task)


worker = Worker()
