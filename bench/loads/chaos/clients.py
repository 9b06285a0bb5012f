"""The clients of a chaos run. They reconnect when a socket closes, and record what they receive.

They have no timeouts, so a message that the site drops silently leaves a client behind, and the
checker finds that.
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
    DataRead,
    QuizHistory,
    QuizSession,
    QuizUpdate,
    RelayEvent,
    RelayHistory,
    RelaySession,
)

RETRY_SECONDS = 0.3
SEND_INTERVAL_SECONDS = 0.1
NAME_RACE_SECONDS = 3
AWARDS_PER_ROUND = 10


@dataclass
class Cluster:
    """Sends each socket and request to a random worker, whether it is up or not."""

    ports: list[int]
    http: httpx.AsyncClient
    rng: Random
    # Once set, clients stay connected but send nothing new.
    draining: asyncio.Event = field(default_factory=asyncio.Event)

    def url(self, scheme: str, path: str) -> str:
        return f"{scheme}://{HOST}:{self.rng.choice(self.ports)}{path}"

    async def post(self, path: str, body: object) -> httpx.Response | None:
        with suppress(httpx.TransportError):
            response = await self.http.post(self.url("http", path), json=body)
            return response if response.status_code == 200 else None
        return None

    async def post_with_retry(self, path: str, body: object) -> httpx.Response:
        while (response := await self.post(path, body)) is None:  # noqa: ASYNC110
            await asyncio.sleep(RETRY_SECONDS)
        return response

    async def keep_connected(
        self, path: str, handler: Callable[[ClientConnection, float], Awaitable[None]]
    ) -> None:
        while True:
            requested_at, url = monotonic(), self.url("ws", path)
            opening = connect(url, proxy=None, open_timeout=None, ping_interval=None)
            with suppress(OSError, WebSocketException):
                async with opening as socket:
                    await handler(socket, requested_at)
            await asyncio.sleep(self.rng.uniform(0, 2 * RETRY_SECONDS))


async def send(socket: ClientConnection, message: object) -> None:
    """Ignores a closed socket. The reader sees the close too, after all earlier messages."""
    with suppress(WebSocketException):
        await socket.send(json.dumps(message))


class RelayRoom:
    """One more client than there are seats, and a task that merges numbers into the room's data."""

    def __init__(self, cluster: Cluster, uid: str, seats: int) -> None:
        self.cluster = cluster
        self.history = RelayHistory(seats)
        self._socket_path = f"/relay/{uid}"
        self._data_path = f"/relay/api/room/data/{uid}"

    @classmethod
    async def open(cls, cluster: Cluster, name: str, seats: int) -> "RelayRoom":
        room = {"game": "Chaos", "version": "1", "name": name, "limit": seats, "data": {"list": []}}
        return cls(
            cluster,
            (await cluster.post_with_retry("/relay/api/room", room)).json()["data"]["uid"],
            seats,
        )

    @property
    def all_connected(self) -> bool:
        joined = [
            session for session in self.history.sessions if session.is_open and session.receipts
        ]
        return len(joined) == self.history.seats

    async def play(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._merge())
            for _ in range(self.history.seats + 1):
                group.create_task(self.cluster.keep_connected(self._socket_path, self._run_session))

    async def read_final_state(self) -> None:
        reply = await self.cluster.http.get(self.cluster.url("http", self._data_path))
        self.history.stored = reply.json()["data"]["list"]

    async def _merge(self) -> None:
        for number in count(1):
            if self.cluster.draining.is_set():
                return
            requested_at, change = monotonic(), {"data": {"list": [number]}, "merge": True}
            response = await self.cluster.post(self._data_path, change)
            if response and (reply := response.json())["status"] == "success":
                self.history.merged.append(number)
                self._record_data(requested_at, reply["data"])
            await asyncio.sleep(2 * SEND_INTERVAL_SECONDS)

    def _record_data(self, requested_at: float, room: dict[str, Any]) -> None:
        self.history.reads.append(DataRead(requested_at, monotonic(), room["data"]["list"]))

    async def _run_session(self, socket: ClientConnection, requested_at: float) -> None:
        first = json.loads(await socket.recv())
        if first["code"] in ("connected", "room_full"):
            self._record_data(requested_at, first["data"]["room"])
        if first["code"] != "connected":
            return
        session = RelaySession(first["data"]["uid"], first["data"]["players"], monotonic())
        self.history.sessions.append(session)
        sending = asyncio.create_task(self._send_messages(socket, session))
        try:
            async for text in socket:
                match json.loads(text):
                    case {"code": "msg_sent", "data": {"msg": {"id": number}}}:
                        session.receipts.append(number)
                    case {"code": "broadcast", "sender": sender, "data": {"id": number}}:
                        session.received.append(RelayEvent("broadcast", sender, number))
                    case {"code": "player_join" | "player_leave" as code, "sender": sender}:
                        session.received.append(RelayEvent(code, sender))
        finally:
            session.is_open = False
            sending.cancel()

    async def _send_messages(self, socket: ClientConnection, session: RelaySession) -> None:
        while not self.cluster.draining.is_set():
            session.sent_at.append(monotonic())
            await send(socket, {"id": len(session.sent_at), "msg": "hello"})
            await asyncio.sleep(SEND_INTERVAL_SECONDS)


