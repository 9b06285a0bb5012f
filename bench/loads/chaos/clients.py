"""Relay and quiz clients. They reconnect when a socket closes, and record what they receive.

They have no timeouts, so a message that the site drops silently leaves a client behind, and the
checker finds that.
"""

import asyncio
import json
from collections.abc import Iterator
from itertools import count
from time import monotonic
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from bench.harness.stats import Stats
from bench.loads.chaos.cluster import Cluster, command, send
from bench.loads.chaos.history import (
    Award,
    DataRead,
    QuizHistory,
    QuizSession,
    QuizUpdate,
    RelayEvent,
    RelayHistory,
    RelaySession,
    quiz_violations,
    relay_violations,
)

SEND_INTERVAL_SECONDS = 0.1
NAME_RACE_SECONDS = 3
AWARDS_PER_ROUND = 10


class RelayRoom:
    """One more client than there are seats, and a task that merges numbers into the room's data."""

    def __init__(self, cluster: Cluster, uid: str, seats: int) -> None:
        self.cluster = cluster
        self.history = RelayHistory(seats)
        self._socket_path = f"/relay/{uid}"
        self._data_path = f"/relay/api/room/data/{uid}"

    @classmethod
    async def open(cls, cluster: Cluster, seats: int) -> "RelayRoom":
        name = f"Room {cluster.rng.getrandbits(40)}"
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

    def violations(self) -> Iterator[str]:
        return relay_violations(self.history)

    def counts(self) -> Stats:
        sessions = self.history.sessions
        return {
            "relay seats taken": len(sessions),
            "relay messages checked": sum(len(each.received) for each in sessions),
            "room data merges": len(self.history.merged),
        }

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
        rows = await self.cluster.export(self._host, "ledger")
        self.history.ledger = [Award(row["Player"], int(row["Points"])) for row in rows]
        async with connect(self.cluster.url("ws", "/ws/buzzar"), proxy=None) as socket:
            await command(socket, "game.subscribe", self._host)
            reply = json.loads(await socket.recv())["payload"]
        if (participants := reply.get("participants")) is None:
            raise RuntimeError(f"The quiz refused its host: {reply}")
        self.history.seats = {each["alias"]: each["id"] for each in participants}

    def violations(self) -> Iterator[str]:
        return quiz_violations(self.history)

    def counts(self) -> Stats:
        history = self.history
        return {
            "quiz sockets": len(history.sessions),
            "quiz updates checked": sum(len(each.updates) for each in history.sessions),
            "quiz awards": len(history.awards),
            "quiz names raced for": len(history.seats_given),
        }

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


def read_update(state: dict[str, Any]) -> QuizUpdate:
    points = {each["alias"]: each["points"] for each in state["participants"] if each["points"]}
    buzzes = [buzz["user"]["alias"] for buzz in state["buzzes"]]
    return QuizUpdate(monotonic(), points, state["round"], buzzes)
