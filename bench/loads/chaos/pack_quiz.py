"""A pack that runs on autopilot, while its players answer every question."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from bench.harness.packs import add_questions, host_pack, new_pack
from bench.harness.stats import Stats
from bench.loads.chaos.clients import read_update
from bench.loads.chaos.cluster import Cluster, command
from bench.loads.chaos.history import QuizSession
from bench.loads.chaos.pack_history import Answer, PackHistory, pack_violations
from buzzar.rules.pack import Question

# More than are asked in one batch of faults, at about ten seconds each.
QUESTIONS = 100
OPTIONS = ["Right", "Wrong", "Also wrong"]
SECONDS_TO_ANSWER = 5
HEARTBEAT_SECONDS = 5


class PackQuiz:
    def __init__(self, cluster: Cluster, host: dict[str, str]) -> None:
        self.cluster = cluster
        self.history = PackHistory(right=OPTIONS[0])
        self._host = host
        self._players: dict[str, dict[str, str]] = {}
        # By alias: the last question answered, and the answer that has had no reply, as sent.
        self._answered: dict[str, int] = {}
        self._pending: dict[str, tuple[Answer, dict[str, Any]]] = {}
        self._latest_question = 0

    @classmethod
    async def open(cls, cluster: Cluster, players: int) -> "PackQuiz":
        questions = [
            Question(text=str(number), options=OPTIONS, right=[0], seconds=SECONDS_TO_ANSWER)
            for number in range(1, QUESTIONS + 1)
        ]
        async with cluster.browser() as http:
            await add_questions(http, uid := await new_pack(http), questions)
            _room_id, host = await host_pack(http, uid, autopilot="on")
        quiz, code = cls(cluster, host), {"gameCode": host["gameCode"]}
        for alias in (f"Player {number}" for number in range(players)):
            seat = await cluster.post_with_retry("/api/game/join", code | {"alias": alias})
            quiz._players[alias] = code | seat.json()
        async with connect(cluster.url("ws", "/ws/buzzar"), proxy=None) as socket:
            await command(socket, "game.advance", host | {"id": "start"})
            while json.loads(await socket.recv())["destination"] != "buzzar.ack":
                pass
        return quiz

    @property
    def all_connected(self) -> bool:
        present = [each for each in self.history.sessions if each.is_open and each.updates]
        return len(present) == len(self._players)

    async def play(self) -> None:
        async with asyncio.TaskGroup() as group:
            for alias in self._players:
                group.create_task(self._run_client(alias))

    async def read_final_state(self) -> None:
        """Waits for a question that nobody has answered, since all before it are marked."""
        last = min(max(self._answered.values(), default=0), QUESTIONS - 1)
        while self._latest_question <= last:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        self.history.stored = [
            Answer(int(row["Round"]), row["Player"], row["Answer"])
            for row in await self.cluster.export(self._host, "answers")
        ]
        self.history.ledger = [
            (int(row["Round"]), row["Player"], int(row["Points"]))
            for row in await self.cluster.export(self._host, "ledger")
            if int(row["Points"])
        ]

    def violations(self) -> Iterator[str]:
        return pack_violations(self.history)

    def counts(self) -> Stats:
        return {
            "pack questions asked": self._latest_question,
            "pack answers acknowledged": len(self.history.acknowledged),
        }

    async def _run_client(self, alias: str) -> None:
        async def handler(socket: ClientConnection, requested_at: float) -> None:
            self.history.sessions.append(session := QuizSession(requested_at))
            beating = asyncio.create_task(self._send_heartbeats(socket, alias))
            try:
                await self._run_session(socket, session, alias)
            finally:
                session.is_open = False
                beating.cancel()

        await self.cluster.keep_connected("/ws/buzzar", handler)

    async def _send_heartbeats(self, socket: ClientConnection, alias: str) -> None:
        """Autopilot waits while nobody counts as connected."""
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            await command(socket, "participant.heartbeat", self._players[alias])

    async def _run_session(
        self, socket: ClientConnection, session: QuizSession, alias: str
    ) -> None:
        await command(socket, "game.subscribe", self._players[alias])
        if alias in self._pending:
            await command(socket, "participant.answer", self._pending[alias][1])
        async for text in socket:
            match json.loads(text):
                case {"destination": "buzzar.game.update", "payload": state}:
                    session.updates.append(read_update(state))
                    if state["inputEnabled"]:
                        await self._answer(socket, alias, int(state["question"]), state["round"])
                case {"destination": reply, "payload": {"id": command_id}} if (
                    alias in self._pending and self._pending[alias][1]["id"] == command_id
                ):
                    answer, _payload = self._pending.pop(alias)
                    if reply == "buzzar.ack":
                        self.history.acknowledged.append(answer)

    async def _answer(self, socket: ClientConnection, alias: str, number: int, serial: int) -> None:
        self._latest_question = max(self._latest_question, number)
        is_new = self._answered.get(alias, 0) < number < QUESTIONS
        if is_new and alias not in self._pending and not self.cluster.draining.is_set():
            choice = self.cluster.rng.randrange(len(OPTIONS))
            fields = {"id": str(number), "round": serial, "choices": [choice]}
            self._answered[alias], payload = number, self._players[alias] | fields
            self._pending[alias] = Answer(number, alias, OPTIONS[choice]), payload
            await command(socket, "participant.answer", payload)
