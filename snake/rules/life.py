"""One life of a snake: its force, its steering and its end."""

from collections import deque
from typing import Literal

from msgspec import Struct

from snake.rules.directions import OPPOSITES, Direction
from snake.rules.pieces import Snake

STARTING_FORCE = 3
MAX_QUEUED_TURNS = 3

Cause = Literal["wall", "self", "snake", "eaten", "left"]


class ReversalError(ValueError):
    """A snake was steered straight back into its own neck."""


class Death(Struct, frozen=True):
    """`other_id` is the snake that this one ran into ("snake") or that bit it ("eaten")."""

    snake_id: int
    score: int
    cause: Cause
    other_id: int | None = None


class Life:
    def __init__(self, snake: Snake, heading: Direction) -> None:
        self.snake = snake
        # The length that the body is growing towards.
        self.force = STARTING_FORCE
        # The direction of the last real step, whatever turns are waiting.
        self._heading = heading
        self._turns: deque[Direction] = deque()

    @property
    def score(self) -> int:
        return self.force - STARTING_FORCE

    def beats(self, other: "Life") -> bool:
        return self.force >= other.force**2

    def steer(self, direction: Direction) -> None:
        if direction == OPPOSITES[self._heading]:
            raise ReversalError(f"cannot turn {direction} while heading {self._heading}")
        self._turns.clear()
        if direction != self._heading:
            self._turns.append(direction)

    def queue_turn(self, direction: Direction) -> None:
        previous = self._turns[-1] if self._turns else self._heading
        if len(self._turns) < MAX_QUEUED_TURNS and direction not in (previous, OPPOSITES[previous]):
            self._turns.append(direction)

    def take_turn(self) -> Direction:
        """Commit to the direction of the coming step."""
        if self._turns:
            self._heading = self._turns.popleft()
        return self._heading
