"""What a bot can do in a room. Each call returns when the room has accepted it."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self, TypeVar

from gamesite_client.connection import Connection
from gamesite_client.deck import Deck
from gamesite_client.errors import GamesiteError
from gamesite_client.events import Event, Gap
from gamesite_client.frames import Frame
from gamesite_client.view import RoomView, State

T = TypeVar("T")

MAX_UNREAD_EVENTS = 10_000


class Room(RoomView):
    """`async for` gives its events, and `async with` leaves it at the end."""

    def __init__(self, url: str, token: str, prefers_host: bool) -> None:
        super().__init__()
        self._events: deque[Event] = deque()
        self._changed = asyncio.Event()
        self._connection = Connection(url, token, prefers_host, self._receive)

    @property
    def status(self) -> str:
        return self._connection.status

    @property
    def is_host(self) -> bool:
        return self.host_id == self.me.id and self._connection.has_lease

    def now(self) -> int:
        """The server's clock, in milliseconds since 1970."""
        return self._connection.now()

    async def until(self, condition: Callable[[], T | None]) -> T:
        """The first true value of `condition`. Raises `GamesiteError` if the room closes first."""
        while not (value := condition()):
            if self._connection.error:
                raise self._connection.error
            await self._changed.wait()
        return value

    async def send(self, data: Any, to: str | None = None) -> None:
        """JSON or bytes. `to` is a player's id or "host"; without it, to everybody else."""
        await self._connection.request({"t": "send", "data": data, "to": to})

    async def chat(self, text: str) -> None:
        await self._request("say", text=text)

    async def set_state(
        self, patch: State, *, player_id: str | None = None, only_if: State | None = None
    ) -> None:
        """The room's state, or a player's. `None` deletes a key."""
        await self._request("set", patch=patch, player=player_id, **{"if": only_if})

    async def set_private_state(self, patch: State, *, only_if: State | None = None) -> None:
        await self._request("set", patch=patch, private=True, **{"if": only_if})

    async def add(self, key: str, amount: float = 1, *, player_id: str | None = None) -> float:
        total: float = await self._request("add", key=key, amount=amount, player=player_id)
        return total

    def set_live(self, value: Any) -> None:
        self._connection.set_live(value, is_rooms=False)

    def set_room_live(self, value: Any) -> None:
        """Ignored unless you are the host."""
        self._connection.set_live(value, is_rooms=True)

    def deck(self, name: str) -> Deck:
        return Deck(
            lambda: (self._decks.get(name), self._hands.get(name, [])),
            partial(self._request, deck=name),
        )

    async def roll(self, sides: int = 6, count: int = 1, *, secret: bool = False) -> list[int]:
        return list(await self._request("roll", sides=sides, count=count, secret=secret))

    async def reveal_dice(self) -> None:
        await self._request("reveal_dice")

    async def finish(self, scores: Mapping[str, int]) -> None:
        """For the host: ends a match, with points by player id."""
        await self._request("finish", scores=dict(scores), term=self._term)

    async def lock(self, locked: bool = True) -> None:
        await self._request("lock", locked=locked, term=self._term)

    async def leave(self) -> None:
        """Sends what is queued, and gives up the seat."""
        await self._connection.leave()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.leave()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        try:
            await self.until(lambda: self._events)
        except GamesiteError as error:
            if error.code == "closed":
                raise StopAsyncIteration from None
            raise
        return self._events.popleft()

    async def _request(self, kind: str, /, **fields: Any) -> Any:
        given = {key: value for key, value in fields.items() if value is not None}
        return await self._connection.request({"t": kind, **given})

    def _receive(self, frame: Frame) -> None:
        if len(self._events) >= MAX_UNREAD_EVENTS:
            self._events = deque([Gap("overflow")])
        self._events += self._apply(frame)
        self._changed.set()
        self._changed.clear()