class Quiz:
    """The host awards points and opens rounds, players buzz, and new players race for each name."""

    def __init__(self, cluster: Cluster, keys: dict[str, str]) -> None:
        self.cluster = cluster
        self.history = QuizHistory()
        self.ack_latencies: list[float] = []
        self._code, self._host = {"gameCode": keys["gameCode"]}, keys
        self._players: dict[str, dict[str, str]] = {}
        self._commands = count(1)
        self._pending: tuple[str, dict[str, Any]] | None = None
        self._sent_at = 0.0

    @classmethod
    async def open(cls, cluster: Cluster, players: int) -> "Quiz":
        quiz = cls(cluster, (await cluster.post_with_retry("/api/game", {})).json())
        for alias in (f"Player {number}" for number in range(players)):
            seat = (
                await cluster.post_with_retry("/api/game/join", quiz._code | {"alias": alias})
            ).json()
            quiz._players[alias] = quiz._code | seat
        return quiz

    @property
    def all_connected(self) -> bool:
        present = [
            session for session in self.history.sessions if session.is_open and session.updates
        ]
        return len(present) == len(self._players) + 1

    async def play(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._race_for_names())
            for keys in (self._host, *self._players.values()):
                group.create_task(self._run_client(keys))

    async def read_final_state(self) -> None:
        export = await self.cluster.post_with_retry(
            "/api/game/export", self._host | {"table": "ledger"}
        )
        rows = csv.DictReader(io.StringIO(export.content.decode("utf-8-sig")))
        self.history.ledger = [Award(row["Player"], int(row["Points"])) for row in rows]
        async with connect(self.cluster.url("ws", "/ws/buzzar"), proxy=None) as socket:
            await command(socket, "game.subscribe", self._host)
            participants = json.loads(await socket.recv())["payload"]["participants"]
        self.history.seats = {each["alias"]: each["id"] for each in participants}

    async def _race_for_names(self) -> None:
        async def join_as(alias: str) -> None:
            if seat := await self.cluster.post("/api/game/join", self._code | {"alias": alias}):
                self.history.seats_given.append((alias, seat.json()["userId"]))

        while not self.cluster.draining.is_set():
            alias = f"Newcomer {len(self.history.seats_given)} {self.cluster.rng.getrandbits(16)}"
            await asyncio.gather(*(join_as(alias) for _ in range(3)))
            await asyncio.sleep(NAME_RACE_SECONDS)

    async def _run_client(self, keys: dict[str, str]) -> None:
        async def handler(socket: ClientConnection, requested_at: float) -> None:
            self.history.sessions.append(session := QuizSession(requested_at))
            try:
                await self._run_session(socket, session, keys)
            finally:
                session.is_open = False

        await self.cluster.keep_connected("/ws/buzzar", handler)

    async def _run_session(
        self, socket: ClientConnection, session: QuizSession, keys: dict[str, str]
    ) -> None:
        await command(socket, "game.subscribe", keys)
        if keys is self._host:
            await self._send_host_command(socket)
        buzzed_in = None
        async for text in socket:
            match json.loads(text):
                case {"destination": "buzzar.game.update", "payload": state}:
                    session.updates.append(read_update(state))
                    if "userId" in keys and state["inputEnabled"] and state["round"] != buzzed_in:
                        buzzed_in = state["round"]
                        await command(socket, "participant.buzz", keys | {"round": buzzed_in})
                case {"destination": "buzzar.ack"} if keys is self._host:
                    self.ack_latencies.append(monotonic() - self._sent_at)
                    self._pending = None
                    await asyncio.sleep(SEND_INTERVAL_SECONDS)
                    await self._send_host_command(socket)

    async def _send_host_command(self, socket: ClientConnection) -> None:
        """Resends the unacknowledged command if there is one, and otherwise sends a new one."""
        if not self._pending and not self.cluster.draining.is_set():
            self._pending, self._sent_at = self._new_command(), monotonic()
        if self._pending:
            await command(socket, *self._pending)

    def _new_command(self) -> tuple[str, dict[str, Any]]:
        number = next(self._commands)
        payload = self._host | {"id": str(number)}
        if number % (AWARDS_PER_ROUND + 1) == 1:
            return "game.nextRound", payload | {"questionType": "Buzz"}
        award = Award(self.cluster.rng.choice([*self._players]), self.cluster.rng.randint(1, 1000))
        self.history.awards.append(award)
        user_id = self._players[award.alias]["userId"]
        return "game.addPoints", payload | {"userId": user_id, "points": award.points}


async def command(socket: ClientConnection, name: str, payload: object) -> None:
    await send(socket, {"destination": f"buzzar.{name}", "payload": payload})


def read_update(state: dict[str, Any]) -> QuizUpdate:
    points = {each["alias"]: each["points"] for each in state["participants"] if each["points"]}
    buzzes = [buzz["user"]["alias"] for buzz in state["buzzes"]]
    return QuizUpdate(monotonic(), points, state["round"], buzzes)
