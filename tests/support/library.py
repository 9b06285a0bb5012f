"""The client library in Node, and a library client written by hand."""

import asyncio
import json
from asyncio.subprocess import PIPE
from pathlib import Path
from uuid import uuid4

from tests.support.waiting import PATIENCE, program, until

API = "/relay/api/v1"


class Node:
    """Evaluates JavaScript expressions. puppet.js says what they can use."""

    async def start(self, library="", *urls):
        script = Path(__file__).with_name("puppet.js")
        command = [
            program("node"),
            "--no-warnings",
            "--experimental-websocket",
            script,
            library,
            *urls,
        ]
        self.process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, limit=2**24
        )
        return self

    async def stop(self):
        self.process.stdin.close()
        assert await self.process.wait() == 0

    async def __call__(self, expression):
        self.process.stdin.write(f"{json.dumps(expression)}\n".encode())
        async with asyncio.timeout(3 * PATIENCE):
            answer = json.loads(await self.process.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer.get("value")

    async def until(self, expression, patience=PATIENCE):
        return await until(lambda: self(expression), patience)

    async def enter(self, name, call, **options):
        """Makes the global `name` the room that this call of a new player's leads to."""
        player = f"site('{name}', {json.dumps(options)})"
        await self(f"void (globalThis.{name} = await listen({player}.{call}))")


def workers(site):
    return getattr(site, "workers", [site])


async def ticket(site, route="rooms", **wish):
    response = await site.http.post(f"{API}/{route}", json={"game": uuid4().hex} | wish)
    assert response.status_code == 200, response.text
    return response.json()


async def connect(site, ticket, query=""):
    """A socket with its `welcome`."""
    offers = ["gamesite.relay.v1", f"seat.{ticket['token']}"]
    socket = await site.socket(f"/relay/v1/{ticket['id']}?{query}", subprotocols=offers)
    socket.welcome = await socket.find(t="welcome")
    return socket
