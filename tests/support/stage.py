"""A room on its own: the test holds its clock, its commits and its sockets."""

import asyncio
import json
import math
from datetime import timedelta

from rooms.models import Game, Server
from rooms.runtime.frames import payloads
from rooms.runtime.keeper import Keeper
from rooms.runtime.lease import Term
from rooms.runtime.members import Connection, Visitor
from rooms.runtime.records import Record
from tests.support.clock import FakeClock


class FakeWriter:
    def __init__(self):
        self.waiting = []
        self.behind = []

    def run(self, job):
        self.waiting.append(future := asyncio.get_running_loop().create_future())
        return future

    def submit(self, job, then):
        self.run(job).add_done_callback(lambda write: then(None, write.exception()))

    def run_behind(self, job):
        self.behind.append(job)


class Client:
    def __init__(self, visitor):
        self.heard = []
        self.closed_with = None
        self.connection = Connection(visitor, self.write, self.shut)

    def write(self, frames):
        if self.closed_with is None:
            self.heard += [json.loads(payload) for payload in payloads(frames)]

    def shut(self, code, message):
        self.closed_with = self.closed_with or code

    def take(self):
        heard, self.heard = self.heard, []
        return heard


class Stage:
    def __init__(self, kind, state="", **fields):
        server = Server(pk=1, game=Game(pk=1, kind=kind), keep_empty=timedelta(days=1), **fields)
        self.clock, self.writer = FakeClock(), FakeWriter()
        self.term = Term("test", math.inf)
        self.keeper = Keeper(
            Record.of(server), self.term, self.writer, self.clock, lambda keeper: None
        )
        self.room = self.keeper.room
        self.room.load(state)
        self.keeper.start()

    def join(self, **visitor):
        client = Client(Visitor("127.0.0.1", **visitor))
        self.keeper.attach(client.connection)
        return client

    async def commit(self, error=None):
        """Lets the oldest waiting write succeed, or fail."""
        await settle()
        write = self.writer.waiting.pop(0)
        write.set_exception(error) if error else write.set_result(None)
        await settle()


async def settle():
    """Lets every task that can run, run."""
    for _ in range(10):
        await asyncio.sleep(0)
