"""The clients of a chaos run. They come back when their socket ends, and note all that they see.

None has a time-out, so whatever the site drops in silence shows as a client that is behind.
"""

import asyncio
import csv
import io
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from random import Random
from time import monotonic
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from bench.harness.services import HOST
from bench.loads.chaos.history import (
    Award,
    Heard,
    QuizHistory,
    Reading,
    RelayHistory,
    Stay,
    Update,
    Visit,
)

RETRY_SECONDS = 0.3
PACE_SECONDS = 0.1
NEWCOMER_SECONDS = 3
AWARDS_A_ROUND = 10


@dataclass
class Site:
    """Each socket and request goes to any worker, dead or alive."""

    ports: list[int]
    http: httpx.AsyncClient
    rng: Random
    # Once set, clients stay connected and start nothing new.
    hush: asyncio.Event = field(default_factory=asyncio.Event)

    def url(self, scheme: str, path: str) -> str:
        return f"{scheme}://{HOST}:{self.rng.choice(self.ports)}{path}"

    async def post(self, path: str, body: object) -> httpx.Response | None:
        with suppress(httpx.TransportError):
            response = await self.http.post(self.url("http", path), json=body)
            return response if response.status_code == 200 else None
        return None

    async def insist(self, path: str, body: object) -> httpx.Response:
        while (response := await self.post(path, body)) is None:  # noqa: ASYNC110
            await asyncio.sleep(RETRY_SECONDS)
        return response

    async def keep_connected(
        self, path: str, converse: Callable[[ClientConnection, float], Awaitable[None]]
    ) -> None:
        while True:
            asked_at, url = monotonic(), self.url("ws", path)
            opening = connect(url, proxy=None, open_timeout=None, ping_interval=None)
            with suppress(OSError, WebSocketException):
                async with opening as socket:
                    await converse(socket, asked_at)
            await asyncio.sleep(self.rng.uniform(0, 2 * RETRY_SECONDS))


async def send(socket: ClientConnection, message: object) -> None:
    """The reader meets the same close, after all that came before it."""
    with suppress(WebSocketException):
        await socket.send(json.dumps(message))


class RelayRoom:
    """More clients want in than there are seats, and one merges numbers into its data."""

    def __init__(self, site: Site, uid: str, seats: int) -> None:
        self.site = site
        self.history = RelayHistory(seats)
        self._socket_path = f"/relay/{uid}"
        self._data_path = f"/relay/api/room/data/{uid}"

    @classmethod
    async def open(cls, site: Site, name: str, seats: int) -> "RelayRoom":
        room = {"game": "Chaos", "version": "1", "name": name, "limit": seats, "data": {"list": []}}
        return cls(site, (await site.insist("/relay/api/room", room)).json()["data"]["uid"], seats)

    @property
    def is_full(self) -> bool:
        seated = [visit for visit in self.history.visits if visit.is_open and visit.receipts]
        return len(seated) == self.history.seats

    async def play(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._merge())
            for _ in range(self.history.seats + 1):
                group.create_task(self.site.keep_connected(self._socket_path, self._visit))

    async def read_outcome(self) -> None:
        reply = await self.site.http.get(self.site.url("http", self._data_path))
        self.history.stored = reply.json()["data"]["list"]

    async def _merge(self) -> None:
        for number in count(1):
            if self.site.hush.is_set():
                return
            asked_at, change = monotonic(), {"data": {"list": [number]}, "merge": True}
            response = await self.site.post(self._data_path, change)
            if response and (reply := response.json())["status"] == "success":
                self.history.merged.append(number)
                self._note_data(asked_at, reply["data"])
            await asyncio.sleep(2 * PACE_SECONDS)

    def _note_data(self, asked_at: float, room: dict[str, Any]) -> None:
        self.history.readings.append(Reading(asked_at, monotonic(), room["data"]["list"]))

    async def _visit(self, socket: ClientConnection, asked_at: float) -> None:
        first = json.loads(await socket.recv())
        if first["code"] in ("connected", "room_full"):
            self._note_data(asked_at, first["data"]["room"])
        if first["code"] != "connected":
            return
        visit = Visit(first["data"]["uid"], first["data"]["players"], monotonic())
        self.history.visits.append(visit)
        talking = asyncio.create_task(self._talk(socket, visit))
        try:
            async for text in socket:
                match json.loads(text):
                    case {"code": "msg_sent", "data": {"msg": {"id": number}}}:
                        visit.receipts.append(number)
                    case {"code": "broadcast", "sender": sender, "data": {"id": number}}:
                        visit.heard.append(Heard("broadcast", sender, number))
                    case {"code": "player_join" | "player_leave" as code, "sender": sender}:
                        visit.heard.append(Heard(code, sender))
        finally:
            visit.is_open = False
            talking.cancel()

    async def _talk(self, socket: ClientConnection, visit: Visit) -> None:
        while not self.site.hush.is_set():
            visit.sent_at.append(monotonic())
            await send(socket, {"id": len(visit.sent_at), "msg": "hello"})
            await asyncio.sleep(PACE_SECONDS)


