"""A match of a catalogued game. Each player adds, draws and sets in turn, and the host finishes."""

import asyncio
import json
import re
from collections import Counter
from itertools import count
from typing import Any

from websockets.asyncio.client import ClientConnection

from bench.harness.catalogue import ATTACH
from bench.loads.chaos.cluster import send
from bench.loads.chaos.party_history import MatchHistory, Reading

MOVES = ("add", "draw", "set")
TURNS = 12
# So a match takes over ten seconds, and keeps within the limit on reported scores.
PAUSE_SECONDS = 0.3
DECK = "deck"
CARDS = [f"card-{number}" for number in range(52)]

find_cards = re.compile(r"card-\d+").findall


class Match:
    def __init__(self, scores: dict[str, int]) -> None:
        self.history = MatchHistory(scores)
        # By party member: their seat in this room.
        self.seats: dict[str, str] = {}
        # By a state's key, which names a move and a member.
        self.sent, self.acknowledged = Counter[str](), Counter[str]()

    def record(self, key: str, shown: int, acknowledged: int) -> None:
        self.history.readings.append(Reading(key.split()[0], shown, acknowledged, self.sent[key]))


class CardPlayer:
    """Sends one request at a time, and again with the same number on every new socket."""

    def __init__(self, match: Match, member: str) -> None:
        self.match, self.member = match, member
        self._numbers = count(1)
        self._pending: dict[str, Any] | None = None
        # The parts of the last snapshot that it needs, kept up to date by events.
        self._room: dict[str, Any] = {}

    async def run_session(self, socket: ClientConnection, requested_at: float) -> None:
        """Like the room page, it passes nothing to the game until that has attached."""
        acknowledged, is_attached, acting = self.match.acknowledged.copy(), False, None
        try:
            async for text in socket:
                seen = {(self.member, card) for card in find_cards(str(text))}
                self.match.history.cards_seen |= seen
                match frame := json.loads(text):
                    case {"page": "status", "started": True}:
                        await send(socket, ATTACH)
                    case {"page": "attached"}:
                        is_attached = True
                    case {"t": "welcome", "you": seat, "snapshot": snapshot} if is_attached:
                        self.match.seats[self.member] = seat
                        self._read_snapshot(snapshot, acknowledged)
                        acting = acting or asyncio.create_task(self._act(socket))
                    case {"t": "nudge"}:
                        await send(socket, {"t": "ping", "at": 0, "seq": 0})
                    case {"t": "yield"}:
                        await send(socket, {"t": "yielded"})
                    case _ if acting:
                        self._read_event(frame)
        finally:
            if acting:
                acting.cancel()

    def _read_snapshot(self, snapshot: dict[str, Any], acknowledged: Counter[str]) -> None:
        self._room = snapshot
        for member in self.match.history.scores:
            for key in f"add {member}", f"set {member}":
                self.match.record(key, snapshot["state"].get(key, 0), acknowledged[key])
        self._read_hand(snapshot["hands"].get(DECK, []))

    def _read_hand(self, cards: list[str]) -> None:
        key = f"draw {self.member}"
        self.match.record(key, len(cards), self.match.acknowledged[key])
        self.match.history.hands.append((self.member, cards))

    def _read_event(self, frame: dict[str, Any]) -> None:
        room = self._room
        match frame:
            case {"t": "state", "patch": patch}:
                for key, value in patch.items():
                    # Each event of a key is one more request applied.
                    self.match.record(key, value, room["state"].get(key, 0) + 1)
                room["state"] |= patch
            case {"t": "hand", "cards": cards}:
                self._read_hand(cards)
            case {"t": "deck", "view": view}:
                room["decks"][DECK] = view
            case {"t": "host", "id": host, "term": term}:
                room["host"], room["term"] = host, term
            case {"t": "finished", "scores": scores}:
                room["result"] = scores
            case {"t": "ack" | "refused", "n": n} if self._pending and self._pending["n"] == n:
                # A move has no reason to be refused, so that counts as a loss.
                self.match.acknowledged[f"{self._pending['t']} {self.member}"] += 1
                self._pending = None

    async def _act(self, socket: ClientConnection) -> None:
        if self._pending:
            await send(socket, self._pending)
        while True:
            await asyncio.sleep(PAUSE_SECONDS)
            if not self._pending and (request := self._host_request() or self._next_move()):
                self._pending = request | {"n": next(self._numbers)}
                await send(socket, self._pending)

    def _host_request(self) -> dict[str, Any] | None:
        """With its term, so that it is refused if another host may have done the same."""
        room, seats, scores = self._room, self.match.seats, self.match.history.scores
        if room["host"] != seats[self.member] or room["result"]:
            return None
        if DECK not in room["decks"]:
            return {"t": "create", "term": room["term"], "deck": DECK, "cards": CARDS}
        if all(room["state"].get(f"set {member}") == TURNS for member in scores):
            by_seat = {seats[member]: points for member, points in scores.items()}
            return {"t": "finish", "term": room["term"], "scores": by_seat}
        return None

    def _next_move(self) -> dict[str, Any] | None:
        sent = self.match.sent
        move = min(MOVES, key=lambda each: sent[f"{each} {self.member}"])
        if sent[key := f"{move} {self.member}"] == TURNS or DECK not in self._room["decks"]:
            return None
        sent[key] += 1
        fields: dict[str, dict[str, Any]] = {
            "add": {"key": key},
            "draw": {"deck": DECK},
            "set": {"patch": {key: sent[key]}},
        }
        return {"t": move, **fields[move]}
