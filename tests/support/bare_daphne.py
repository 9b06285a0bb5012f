"""Daphne with one small consumer, and its client, in a process that a test can look into.

Importing Daphne's server installs a reactor, so this cannot run in the tests' own process.
"""

import asyncio
import gc
import sys

import django
from daphne.server import Server
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

from tests.support.waiting import until

django.setup()

from rooms.transport.consumer import SocketConsumer  # noqa: E402
from rooms.transport.daphne_http import BoundedRequest  # noqa: E402
from rooms.transport.daphne_patch import DaphneTransport, patch_daphne  # noqa: E402
from rooms.transport.framing import frame  # noqa: E402


class Echo(SocketConsumer):
    async def connect(self):
        await self.accept()

    def receive_text(self, data):
        if data == b"fail":
            raise ZeroDivisionError
        return self.echo_later(data) if data == b"slow" else self.buffer.send(frame(data))

    async def echo_later(self, data):
        for _ in range(10):
            await asyncio.sleep(0)
        self.buffer.send(frame(data))


async def frames_wait_for_a_slow_one(url):
    texts = ["a", "slow", "b", "slow", "slow", "c"]
    async with connect(url) as client:
        for _ in range(2):
            frames = (Frame(Opcode.TEXT, text.encode()).serialize(mask=True) for text in texts)
            client.transport.write(b"".join(frames))
            assert [await client.recv() for _ in texts] == texts


async def a_failure_ends_one_socket(url):
    async with connect(url) as victim, connect(url) as neighbour:
        await victim.send("before")
        await victim.send("fail")
        assert await victim.recv() == "before"
        await victim.wait_closed()
        assert victim.close_code == 1011
        await neighbour.send("still here")
        assert await neighbour.recv() == "still here"


async def closed_sockets_are_freed_without_a_collection(url):
    def left():
        kinds = Echo, DaphneTransport, BoundedRequest
        return [each for each in gc.get_objects() if type(each) in kinds]

    async with connect(url):
        assert left()
    await until(lambda: not left())


async def check(server):
    try:
        await until(lambda: server.listening_addresses)
        url = "ws://{}:{}/".format(*server.listening_addresses[0])
        await frames_wait_for_a_slow_one(url)
        await closed_sockets_are_freed_without_a_collection(url)
        await a_failure_ends_one_socket(url)
    finally:
        server.stop()


gc.disable()
patch_daphne(lambda: asyncio.ensure_future(asyncio.sleep(0)))
daphne = Server(Echo.as_asgi(), ["tcp:port=0:interface=127.0.0.1"])
daphne.ready_callable = lambda: tasks.append(asyncio.ensure_future(check(daphne)))
tasks = []
daphne.run()
sys.exit(tasks[0].result())
