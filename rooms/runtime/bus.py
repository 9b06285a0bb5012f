"""News for every worker, through a Channels group that holds workers rather than sockets."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import partial
from typing import Any, TypeVar

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction
from redis.exceptions import RedisError

from rooms.runtime.tasks import spawn

logger = logging.getLogger(__name__)

GROUP = "workers"
RETRY_SECONDS = 1


class RoomsChanged(msgspec.Struct, tag=True):
    """These rooms' rows were made, edited, ended or deleted."""

    ids: list[int]
    # For their members, if a moderator did it.
    why: str = ""


class CountsChanged(msgspec.Struct, tag=True):
    """Members by room, for listed rooms only."""

    counts: dict[int, int]


class PlayerRenamed(msgspec.Struct, tag=True):
    id: int
    name: str
    why: str = ""
    # By seat, for those that get another name than their player.
    seat_names: dict[str, str] = {}


class PlayerTold(msgspec.Struct, tag=True):
    id: int
    code: str
    message: str


class PolicyChanged(msgspec.Struct, tag=True):
    """Something in `rooms.moderation.policy` is out of date."""


class Report(msgspec.Struct, tag=True):
    """How one worker is doing."""

    worker: str
    sockets: int
    messages_per_second: float
    is_overloaded: bool
    # Open sockets by address, for the addresses that have many.
    crowds: dict[str, int]
    # Family, name, labels and value of each of its metrics.
    samples: list[tuple[str, str, dict[str, str], float]]


class PlayerGone(msgspec.Struct, tag=True):
    """A player was deleted or kicked. Their seats close, or pass to the account they now use."""

    id: int
    heir_id: int | None = None
    why: str = ""


class TokensEnded(msgspec.Struct, tag=True):
    """This player's sockets must show again who they are."""

    player_id: int


News = (
    RoomsChanged
    | CountsChanged
    | PlayerRenamed
    | PlayerGone
    | PlayerTold
    | PolicyChanged
    | Report
    | TokensEnded
)
N = TypeVar("N", bound=News)

_decode = msgspec.json.Decoder(News).decode


class Bus:
    """Delivery is at most once. Lines number their posts; rooms read their rows now and then."""

    def __init__(self) -> None:
        self.on_post: Callable[[bytes], None] | None = None
        self._listeners: dict[type, list[Callable[[Any], object]]] = defaultdict(list)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._channel = ""
        self._works = True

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
        message = {"type": "news", "data": msgspec.json.encode(news)}
        if not await self._try(layer().group_send(GROUP, message)) and not isinstance(news, Report):
            self._hear(message)  # This worker's own rooms need not miss it.

    async def post(self, worker_id: str, data: bytes) -> bool:
        """To one worker. False if it surely or possibly did not go."""
        message = {"type": "post", "data": data}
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
            self._hear(await layer().receive(self._channel))

    def _hear(self, message: dict[str, Any]) -> None:
        try:
            if message["type"] == "post" and self.on_post:
                self.on_post(message["data"])
            else:
                news = _decode(message["data"])
                for listener in self._listeners[type(news)]:
                    listener(news)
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


def layer() -> Any:
    return get_channel_layer()


bus = Bus()
