"""This process: it starts and stops as a whole, and finds the one owner of any room."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import Error

from rooms import lifecycle, refusals
from rooms.moderation.policy import policy
from rooms.moderation.purging import purge
from rooms.runtime import garbage, metrics
from rooms.runtime.bus import PolicyChanged, bus
from rooms.runtime.cluster.exchange import Exchange
from rooms.runtime.cluster.uplink import Uplink
from rooms.runtime.lease import Tenure
from rooms.runtime.members import Connection
from rooms.runtime.own_rooms import ElsewhereError, Link, OwnRooms
from rooms.runtime.presence import Presence
from rooms.runtime.sockets import OpenSockets
from rooms.runtime.strain import strain
from rooms.runtime.tasks import spawn
from rooms.runtime.wire import flusher
from rooms.runtime.writer import Writer

T = TypeVar("T")
Owner = OwnRooms | Uplink

logger = logging.getLogger(__name__)

RECONCILE_SECONDS = 5
RETRY_SECONDS = 0.1
# A request that waits holds a thread, so it gives up long before a dead owner's lease ends.
ASK_SECONDS = 2
LISTING_SECONDS = 1
STOP_SECONDS = 10


class Worker:
    def __init__(self) -> None:
        self.id = secrets.token_hex(6)
        self.stopping = False
        self.sockets = OpenSockets()
        self.writer = Writer()
        self.tenure = Tenure(self.id, self._give_up)
        self.rooms = OwnRooms(self.id, self.tenure, self.writer)
        self.presence = Presence(self.id, self.sockets)
        # Called when the policy may have changed.
        self.on_policy = [self.rooms.enforce_policy, self.sockets.enforce_policy]
        self._exchange = Exchange(self.id, self.rooms, self.tenure)
        self._starting: asyncio.Task[None] | None = None
        self._chores: list[asyncio.Task[None]] = []
        bus.listen(PolicyChanged, lambda news: spawn(attempt(self._enforce_policy)))
        flusher.before_flush = self.tenure.current
        metrics.ROOMS.set_function(self.rooms.__len__)
        metrics.OVERLOADED.set_function(lambda: strain.is_high)
        metrics.SOCKETS.set_function(self.sockets.__len__)

    async def start(self) -> None:
        """Daphne has no lifespan events, so every request calls this and the first one counts."""
        self._starting = self._starting or spawn(self._start())
        if not self._starting.done():
            await asyncio.shield(self._starting)

    async def _start(self) -> None:
        """Also with the database or Redis away: the chores keep trying."""
        self._chores = [spawn(metrics.usage.keep_counting()), spawn(strain.keep_probing())]
        self._chores += [spawn(garbage.keep_collecting(self.sockets))]
        self._chores += [await bus.start(self.id), spawn(self.presence.keep_reporting())]
        if settings.REDIS_URL:
            await self.tenure.renew()
            self._chores += [spawn(self.tenure.keep()), spawn(self._exchange.keep_watch())]
        await attempt(self._reconcile)
        self._chores += [
            spawn(repeat(RECONCILE_SECONDS, self._reconcile)),
            spawn(repeat(settings.SWEEP_SECONDS, database_sync_to_async(lifecycle.sweep))),
            spawn(repeat(settings.SWEEP_SECONDS, database_sync_to_async(purge))),
        ]

    async def _reconcile(self) -> None:
        await self._enforce_policy()
        await self.rooms.reconcile()

    async def _enforce_policy(self) -> None:
        await self.writer.run(policy.reload)
        for enforce in self.on_policy:
            enforce()

    async def stop(self) -> None:
        """Saves and releases every room, and tells every socket to come back."""
        if self.stopping:
            return
        self.stopping = True
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_SECONDS):
                await self.rooms.stop()
                await self.sockets.send_all_away()
                await self._exchange.hang_up()
                await self.writer.finish()
        bus.stop()
        for chore in self._chores:
            chore.cancel()

    def _give_up(self) -> None:
        """The rooms may have new owners by now, so nothing of theirs may leave any more."""
        self.sockets.silence_all()
        self.rooms.abandon_all()
        self._exchange.break_all()

    async def attach(self, server_id: int, connection: Connection) -> Link:
        # Outlasts a dead owner's lease, so that the socket need not try again.
        patience = settings.LEASE_SECONDS + 2
        return await self._at_owner(lambda owner: owner.attach(server_id, connection), patience)

    async def ask(self, server_id: int, question: Callable[[Any], T]) -> T:
        return await self._at_owner(lambda owner: owner.ask(server_id, question), ASK_SECONDS)

    async def refresh(self, server_id: int) -> None:
        await self._at_owner(lambda owner: owner.refresh(server_id), ASK_SECONDS)

    async def ask_running(
        self, ids_by_worker: dict[str, list[int]], question: Callable[[Any], T]
    ) -> dict[int, T]:
        answers: dict[int, T] = {}

        async def ask_one(worker_id: str, server_ids: list[int]) -> None:
            if worker_id == self.id:
                answers.update(await self.rooms.ask_running(server_ids, question))
            elif settings.REDIS_URL:
                with suppress(ElsewhereError, refusals.RefusalError):
                    uplink = await self._exchange.uplink(worker_id, LISTING_SECONDS)
                    answers.update(await uplink.ask_running(server_ids, question))

        await asyncio.gather(*(ask_one(*each) for each in ids_by_worker.items()))
        return answers

    async def _at_owner(self, act: Callable[[Owner], Awaitable[T]], patience: float) -> T:
        deadline = monotonic() + patience
        while not self.stopping and monotonic() < deadline:
            try:
                return await act(self.rooms)
            except ElsewhereError as elsewhere:
                if elsewhere.worker:
                    with suppress(ElsewhereError):
                        return await act(await self._exchange.uplink(elsewhere.worker))
            await asyncio.sleep(RETRY_SECONDS)
        raise refusals.unavailable()


async def attempt(chore: Callable[[], Awaitable[None]]) -> None:
    try:
        await chore()
    except Error as error:
        logger.warning("The database failed a chore: %s", error)
    except Exception:
        logger.exception("A chore failed")


async def repeat(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        await attempt(chore)


worker = Worker()
