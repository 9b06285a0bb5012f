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
from django.db import transaction
from redis.exceptions import RedisError

from rooms.cluster.events import Event, WorkerStatus
from rooms.tasks import spawn

logger = logging.getLogger(__name__)

# Of all that workers exchange. Raise it for any change but a new field that has a default.
VERSION = 2
GROUP = "workers"
RETRY_SECONDS = 1


E = TypeVar("E", bound=Event)

_decode = msgspec.json.Decoder(Event).decode


class Bus:
    """Delivery is at most once. Channels number their packets, and rooms poll their rows."""

    def __init__(self) -> None:
        self.on_post: Callable[[bytes], None] | None = None
        self._listeners: dict[type, list[Callable[[Any], object]]] = defaultdict(list)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._channel = ""
        self._works = True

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
            async_to_sync(self.send)(event)

    async def send(self, event: Event) -> None:
        message = {"type": "event", "version": VERSION, "data": msgspec.json.encode(event)}
        if not await self._try(layer().group_send(GROUP, message)) and not isinstance(
            event, WorkerStatus
        ):
            self._dispatch(message)  # This worker's own rooms need not miss it.

    async def post(self, worker_id: str, data: bytes) -> bool:
        """To one worker. False if it surely or possibly did not go."""
        message = {"type": "post", "version": VERSION, "data": data}
        return await self._try(layer().group_send(f"{GROUP}.{worker_id}", message))

    async def start(self, worker_id: str) -> asyncio.Task[None]:
        self._loop = asyncio.get_running_loop()
        return spawn(self._read(worker_id, joined=await self._try(self._join(worker_id))))

    def stop(self) -> None:
        self._loop = None

    async def _join(self, worker_id: str) -> None:
        self._channel = self._channel or await layer().new_channel()
        for group in (GROUP, f"{GROUP}.{worker_id}"):
            await layer().group_add(group, self._channel)

    async def _read(self, worker_id: str, *, joined: bool) -> None:
        while not joined:
            await asyncio.sleep(RETRY_SECONDS)
            joined = await self._try(self._join(worker_id))
        while True:
            self._dispatch(await layer().receive(self._channel))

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
        except (RedisError, OSError) as error:
            if self._works:
                logger.warning("Redis is away: %s", error)
            self._works = False
        else:
            if not self._works:
                logger.warning("Redis is back")
            self._works = True
        return self._works


@cache
def warn_of_version(version: int) -> None:
    logger.warning("Ignoring a worker of protocol version %s. This one has %s.", version, VERSION)


def layer() -> Any:
    return get_channel_layer()


bus = Bus()
