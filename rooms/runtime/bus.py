"""News for every worker, through a Channels group that holds workers rather than sockets."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextvars import Context
from functools import partial
from typing import Any, TypeVar

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from rooms.runtime.tasks import spawn

logger = logging.getLogger(__name__)

GROUP = "workers"


class RoomsChanged(msgspec.Struct, tag=True):
    """These rooms' rows were made, edited, ended or deleted."""

    ids: list[int]


class CountsChanged(msgspec.Struct, tag=True):
    """Members by room, for listed rooms only."""

    counts: dict[int, int]


class PlayerRenamed(msgspec.Struct, tag=True):
    id: int
    name: str


News = RoomsChanged | CountsChanged | PlayerRenamed
N = TypeVar("N", bound=News)


class Bus:
    def __init__(self) -> None:
        self._listeners: dict[type, list[Callable[[Any], object]]] = defaultdict(list)
        self._loop: asyncio.AbstractEventLoop | None = None

    def listen(self, kind: type[N], listener: Callable[[N], object]) -> None:
        self._listeners[kind].append(listener)

    def publish(self, news: News) -> None:
        """For views and other database code. Nobody hears of it before the commit."""
        transaction.on_commit(partial(self._hand_over, news))

    def _hand_over(self, news: News) -> None:
        if self._loop:
            # The in-memory layer may only be touched from its own loop.
            self._loop.call_soon_threadsafe(lambda: spawn(self.send(news)), context=Context())
        else:
            async_to_sync(self.send)(news)

    async def send(self, news: News) -> None:
        await layer().group_send(GROUP, {"type": "news", "json": msgspec.json.encode(news)})

    async def start(self) -> asyncio.Task[None]:
        self._loop = asyncio.get_running_loop()
        self._channel = await layer().new_channel()
        await self.renew()
        return spawn(self._read())

    async def renew(self) -> None:
        """Membership of a group lapses after a day."""
        await layer().group_add(GROUP, self._channel)

    def stop(self) -> None:
        self._loop = None

    async def _read(self) -> None:
        decode = msgspec.json.Decoder(News).decode
        while True:
            news = decode((await layer().receive(self._channel))["json"])
            for listener in self._listeners[type(news)]:
                try:
                    listener(news)
                except Exception:
                    logger.exception("A listener failed on %s", type(news).__name__)


def layer() -> Any:
    return get_channel_layer()


bus = Bus()