class Quiz:
    """The host gives points and opens rounds, players buzz, and newcomers race for each name."""

    def __init__(self, site: Site, keys: dict[str, str]) -> None:
        self.site = site
        self.history = QuizHistory()
        self.waits: list[float] = []
        self._code, self._host = {"gameCode": keys["gameCode"]}, keys
        self._players: dict[str, dict[str, str]] = {}
        self._commands = count(1)
        self._unanswered: tuple[str, dict[str, Any]] | None = None
        self._given_at = 0.0

    @classmethod
    async def open(cls, site: Site, players: int) -> "Quiz":
        quiz = cls(site, (await site.insist("/api/game", {})).json())
        for alias in (f"Player {number}" for number in range(players)):
            seat = (await site.insist("/api/game/join", quiz._code | {"alias": alias})).json()
            quiz._players[alias] = quiz._code | seat
        return quiz

    @property
    def is_full(self) -> bool:
        present = [stay for stay in self.history.stays if stay.is_open and stay.updates]
        return len(present) == len(self._players) + 1

    async def play(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._send_newcomers())
            for keys in (self._host, *self._players.values()):
                group.create_task(self._attend(keys))

    async def read_outcome(self) -> None:
        export = await self.site.insist("/api/game/export", self._host | {"table": "ledger"})
        rows = csv.DictReader(io.StringIO(export.content.decode("utf-8-sig")))
        self.history.ledger = [Award(row["Player"], int(row["Points"])) for row in rows]
        async with connect(self.site.url("ws", "/ws/buzzar"), proxy=None) as socket:
            await command(socket, "game.subscribe", self._host)
            participants = json.loads(await socket.recv())["payload"]["participants"]
        self.history.seats = {each["alias"]: each["id"] for each in participants}

    async def _send_newcomers(self) -> None:
        async def ask_for(alias: str) -> None:
            if seat := await self.site.post("/api/game/join", self._code | {"alias": alias}):
                self.history.seats_given.append((alias, seat.json()["userId"]))

        while not self.site.hush.is_set():
            alias = f"Newcomer {len(self.history.seats_given)} {self.site.rng.getrandbits(16)}"
            await asyncio.gather(*(ask_for(alias) for _ in range(3)))
            await asyncio.sleep(NEWCOMER_SECONDS)

    async def _attend(self, keys: dict[str, str]) -> None:
        async def converse(socket: ClientConnection, asked_at: float) -> None:
            self.history.stays.append(stay := Stay(asked_at))
            try:
                await self._follow(socket, stay, keys)
            finally:
                stay.is_open = False

        await self.site.keep_connected("/ws/buzzar", converse)

    async def _follow(self, socket: ClientConnection, stay: Stay, keys: dict[str, str]) -> None:
        await command(socket, "game.subscribe", keys)
        if keys is self._host:
            await self._give_command(socket)
        buzzed_in = None
        async for text in socket:
            match json.loads(text):
                case {"destination": "buzzar.game.update", "payload": state}:
                    stay.updates.append(read_update(state))
                    if "userId" in keys and state["inputEnabled"] and state["round"] != buzzed_in:
                        buzzed_in = state["round"]
                        await command(socket, "participant.buzz", keys | {"round": buzzed_in})
                case {"destination": "buzzar.ack"} if keys is self._host:
                    self.waits.append(monotonic() - self._given_at)
                    self._unanswered = None
                    await asyncio.sleep(PACE_SECONDS)
                    await self._give_command(socket)

    async def _give_command(self, socket: ClientConnection) -> None:
        """A new one, or once more the one that has no answer yet."""
        if not self._unanswered and not self.site.hush.is_set():
            self._unanswered, self._given_at = self._new_command(), monotonic()
        if self._unanswered:
            await command(socket, *self._unanswered)

    def _new_command(self) -> tuple[str, dict[str, Any]]:
        number = next(self._commands)
        payload = self._host | {"id": str(number)}
        if number % (AWARDS_A_ROUND + 1) == 1:
            return "game.nextRound", payload | {"questionType": "Buzz"}
        award = Award(self.site.rng.choice([*self._players]), self.site.rng.randint(1, 1000))
        self.history.awards.append(award)
        user_id = self._players[award.alias]["userId"]
        return "game.addPoints", payload | {"userId": user_id, "points": award.points}


async def command(socket: ClientConnection, name: str, payload: object) -> None:
    await send(socket, {"destination": f"buzzar.{name}", "payload": payload})


def read_update(state: dict[str, Any]) -> Update:
    points = {each["alias"]: each["points"] for each in state["participants"] if each["points"]}
    buzzes = [buzz["user"]["alias"] for buzz in state["buzzes"]]
    return Update(monotonic(), points, state["round"], buzzes)
