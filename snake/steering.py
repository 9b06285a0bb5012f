"""Applies members' steering, and decides whose snake needs the autopilot."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, cast

from rooms.runtime.members import Connection
from rooms.transport.token_bucket import TokenBucket
from snake import protocol
from snake.manager import MemberState
from snake.protocol import Heartbeat, Turn, player
from snake.rules.directions import DIRECTIONS, Direction
from snake.rules.life import ReversalError

if TYPE_CHECKING:
    from snake.room import SnakeRoom

# A page sends five heartbeats a second. A stalled network closes no socket, so this detects it.
HEARTBEAT_TIMEOUT = 0.45
# After a member returns, the autopilot stays on this long, unless they steer sooner.
RETURN_SECONDS = 1.5
# Enough for a reconnect or a reload, but not enough to play for somebody.
AUTOPILOT_SECONDS = 10
AUTOPILOT_REFILL_RATE = 0.1
# A turn that arrives this long after its step is ignored. prediction.js uses the same value.
STALE_SECONDS = 1
MAX_STEPS_AHEAD = 10


def new_autopilot(now: float) -> TokenBucket:
    return TokenBucket(AUTOPILOT_SECONDS, AUTOPILOT_REFILL_RATE, now)


def apply_command(room: SnakeRoom, connection: Connection, snake_id: int, word: str) -> None:
    direction = cast(Direction, word)
    if word not in DIRECTIONS:
        room.send(connection, player("error", protocol.UNKNOWN_DIRECTION))
    elif connection.client.is_page:
        room.board.queue_turn(snake_id, direction)
    else:
        try:
            room.board.steer(snake_id, direction)
        except ReversalError:
            room.send(connection, player("error", protocol.REVERSAL))


def apply_turn(room: SnakeRoom, state: MemberState, turn: Turn) -> None:
    max_steps_late = math.ceil(STALE_SECONDS / room.step_seconds)
    if state.snake_id and -max_steps_late <= turn.step - room.board.steps <= MAX_STEPS_AHEAD:
        room.board.queue_turn(state.snake_id, turn.direction, turn.step)
        state.last_input_at, state.autopilot_until = room.now(), 0


def answer_heartbeat(room: SnakeRoom, state: MemberState, heartbeat: Heartbeat) -> None:
    """From the answer, a page works out the earliest step that its next turn can reach."""
    state.last_input_at = room.now()
    position = room.board.steps + (room.now() - room.stepped_at) / room.step_seconds
    room.send(state.member.connection, player("beat", (heartbeat.sent, round(position, 3))))


def snakes_on_autopilot(room: SnakeRoom) -> list[int]:
    """The snakes that the server steers in the next step. Each is charged for that step."""
    now, snake_ids = room.now(), []
    for state in room.snakes.by_member.values():
        if not state.autopilot:
            continue
        if state.member.connection is None or now - state.last_input_at > HEARTBEAT_TIMEOUT:
            state.autopilot_until = now + RETURN_SECONDS
        is_on = now < state.autopilot_until
        if state.snake_id and is_on and state.autopilot.take(now, room.step_seconds):
            snake_ids.append(state.snake_id)
    return snake_ids
