"""Takes people's turns, and notices whose snake has nobody at the controls."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from rooms.runtime.members import Connection, Member
from rooms.transport.token_bucket import TokenBucket
from snake import protocol
from snake.protocol import Beat, Turn, player
from snake.rules import DIRECTIONS, Direction, ReversalError

if TYPE_CHECKING:
    from snake.room import SnakeRoom

# Our page beats five times a second. A stalled network closes no socket, so silence has to tell.
SILENT_SECONDS = 0.45
# Whoever is back needs a moment to find their snake, unless they steer sooner.
RETURN_SECONDS = 1.5
# Enough for a drop or a reload, too little to play for somebody.
GUARD_SECONDS = 10
GUARD_REGAINED = 0.1
# A turn that comes this long after its step was meant for another situation. prediction.js agrees.
STALE_SECONDS = 1
MAX_STEPS_AHEAD = 10


@dataclass
class Controls:
    member: Member
    guard: TokenBucket
    heard_at: float = math.inf
    guarded_until: float = 0


class Steering:
    def __init__(self, room: SnakeRoom) -> None:
        self._room = room
        self._controls: dict[str, Controls] = {}

    def add(self, member: Member) -> None:
        if member.connection and member.connection.client.is_page:
            guard = TokenBucket(GUARD_SECONDS, GUARD_REGAINED, self._room.now())
            self._controls[member.id] = Controls(member, guard)

    def remove(self, member: Member) -> None:
        self._controls.pop(member.id, None)

    def command(self, connection: Connection, snake_id: int, word: str) -> None:
        room, direction = self._room, cast(Direction, word)
        if word not in DIRECTIONS:
            room.send(connection, player("error", protocol.UNKNOWN_DIRECTION))
        elif connection.client.is_page:
            room.board.queue_turn(snake_id, direction)
        else:
            try:
                room.board.steer(snake_id, direction)
            except ReversalError:
                room.send(connection, player("error", protocol.REVERSAL))

    def turn(self, member: Member, snake_id: int, turn: Turn) -> None:
        room = self._room
        most_late = math.ceil(STALE_SECONDS / room.step_seconds)
        if -most_late <= turn.step - room.board.steps <= MAX_STEPS_AHEAD:
            room.board.queue_turn(snake_id, turn.direction, turn.step)
            controls = self._controls[member.id]
            controls.heard_at, controls.guarded_until = room.now(), 0

    def beat(self, member: Member, beat: Beat) -> None:
        """The answer lets a page work out which step its next turn can still reach."""
        room = self._room
        self._controls[member.id].heard_at = room.now()
        position = room.board.steps + (room.now() - room.stepped_at) / room.step_seconds
        room.send(member.connection, player("beat", (beat.sent, round(position, 3))))

    def unattended(self) -> list[int]:
        """The snakes to keep out of harm's way for the coming step."""
        room, now, snake_ids = self._room, self._room.now(), []
        for member_id, controls in self._controls.items():
            if controls.member.connection is None or now - controls.heard_at > SILENT_SECONDS:
                controls.guarded_until = now + RETURN_SECONDS
            snake_id = room.lineup.contestants[member_id].snake_id
            is_due = now < controls.guarded_until
            if snake_id and is_due and controls.guard.take(now, room.step_seconds):
                snake_ids.append(snake_id)
        return snake_ids
