"""A party that plays one match of the catalogued game after another."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any

import httpx
import psycopg
from websockets.asyncio.client import ClientConnection

from bench.harness.browser import join_party, library_socket_path, start_party
from bench.harness.catalogue import SLUG
from bench.harness.stats import Stats
from bench.loads.chaos.card_game import CardPlayer, Match
from bench.loads.chaos.cluster import RETRY_SECONDS, Cluster, send
from bench.loads.chaos.party_history import (
    PLACE_POINTS,
    PartyHistory,
    PartySession,
    Standings,
    party_violations,
)

SCORES = """select points from rooms_score
    where server_id in (select id from rooms_server where party_id = %s)"""


@dataclass
class Member:
    browser: httpx.AsyncClient
    key: str
    id: str = ""
    # The room of the game that they are in, and the task that plays it.
    room_id: int | None = None
    playing: asyncio.Task[None] | None = None


class Party:
    def __init__(self, cluster: Cluster, room_id: str, members: list[Member]) -> None:
        self.cluster = cluster
        self.history = PartyHistory()
        self._room_id, self._members = room_id, members
        self._matches: dict[int, Match] = {}
        self._tasks = asyncio.TaskGroup()

    @classmethod
    async def open(cls, cluster: Cluster, browsers: AsyncExitStack) -> "Party":
        people = [await browsers.enter_async_context(cluster.browser()) for _ in PLACE_POINTS]
        room_id, code = await start_party(people[0])
        members = [
            Member(http, await join_party(http, room_id, code, f"Guest {number}"))
            for number, http in enumerate(people)
        ]
        return cls(cluster, room_id, members)

    @property
    def all_connected(self) -> bool:
        present = [each for each in self.history.sessions if each.is_open and each.views]
        return len(present) == len(self._members)

    async def play(self) -> None:
        async with self._tasks:
            for member in self._members:
                handler, path = partial(self._run_session, member), f"/ws/party/{self._room_id}"
                self._tasks.create_task(self.cluster.keep_connected(path, handler, member.key))

    async def read_final_state(self) -> None:
        """Lets the last match end."""
        while any(member.room_id for member in self._members):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        async with await psycopg.AsyncConnection.connect(self.cluster.database_url) as database:
            rows = await database.execute(SCORES, [int(self._room_id)])
            self.history.stored_scores = [points async for (points,) in rows]

    def violations(self) -> Iterator[str]:
        return party_violations(self.history)

    def counts(self) -> Stats:
        history, matches = self.history, self._matches.values()
        return {
            "party games": len(matches),
            "party standings checked": sum(len(each.views) for each in history.sessions),
            "catalogued game requests": sum(each.acknowledged.total() for each in matches),
            "catalogued game scores": len(history.stored_scores),
        }

    async def _run_session(
        self, member: Member, socket: ClientConnection, requested_at: float
    ) -> None:
        self.history.sessions.append(session := PartySession(requested_at))
        try:
            async for text in socket:
                match view := json.loads(text):
                    case {"site": "welcome", "you": member_id}:
                        member.id = member_id
                    case {"type": "party", "standings": rows, "games_played": games}:
                        points = {row["id"]: row["points"] for row in rows if row["points"]}
                        session.views.append(Standings(monotonic(), games, points))
                        self._follow(member, view["current"])
                        if not view["current"] and view["leader"] == member.id:
                            await self._start_game(socket)
        finally:
            session.is_open = False

    async def _start_game(self, socket: ClientConnection) -> None:
        while not all(member.id for member in self._members):  # noqa: ASYNC110
            await asyncio.sleep(RETRY_SECONDS)
        if not self.cluster.draining.is_set():
            await send(socket, {"type": "play", "game": SLUG})

    def _follow(self, member: Member, game: dict[str, Any] | None) -> None:
        rooms = game["rooms"] if game else []
        room_id = next((room["id"] for room in rooms if member.id in room["players"]), None)
        if room_id == member.room_id:
            return
        if member.playing:
            member.playing.cancel()
        member.room_id = room_id
        if room_id:
            player = CardPlayer(self._match_in(room_id), member.id)
            member.playing = self._tasks.create_task(self._play_match(member, player))

    def _match_in(self, room_id: int) -> Match:
        if room_id not in self._matches:
            order = self.cluster.rng.sample(self._members, len(self._members))
            match = Match({each.id: 10 * room_id + place for place, each in enumerate(order)})
            self._matches[room_id] = match
            self.history.matches.append(match.history)
        return self._matches[room_id]

    async def _play_match(self, member: Member, player: CardPlayer) -> None:
        ask, room = partial(self.cluster.ask_as, member.browser), f"/rooms/{member.room_id}/"
        path = library_socket_path((await ask("GET", room)).text)
        key = (await ask("POST", f"{room}seat")).json()["token"]
        await self.cluster.keep_connected(path, player.run_session, key)
