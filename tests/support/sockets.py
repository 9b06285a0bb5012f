"""A WebSocket client that speaks JSON and never waits forever."""

import asyncio
import json
import socket
from urllib.parse import urlsplit

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from rooms.messages import format_message
from tests.support.waiting import PATIENCE


async def open_socket(url, path, *, token=None, headers=None, host_name=None, **options):
    if host_name:
        # Only the Host header changes; the connection stays on loopback.
        options["sock"] = socket.create_connection(("127.0.0.1", urlsplit(url).port))
        url = url.replace("127.0.0.1", host_name)
    if token is not None:
        options["subprotocols"] = ["gamesite", f"seat.{token}"]
    defaults = {"proxy": None, "max_size": None, "max_queue": None, "ping_interval": None}
    connection = await connect(
        f"ws{url.removeprefix('http')}{path}",
        additional_headers=headers,
        open_timeout=PATIENCE,
        **defaults | options,
    )
    return Socket(connection)


def worded(message):
    """A page's notice or closing, as its reader sees it."""
    return format_message(message["code"], message["params"])


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.texts = []

    async def send(self, message):
        await self.connection.send(json.dumps(message, separators=(",", ":")))

    async def send_raw(self, data):
        await self.connection.send(data)

    async def text(self):
        async with asyncio.timeout(PATIENCE):
            self.texts.append(await self.connection.recv())
        return self.texts[-1]

    async def next(self):
        return json.loads(await self.text())

    async def find(self, matches=None, **fields):
        """Reads on to the first message that matches."""
        async with asyncio.timeout(PATIENCE):
            while True:
                message = await self.next()
                if fields.items() <= message.items() and (not matches or matches(message)):
                    return message

    async def rest(self):
        """Reads until the server closes. Returns the messages and the close code."""
        messages = []
        async with asyncio.timeout(PATIENCE):
            try:
                while True:
                    messages.append(await self.next())
            except ConnectionClosed:
                return messages, self.connection.close_code

    async def close_code(self):
        return (await self.rest())[1]

    async def close(self):
        await self.connection.close()

    def cut(self):
        """As when the network goes: no goodbye."""
        if self.connection.state is not State.CLOSED:
            self.connection.transport.abort()
