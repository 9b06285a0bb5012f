"""Requests that the room has yet to answer."""

import asyncio
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from gamesite_client.errors import GamesiteError
from gamesite_client.frames import Frame

# A restarted room remembers the numbers of all other requests.
NOT_STORED = {"send", "say", "lock"}


@dataclass
class Request:
    frame: Frame
    answer: asyncio.Future[Any]
    # 0 until it is sent.
    n: int = 0
    result: Any = None


class Outbox:
    def __init__(self) -> None:
        self._requests: list[Request] = []
        self._n = 0

    def add(self, frame: Frame) -> asyncio.Future[Any]:
        request = Request(deepcopy(frame), asyncio.get_running_loop().create_future())
        self._requests.append(request)
        return request.answer

    def next_frame(self) -> Frame | None:
        """Numbers the first request that has not been sent on this socket."""
        for request in self._requests:
            if not request.n:
                self._n = request.n = self._n + 1
                return request.frame | {"n": request.n}
        return None

    def receive(self, frame: Frame) -> None:
        if frame["t"] == "result":
            for request in self._requests:
                if request.n == frame["n"]:
                    request.result = frame["value"]
        elif frame["t"] == "refused":
            error = GamesiteError(frame["code"], frame["message"])
            self._settle(lambda each: 0 < each.n < frame["n"])
            self._settle(lambda each: each.n == frame["n"], error)
        elif frame["t"] == "error" and frame["code"] == "invalid_message":
            # It names no request, but answers come in order.
            oldest = next(iter(self._requests), None)
            self._settle(
                lambda each: each is oldest, GamesiteError(frame["code"], frame["message"])
            )
        elif frame["t"] == "ack":
            self._settle(lambda each: 0 < each.n <= frame["n"])

    def resume(self, n: int, gap: str | None) -> None:
        """After a welcome with this `n`. What may have been applied is never sent again."""

        def is_unsure(request: Request) -> bool:
            is_forgotten = gap == "restart" and request.frame["t"] in NOT_STORED
            return request.n > 0 and (request.n <= n or is_forgotten or gap == "seat_expired")

        message = "The connection broke before the room could confirm this."
        self._settle(is_unsure, GamesiteError("unconfirmed", message) if gap else None)
        self._n = n
        for request in self._requests:
            request.n = 0

    async def drained(self) -> None:
        if self._requests:
            await asyncio.wait([request.answer for request in self._requests])

    def fail(self, error: GamesiteError) -> None:
        self._settle(lambda _each: True, error)

    def _settle(
        self, matches: Callable[[Request], bool], error: GamesiteError | None = None
    ) -> None:
        for request in filter(matches, self._requests):
            if error:
                request.answer.set_exception(error)
            else:
                request.answer.set_result(request.result)
        self._requests = [each for each in self._requests if not matches(each)]
