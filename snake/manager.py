"""The snakes of a room's members and computers: countdown, spawn, death and respawn."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rooms.runtime.members import Member
from rooms.runtime.timers import Timer
from rooms.transport.token_bucket import TokenBucket
from snake import protocol
from snake.protocol import DeathReport, Standing, player
from snake.rules.life import Death

if TYPE_CHECKING:
    from snake.room import SnakeRoom

# Each computer's maximum score. They vary, so that a person can overtake them one by one.
COMPUTERS = {"Cobra": 25, "Adder": 3, "Krait": 10, "Boa": 45, "Mamba": 17, "Python": 70}
# Rooms with computers have few members, who use the colours before this one.
FIRST_COMPUTER_COLOUR = 7


@dataclass(eq=False)
class MemberState:
    # A computer's member has no seat, socket or player, so it never gets a Score.
    member: Member
    max_score: int | None = None
    snake_id: int | None = None
    countdown: Timer | None = None
    spawns_at: float = 0
    best: int = 0
    # Only pages have an autopilot. The bucket holds its remaining seconds.
    autopilot: TokenBucket | None = None
    autopilot_until: float = 0
    last_input_at: float = math.inf

    @property
    def is_computer(self) -> bool:
        return self.max_score is not None


class SnakeManager:
    def __init__(self, room: SnakeRoom) -> None:
        self._room = room
        self.by_member: dict[str, MemberState] = {}
        self.by_snake: dict[int, MemberState] = {}
        self.computers: list[MemberState] = []

    def add(self, state: MemberState) -> None:
        self.by_member[state.member.id] = state
        self._room.rounds.add(state)

    def remove(self, member_id: str) -> None:
        """A computer leaves no corpse, or members could make food by joining and leaving."""
        self._room.rounds.remove(self.by_member[member_id])
        state = self.by_member.pop(member_id)
        if state.countdown:
            state.countdown.cancel()
        if state.snake_id is not None:
            self._room.board.remove(state.snake_id, corpse=not state.is_computer)
            self._room.publish()

    def set_computer_count(self, count: int) -> None:
        """The computer with the lowest score leaves first."""
        room = self._room
        while len(self.computers) > max(0, count):
            lowest = min(self.computers, key=lambda each: room.board.score(each.snake_id or 0))
            self.computers.remove(lowest)
            self.remove(lowest.member.id)
        for number, (name, max_score) in enumerate(COMPUTERS.items()):
            member = Member(f"computer-{number}", name, colour=FIRST_COMPUTER_COLOUR + number)
            if len(self.computers) < count and member.id not in self.by_member:
                self.computers.append(computer := MemberState(member, max_score))
                self.add(computer)
                if room.rounds.seconds_to_wait:
                    self.count_down(computer)
                else:
                    self.spawn(computer)

    def count_down(self, state: MemberState) -> None:
        room = self._room
        if state.countdown:
            state.countdown.cancel()
        if not room.rounds.allows_snakes:
            return
        seconds = max(room.options.countdown, room.rounds.seconds_to_wait)
        state.countdown = room.after(seconds, self.spawn, state)
        state.spawns_at = room.now() + seconds
        self.send_countdown(state)

    def send_countdown(self, state: MemberState) -> None:
        seconds = round(state.spawns_at - self._room.now())
        if self._room.rounds.allows_snakes:
            self._room.send(state.member.connection, player("countdown", seconds))

    def spawn(self, state: MemberState) -> None:
        room, connection = self._room, state.member.connection
        if not room.rounds.allows_snakes:
            return
        if connection is None and not state.is_computer:
            return  # Dropped. Resuming starts a new countdown.
        room.send(connection, player("notice", protocol.START))
        snake_id = state.snake_id = room.board.spawn(
            safely=not room.config.made_by_api, max_score=state.max_score
        )
        if snake_id is None:
            room.send(connection, player("error", protocol.NO_ROOM))
            self.count_down(state)
            return
        self.by_snake[snake_id] = state
        room.publish_ranking()  # First, so that pages know who owns the new snake.
        room.publish()
        room.send(connection, player("snake", snake_id))

    def handle_deaths(self, deaths: list[Death]) -> None:
        for death in deaths:
            state = self.by_snake[death.snake_id]
            state.snake_id = None
            self._end_life(state, death.score)
            if death.cause != "removed":
                if (page := state.member.connection) in self._room.pages:
                    self._room.send(page, player("death", self._death_report(death)))
                self.count_down(state)
        for death in deaths:  # Last, since two snakes can kill each other.
            del self.by_snake[death.snake_id]

    def record_living_scores(self) -> None:
        for snake_id, state in self.by_snake.items():
            self._end_life(state, self._room.board.score(snake_id))

    def standings(self) -> list[Standing]:
        standings = []
        for state in self.by_member.values():
            member, score = state.member, self._room.board.score(state.snake_id or 0)
            standing = Standing(member.id, state.snake_id, score, max(score, state.best))
            if state.is_computer:
                standing.computer = protocol.ComputerInfo(member.name, member.colour)
            standings.append(standing)
        if self._room.options.round_seconds:
            return sorted(standings, key=lambda each: (-each.best, -each.score))
        return sorted(standings, key=lambda each: (-each.score, -each.best))

    def _death_report(self, death: Death) -> DeathReport:
        other = self.by_snake.get(death.other_id or 0)
        name = other.member.name if other else None
        return DeathReport(death.score, death.cause, name, death.other_id, death.at)

    def _end_life(self, state: MemberState, score: int) -> None:
        state.best = max(state.best, score)
        if score:
            self._room.record_score(state.member, score)
