"""A deck that the server shuffles and deals."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from gamesite_client.frames import Frame

EMPTY: Frame = {"remaining": 0, "discarded": 0, "hands": {}, "table": []}


class Deck:
    def __init__(
        self,
        read: Callable[[], tuple[Frame | None, list[Any]]],
        request: Callable[..., Awaitable[Any]],
    ) -> None:
        self._read, self._request = read, request

    @property
    def _view(self) -> Frame:
        return self._read()[0] or EMPTY

    @property
    def hand(self) -> list[Any]:
        return list(self._read()[1])

    @property
    def hand_sizes(self) -> dict[str, int]:
        """By player id."""
        return dict(self._view["hands"])

    @property
    def table(self) -> list[tuple[Any, str | None]]:
        """The face-up cards, oldest first, each with the id of who played it."""
        return [(each["card"], each["player"]) for each in self._view["table"]]

    @property
    def remaining(self) -> int:
        return int(self._view["remaining"])

    @property
    def discarded(self) -> int:
        return int(self._view["discarded"])

    async def draw(self, count: int = 1) -> list[Any]:
        return list(await self._request("draw", count=count))

    async def play(self, *cards: Any) -> None:
        await self._request("play", cards=list(cards))

    async def discard(self, *cards: Any) -> None:
        await self._request("discard", cards=list(cards))

    # For the host

    async def create(self, cards: Iterable[Any]) -> None:
        await self._request("create", cards=list(cards))

    async def deal(self, count: int = 1, player_ids: Iterable[str] | None = None) -> None:
        players = None if player_ids is None else list(player_ids)
        await self._request("deal", count=count, players=players)

    async def reveal(self, count: int = 1) -> list[Any]:
        return list(await self._request("reveal", count=count))

    async def clear_table(self) -> None:
        await self._request("clear_table")

    async def shuffle(self) -> None:
        await self._request("shuffle")
