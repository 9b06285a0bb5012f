"""The socket's end of a line. It offers what `OwnRooms` does, for another worker's rooms."""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial
from itertools import count
from time import monotonic
from typing import Any, TypeVar

from rooms import refusals
from rooms.runtime.closing import Close
from rooms.runtime.cluster.line import Line
from rooms.runtime.frames import Frames
from rooms.runtime.lease import Tenure
from rooms.runtime.members import Connection, Parting
from rooms.runtime.own_rooms import ElsewhereError, Link

T = TypeVar("T")


class Uplink(Line):
    to_owner = True

    def __init__(self, own_id: str, peer: str, tenure: Tenure) -> None:
        super().__init__(own_id, peer, secrets.token_hex(6), tenure)
        # Nothing is asked before the owner has answered, so a dead one has surely done nothing.
        self.answered = asyncio.Event()
        self._numbers = count(1)
        self._connections: dict[int, Connection] = {}
        self._requests: dict[int, asyncio.Future[Any]] = {}
        self.send("hello")

    async def attach(self, server_id: int, connection: Connection) -> Link:
        socket = next(self._numbers)
        # Until the answer the socket gets nothing, so that it can still try another owner.
        early: list[Callable[[], None]] = []
        self._connections[socket] = Connection(
            connection.visitor,
            lambda frames: early.append(partial(connection.write, frames)),
            lambda code, message: early.append(partial(connection.shut, code, message)),
            lambda other_id, seat: early.append(partial(connection.move, other_id, seat)),
        )
        try:
            refusal = await self._request("attach", server_id, socket, connection.visitor)
        except BaseException as error:
            self._detach(socket, Parting.SENT_AWAY)
            if self.broken and isinstance(error, refusals.RefusalError):
                raise ElsewhereError from None
            raise
        if socket in self._connections:
            self._connections[socket] = connection
        for action in early:
            action()
        return Link(partial(self._deliver, socket), partial(self._detach, socket), refusal)

    async def ask(self, server_id: int, question: Callable[[Any], T]) -> T:
        answer: T = await self._request("ask", server_id, question)
        return answer

    async def ask_running(
        self, server_ids: list[int], question: Callable[[Any], T]
    ) -> dict[int, T]:
        answers: dict[int, T] = await self._request("ask_running", server_ids, question)
        return answers

    async def refresh(self, server_id: int) -> None:
        await self._request("refresh", server_id)

    async def _request(self, *call: Any) -> Any:
        if self.broken:
            raise ElsewhereError
        number = next(self._numbers)
        self._requests[number] = asyncio.get_running_loop().create_future()
        self.send("request", number, *call)
        try:
            return await self._requests[number]
        finally:
            del self._requests[number]

    def _deliver(self, socket: int, message: Any) -> None:
        self.send("deliver", socket, message, monotonic())

    def _detach(self, socket: int, parting: Parting) -> None:
        self._connections.pop(socket, None)
        self.send("detach", socket, parting)

    def on_hello(self) -> None:
        self.answered.set()

    def on_answer(self, number: int, answer: Any, error: Exception | None) -> None:
        request = self._requests.get(number)
        if request is None or request.done():
            return
        if error:
            request.set_exception(error)
        else:
            request.set_result(answer)

    def on_write(self, socket: int, frames: Frames) -> None:
        if connection := self._connections.get(socket):
            connection.write(frames)

    def on_shut(self, socket: int, code: Close, message: str) -> None:
        if connection := self._connections.pop(socket, None):
            connection.shut(code, message)

    def on_move(self, socket: int, server_id: int, seat: str) -> None:
        if connection := self._connections.pop(socket, None):
            connection.move(server_id, seat)

    def on_broken(self) -> None:
        for socket in list(self._connections):
            self.on_shut(socket, Close.COME_BACK, "")
        for number in self._requests:
            # The owner may have acted on it, so it must not be tried again unasked.
            self.on_answer(number, None, refusals.unavailable())
