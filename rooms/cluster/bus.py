"""Broadcasts events to every worker, through a Channels group of workers rather than sockets."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import cache, partial
from typing import Any, TypeVar

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction

from rooms.cluster.events import Event, WorkerStatus
from rooms.tasks import spawn

logger = logging.getLogger(__name__)

# Of all that workers exchange. Raise it for any change but a new field that has a default.
VERSION = 2
GROUP = "workers"
RETRY_SECONDS = 1
SILENT_SECONDS = 3
CANCEL_SECONDS = 0.1


E = TypeVar("E", bound=Event)

_decode = msgspec.json.Decoder(Event).decode


class Bus:
    """Delivery is at most once. Channels number their packets, and rooms poll their rows."""

    def __init__(self) -> None:
        self.on_post: Callable[[bytes], None] | None = None
        self._listeners: dict[type, list[Callable[[Any], object]]] = defaultdict(list)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._channel = ""
        self._worker_id = ""
        self._sending = asyncio.Lock()
        self._silent_seconds = 0
        # Both are false until the first status has come back, or failed to.
        self.works = self._is_away = False
        self.listen(WorkerStatus, self._on_status)

    def listen(self, kind: type[E], listener: Callable[[E], object]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, event: Event) -> None:
        """For views and other database code. Nobody hears of it before the commit."""
        transaction.on_commit(partial(self._send_from_thread, event))

    def _send_from_thread(self, event: Event) -> None:
        if self._loop:
            # The in-memory layer may only be touched from its own loop.
            self._loop.call_soon_threadsafe(lambda: spawn(self.send(event)), context=Context())
        else:
            self._is_away = False  # Outside a worker, no status comes back to end an outage.
            async_to_sync(self.send)(event)

    async def send(self, event: Event) -> None:
        message = {"type": "event", "version": VERSION, "data": msgspec.json.encode(event)}
        if isinstance(event, WorkerStatus):
            # Also during an outage, since its echo is what ends one.
            await self._try(layer().group_send(GROUP, message))
        elif not await self._send(GROUP, message):
            self._dispatch(message)  # This worker's own rooms need not miss it.

    async def post(self, worker_id: str, data: bytes) -> bool:
        """To one worker. False if it surely or possibly did not go."""
        message = {"type": "post", "version": VERSION, "data": data}
        return await self._send(f"{GROUP}.{worker_id}", message)

    async def _send(self, group: str, message: dict[str, Any]) -> bool:
        # The layer sends one at a time too. Queued there, each would wait for its own timeout.
        async with self._sending:
            return not self._is_away and await self._try(layer().group_send(group, message))

    async def start(self, worker_id: str) -> asyncio.Task[None]:
        self._loop, self._worker_id = asyncio.get_running_loop(), worker_id
        return spawn(self._run(joined=await self._try(self._join())))

    def stop(self) -> None:
        self._loop = None

    async def _join(self) -> None:
        if settings.REDIS_URL:
            await close_connections(layer())
        self._channel = await layer().new_channel()
        for group in (GROUP, f"{GROUP}.{self._worker_id}"):
            await layer().group_add(group, self._channel)

    async def _run(self, *, joined: bool) -> None:
        while True:
            while not joined:
                await asyncio.sleep(RETRY_SECONDS)
                joined = await self._try(self._join())
            reader = spawn(self._read(self._channel))
            try:
                await (self._wait_for_silence() if settings.REDIS_URL else reader)
                self._set_away(f"nothing has arrived for {SILENT_SECONDS} s")
                joined = await self._try(self._join())
            finally:
                reader.cancel()  # After the flush, or it would unsubscribe on the dead connection.

    async def _read(self, channel: str) -> None:
        while True:
            message = await layer().receive(channel)
            self._silent_seconds = 0
            self._dispatch(message)

    async def _wait_for_silence(self) -> None:
        """A worker hears at least its own status. redis-py never notices a silent subscription."""
        self._silent_seconds = 0
        # Counted, not timed, so that a worker that was itself frozen does not blame Redis.
        while self._silent_seconds <= SILENT_SECONDS:
            await asyncio.sleep(1)
            self._silent_seconds += 1

    def _on_status(self, status: WorkerStatus) -> None:
        if status.worker == self._worker_id:
            if self._is_away:
                logger.warning("Redis is back")
            self.works, self._is_away = True, False

    def _set_away(self, reason: object) -> None:
        if not self._is_away:
            logger.warning("Redis is away: %s", reason)
        self.works, self._is_away = False, True

    def _dispatch(self, message: dict[str, Any]) -> None:
        try:
            if (version := message.get("version", 1)) != VERSION:
                warn_of_version(version)
            elif message["type"] == "post" and self.on_post:
                self.on_post(message["data"])
            else:
                event = _decode(message["data"])
                for listener in self._listeners[type(event)]:
                    listener(event)
        except Exception:
            logger.exception("A message between workers could not be handled")

    async def _try(self, call: Awaitable[None]) -> bool:
        try:
            await call
        except layer_errors() as error:
            self._set_away(error)
            return False
        return True


async def close_connections(redis_layer: Any) -> None:
    """The layer's `flush` cancels its receiving task once, and then waits with its lock held.

    On Python 3.11, `wait_for` in redis-py can swallow that cancellation while it reconnects. The
    worker would never send or receive again, so the task is stopped first.
    """
    for shard in redis_layer._shards:
        while (task := shard._receive_task) and task.cancel():
            await asyncio.wait([task], timeout=CANCEL_SECONDS)
        shard._receive_task = None
    await redis_layer.flush()


@cache
def warn_of_version(version: int) -> None:
    logger.warning("Ignoring a worker of protocol version %s. This one has %s.", version, VERSION)


def layer_errors() -> tuple[type[Exception], ...]:
    from redis.exceptions import RedisError  # A site without Redis saves its 7 MB.

    return RedisError, OSError


def layer() -> Any:
    return get_channel_layer()


bus = Bus()
