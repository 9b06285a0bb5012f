"""A room with no server and no database. The caller controls its clock, commits and sockets."""

import asyncio
import json
import math
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any
from unittest.mock import patch

import msgspec

from bench.harness.clock import FakeClock
from buzzar import storage
from rooms.cluster.leases import LeaseTerm
from rooms.messages import Params
from rooms.models import Game, Player, Seat, Server
from rooms.relay.library.binary import split_binary
from rooms.runtime.config import RoomConfig
from rooms.runtime.members import Client, Connection
from rooms.runtime.runner import RoomRunner
from rooms.runtime.scheduler import Scheduler
from rooms.runtime.writer import Callback, Job, Writer
from rooms.seats import hash_key
from rooms.transport.close_codes import CloseCode
from rooms.transport.framing import TEXT, Frames, unframed

HOST_KEY = "host"


class FakeWriter(Writer):
    """Runs no job. Each write is a future in `waiting`, for the caller to finish."""

    def __init__(self) -> None:
        self.waiting: list[asyncio.Future[Any]] = []
        self.behind: list[Job] = []

    def run(self, job: Callable[[], Any], then: object = None) -> asyncio.Future[Any]:
        self.waiting.append(future := asyncio.get_running_loop().create_future())
        return future

    def submit(self, job: Job, then: Callback) -> None:
        def done(write: asyncio.Future[Any]) -> None:
            error: Any = write.exception()
            then(None if error else write.result(), error)

        self.run(job).add_done_callback(done)

    def submit_together(self, job: Callable[[list[Any]], Any], item: Any, then: Callback) -> None:
        self.submit(partial(job, [item]), then)

    def before_batch(self, prepare: Callable[[], None], *, is_urgent: bool) -> None:
        asyncio.get_running_loop().call_soon(prepare)

    def run_in_background(self, job: Job) -> None:
        self.behind.append(job)


def client(seat: str = "", **fields: Any) -> Client:
    """With `seat`, the client can resume. That string is both its seat id and its key."""
    resumable: dict[str, Any] = {"seat_id": seat, "key_hash": hash_key(seat)} if seat else {}
    return Client("127.0.0.1", **resumable | fields)


def read_frame(opcode: int, payload: bytes) -> Any:
    """A binary frame is its header, with the bytes as `data`."""
    if opcode == TEXT:
        return json.loads(payload)
    header, data = split_binary(payload)
    return json.loads(header) | {"data": data}


class FakeSocket:
    def __init__(self, client: Client) -> None:
        self.heard: list[Any] = []
        self.closed_with: CloseCode | None = None
        self.connection = Connection(client, self.write, self.close)

    def write(self, frames: Frames) -> None:
        if self.closed_with is None:
            self.heard += [read_frame(*each) for each in unframed(frames)]

    def close(self, code: CloseCode, params: Params) -> None:
        self.closed_with = self.closed_with or code

    def take(self) -> list[Any]:
        heard, self.heard = self.heard, []
        return heard


class Stage:
    def __init__(
        self,
        kind: str,
        state: str = "",
        seats: Sequence[Seat] = (),
        beside: "Stage | None" = None,
        **fields: Any,
    ) -> None:
        """It shares the clock and the worker's time of the stage `beside`."""
        server = Server(pk=1, game=Game(pk=1, kind=kind), keep_empty=timedelta(days=1), **fields)
        self.clock: FakeClock = beside.clock if beside else FakeClock()
        self.scheduler: Scheduler = beside.scheduler if beside else Scheduler(self.clock)
        self.writer = FakeWriter()
        self.term = LeaseTerm("test", math.inf)
        config = RoomConfig.of(server)
        self.runner = RoomRunner(config, self.term, self.writer, self.scheduler, lambda _: None)
        self.room: Any = self.runner.room
        with patch.object(storage, "read_rows", return_value=([hash_key(HOST_KEY)], [])):
            self.room.load(state)
        self.runner.start(list(seats))

    def saved(self) -> tuple[str, list[Seat]]:
        """The state and the held seats, to start another stage from."""
        seats = [
            Seat(
                each.id,
                name=each.name,
                player=Player(each.player_id) if each.player_id else None,
                key_hash=each.key_hash,
            )
            for each in self.room.members.values()
            if each.seat_id
        ]
        return self.room.dump(), seats

    def join(self, **fields: Any) -> FakeSocket:
        socket = FakeSocket(client(**fields))
        self.runner.attach(socket.connection)
        return socket

    def deliver(self, socket: FakeSocket, message: object, age: float = 0) -> None:
        data = message if isinstance(message, bytes) else msgspec.json.encode(message)
        self.runner.deliver(socket.connection, data, age)

    async def commit(self, error: Exception | None = None) -> None:
        """Lets the oldest waiting write succeed, or fail."""
        await settle()
        write = self.writer.waiting.pop(0)
        write.set_exception(error) if error else write.set_result(None)
        await settle()

    async def commit_all(self) -> None:
        await settle()
        while self.writer.waiting:
            await self.commit()


async def settle() -> None:
    """Runs every task that is ready."""
    for _ in range(10):
        await asyncio.sleep(0)
