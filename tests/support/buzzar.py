"""Quizzes for tests: over the network, and on a `Stage`."""

import asyncio
import csv
import io
from unittest.mock import patch
from uuid import uuid4

from bench.harness.messages import merged_view
from bench.harness.stage import HOST_KEY, Stage, client
from buzzar import storage
from rooms.seats import hash_key
from tests.support.sockets import open_socket
from tests.support.waiting import PATIENCE

PARTICIPANT_COMMANDS = ("buzz", "answer", "heartbeat", "chooseTeam")


def envelope(command, **payload):
    group = "participant" if command in PARTICIPANT_COMMANDS else "game"
    return {"destination": f"buzzar.{group}.{command}", "payload": payload}


class Caller:
    """A socket with the credentials that its commands carry, and the latest that it was shown."""

    def __init__(self, socket, credentials):
        self.socket = socket
        self.credentials = credentials
        self.id = credentials.get("userId")
        self.state = {}

    async def send(self, command, **payload):
        await self.socket.send(envelope(command, **self.credentials | payload))

    async def next(self):
        message = await self.socket.next()
        if message.get("destination") in ("buzzar.game.update", "buzzar.game.view"):
            self.state = merged_view(self.state, message["payload"])
        return message

    async def attempt(self, command, **payload):
        """The error's code, or None once the command is acknowledged."""
        payload = {"id": uuid4().hex} | payload
        await self.send(command, **payload)
        while True:
            answer = (await self.next()).get("payload", {})
            if answer.get("id") == payload["id"]:
                return answer.get("code")

    async def do(self, command, **payload):
        error = await self.attempt(command, **payload)
        assert error is None, error

    async def sees(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (self.state and condition(self.state)):
                await self.next()
        return self.state

    async def look(self, view=None):
        """The state as it is now. The acknowledgement marks the end of older ones."""
        await self.do("subscribe", view=view)
        await self.send("subscribe", view=view)
        while not (await self.next()).get("destination", "").startswith("buzzar.game."):
            pass
        return self.state


class Quiz:
    def __init__(self, site, code, key):
        self.site = site
        self.code = code
        self.key = key

    @classmethod
    async def create(cls, site, **fields):
        response = await site.http.post("/api/game", json=fields)
        assert response.status_code == 200, response.text
        return cls(site, response.json()["gameCode"], response.json()["adminKey"])

    @property
    def id(self):
        return self.site.query("SELECT id FROM rooms_server WHERE code = ?", self.code)[0][0]

    async def join(self, alias, code=None):
        body = {"alias": alias, "gameCode": code or self.code}
        return await self.site.http.post("/api/game/join", json=body)

    async def caller(self, credentials, view=None, via=None):
        """A plain client that has sent nothing yet, or a page that shows `view`."""
        options = {"subprotocols": ["gamesite"]} if view else {}
        if via:
            socket = await open_socket(via.url, "/ws/buzzar", **options)
        else:
            socket = await self.site.socket("/ws/buzzar", **options)
        caller = Caller(socket, {"gameCode": self.code} | credentials)
        if view:
            await caller.send("subscribe", view=view)
            await caller.sees(bool)
        return caller

    async def host(self, view=None):
        return await self.caller({"adminKey": self.key}, view)

    async def viewer(self, view=None):
        viewer = await self.caller({}, view)
        if view is None:
            await viewer.look()
        return viewer

    async def player(self, alias, view=None, via=None):
        response = await self.join(alias)
        assert response.status_code == 200, response.text
        return await self.caller(response.json(), view, via)

    async def export(self, table, **fields):
        body = {"gameCode": self.code, "adminKey": self.key, "table": table} | fields
        return await self.site.http.post("/api/game/export", json=body)

    async def table(self, table):
        text = (await self.export(table)).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))


def points(state):
    return {each["alias"]: each["points"] for each in state["participants"]}


def order(state):
    return [buzz["user"]["alias"] for buzz in state["buzzes"]]


class StagedQuiz(Stage):
    def __init__(self, state="", seats=(), pack=None, autopilot=False, **fields):
        if pack:
            fields["options"] = {"pack": "Pack", "autopilot": autopilot}
        with patch.object(storage, "read_pack", return_value=pack):
            super().__init__("buzzar", state, seats, code="000123", **fields)
        self.host = self.client(adminKey=HOST_KEY)

    def client(self, round_trip=0.0, **credentials):
        socket = self.join(role=None, round_trip=round_trip)
        socket.credentials, socket.age = credentials, 0.0
        return socket

    def player(self, alias, round_trip=0.0):
        user_id = self.room.join(client(name=alias, key_hash=hash_key(alias)), [])
        socket = self.client(round_trip, userId=user_id, userKey=alias)
        self.say(socket, "heartbeat")
        return socket

    def say(self, socket, command, **payload):
        message = envelope(command, gameCode="000123", **socket.credentials | payload)
        self.deliver(socket, message, socket.age)

    async def run(self, seconds=0):
        """Lets time pass, and every commit succeed."""
        self.clock.advance(seconds)
        await self.commit_all()


def updates(client):
    heard = client.take()
    return [each["payload"] for each in heard if each["destination"] == "buzzar.game.update"]


def refusals(client):
    heard = client.take()
    return [each["payload"]["code"] for each in heard if each["destination"] == "buzzar.error"]
