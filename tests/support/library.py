"""The client library in Node, and a library client written by hand."""

import asyncio
import json
from asyncio.subprocess import PIPE
from pathlib import Path
from uuid import uuid4

from bench.harness.stage import Stage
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


class Table(Stage):
    """A relay room on its own, with the clock and the commits in the test's hands."""

    def __init__(self, state="", seats=(), fence=1):
        super().__init__("relay", state, seats, fence=fence)

    async def sit(self, seat, **query):
        client = self.join(seat=seat, query=query)
        await self.commit_all()
        client.welcome = client.take()[-1]
        return client

    def say(self, client, t, **fields):
        self.deliver(client, {"t": t} | fields)

    async def ask(self, client, t, **fields):
        """The request's result, or the code of its refusal."""
        n = self.room.hub.sessions[client.connection.member.id].last_request + 1
        self.say(client, t, n=n, **fields)
        await self.commit_all()
        answer = next(each for each in client.heard if each.get("n") == n)
        return answer.get("code", answer.get("value"))

    @property
    def host(self):
        return self.room.hub.election.host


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
