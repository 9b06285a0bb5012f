"""Who plays in a room, and their lives: countdown, snake, death, and again."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rooms.runtime.members import Member
from rooms.runtime.timers import Timer
from snake import protocol
from snake.protocol import Obituary, Standing, player
from snake.rules import Death

if TYPE_CHECKING:
    from snake.room import SnakeRoom


@dataclass(eq=False)
class Contestant:
    # A computer's has no seat, no socket and no player, so it can get no Score.
    member: Member
    appetite: int | None = None
    snake_id: int | None = None
    countdown: Timer | None = None
    best: int = 0

    @property
    def is_computer(self) -> bool:
        return self.appetite is not None


class Lineup:
    def __init__(self, room: SnakeRoom) -> None:
        self._room = room
        self.contestants: dict[str, Contestant] = {}
        self.drivers: dict[int, Contestant] = {}

    def add(self, contestant: Contestant) -> None:
        self.contestants[contestant.member.id] = contestant

    def remove(self, member_id: str) -> None:
        """A computer leaves no corpse, or coming and going would be a way to make food."""
        contestant = self.contestants.pop(member_id)
        if contestant.countdown:
            contestant.countdown.cancel()
        if contestant.snake_id is not None:
            self._room.board.remove(contestant.snake_id, corpse=not contestant.is_computer)
            self._room.publish()

    def count_down(self, contestant: Contestant) -> None:
        room = self._room
        if contestant.countdown:
            contestant.countdown.cancel()
        seconds = max(room.options.countdown, room.rounds.seconds_to_wait)
        contestant.countdown = room.after(seconds, self.spawn, contestant)
        room.send(contestant.member.connection, player("countdown", round(seconds)))

    def spawn(self, contestant: Contestant) -> None:
        room, connection = self._room, contestant.member.connection
        if connection is None and not contestant.is_computer:
            return  # Dropped. Resuming starts a new countdown.
        room.send(connection, player("notice", protocol.START))
        snake_id = contestant.snake_id = room.board.spawn(
            safely=not room.config.made_by_api, appetite=contestant.appetite
        )
        if snake_id is None:
            room.send(connection, player("error", protocol.NO_ROOM))
            self.count_down(contestant)
            return
        self.drivers[snake_id] = contestant
        room.publish_ranking()  # First, so that pages know whose the new snake is.
        room.publish()
        room.send(connection, player("snake", snake_id))

    def bury(self, deaths: list[Death]) -> None:
        for death in deaths:
            contestant = self.drivers[death.snake_id]
            contestant.snake_id = None
            self._end_life(contestant, death.score)
            if death.cause != "removed":
                self._room.tell_page(contestant.member, player("death", self._obituary(death)))
                self.count_down(contestant)
        for death in deaths:  # Only now, since two snakes can be each other's cause.
            del self.drivers[death.snake_id]

    def score_the_living(self) -> None:
        for snake_id, contestant in self.drivers.items():
            self._end_life(contestant, self._room.board.score(snake_id))

    def standings(self) -> list[Standing]:
        standings = []
        for contestant in self.contestants.values():
            member, score = contestant.member, self._room.board.score(contestant.snake_id or 0)
            standing = Standing(member.id, contestant.snake_id, score, max(score, contestant.best))
            if contestant.is_computer:
                standing.computer = protocol.Looks(member.name, member.colour)
            standings.append(standing)
        if self._room.options.round_seconds:
            return sorted(standings, key=lambda each: (-each.best, -each.score))
        return sorted(standings, key=lambda each: (-each.score, -each.best))

    def _obituary(self, death: Death) -> Obituary:
        other = self.drivers.get(death.other_id or 0)
        name = other.member.name if other else None
        return Obituary(death.score, death.cause, name, death.other_id, death.at)

    def _end_life(self, contestant: Contestant, score: int) -> None:
        contestant.best = max(contestant.best, score)
        if score:
            self._room.record_score(contestant.member, score)
