"""Limits how many HTTP requests run at once. Addresses take turns, so none can fill a queue."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

from rooms.db import release_connection
from rooms.exceptions import RefusalError


class FairQueue:
    """A semaphore that serves the waiting addresses in rotation."""

    def __init__(self, limit: int, max_waiting: float = inf) -> None:
        self.limit = limit
        self.running = 0
        self._max_waiting = max_waiting
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    async def acquire(self, address: str) -> None:
        """Past `max_waiting`, the address with the most waiting gets a RefusalError."""
        if self.running < self.limit:
            self.running += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(address, deque()).append(turn)
        if self._max_waiting != inf and sum(map(len, self._waiting.values())) > self._max_waiting:
            busiest = max(self._waiting, key=lambda each: len(self._waiting[each]))
            if not (last := self._waiting[busiest].pop()).done():
                last.set_exception(RefusalError("unavailable"))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled() and not turn.exception():
                self.release()
            raise

    def release(self) -> None:
        self.running -= 1
        while self._waiting and self.running < self.limit:
            address = next(iter(self._waiting))
            turns = self._waiting.pop(address)
            if turns and not (turn := turns.popleft()).done():
                self.running += 1
                turn.set_result(None)
            if turns:
                self._waiting[address] = turns


class Slot:
    """One request's place in a queue. It gives the place up while it waits for something slow."""

    def __init__(self, queue: FairQueue, address: str) -> None:
        self.home = queue
        self.address = address
        self.loop = asyncio.get_running_loop()
        self.held: FairQueue | None = None
        self._is_closed = False

    async def enter(self, queue: FairQueue | None) -> None:
        self.leave()
        if queue:
            await queue.acquire(self.address)
        self.held = queue

    async def resume(self) -> None:
        """Returns home without waiting, since the requests there may be waiting for this one."""
        self.leave()
        if not self._is_closed:
            self.home.running += 1
            self.held = self.home

    def close(self) -> None:
        """The thread of a cancelled request can run on. In another queue, it leaves by itself."""
        self._is_closed = True
        if self.held is self.home:
            self.leave()

    def leave(self) -> None:
        queue, self.held = self.held, None
        if queue:
            queue.release()


current_slot: ContextVar[Slot | None] = ContextVar("slot", default=None)


@contextmanager
def outside_slot(queue: FairQueue | None = None) -> Iterator[None]:
    """In a view: frees the request's slot for the block, which runs in its turn in `queue`."""
    slot = current_slot.get()
    if not slot or slot.held not in (slot.home, None):
        yield
        return
    release_connection()
    try:
        asyncio.run_coroutine_threadsafe(slot.enter(queue), slot.loop).result()
        yield
    finally:
        asyncio.run_coroutine_threadsafe(slot.resume(), slot.loop).result()
