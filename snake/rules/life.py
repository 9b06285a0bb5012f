"""One life of a snake: its force, its steering and its end."""

from collections import deque
from typing import Literal

from msgspec import Struct

from snake.rules.directions import OPPOSITES, Direction, Dot
from snake.rules.pieces import Snake

STARTING_FORCE = 3
MAX_QUEUED_TURNS = 3

Cause = Literal["wall", "self", "snake", "eaten", "removed"]


class ReversalError(ValueError):
    """A snake was steered straight back into its own neck."""


class Death(Struct, frozen=True):
    """`other_id` is the snake that this one ran into ("snake") or that bit it ("eaten")."""

    snake_id: int
    score: int
    cause: Cause
    other_id: int | None = None
    # The cell of the crash or the bite.
    at: Dot | None = None


class Life:
    def __init__(self, snake: Snake, heading: Direction, max_score: int | None = None) -> None:
        self.snake = snake
        # The score at which it stops growing. Only a computer has one.
        self.max_score = max_score
        # The length that the body is growing towards.
        self.force = STARTING_FORCE
        # The direction of the last real step, ignoring queued turns.
        self.heading = heading
        # Each with the first step at which it may be made.
        self._turns: deque[tuple[Direction, int]] = deque()

    @property
    def is_turning(self) -> bool:
        return bool(self._turns)

    @property
    def score(self) -> int:
        return self.force - STARTING_FORCE

    def gain(self, points: int) -> None:
        self.force += points if self.max_score is None else min(points, self.max_score - self.score)

    def beats(self, other: "Life") -> bool:
        return self.force >= other.force**2

    def steer(self, direction: Direction) -> None:
        if direction == OPPOSITES[self.heading]:
            raise ReversalError(f"cannot turn {direction} while heading {self.heading}")
        self._turns.clear()
        if direction != self.heading:
            self._turns.append((direction, 0))

    def queue_turn(self, direction: Direction, step: int) -> None:
        previous = self._turns[-1][0] if self._turns else self.heading
        if len(self._turns) < MAX_QUEUED_TURNS and direction not in (previous, OPPOSITES[previous]):
            self._turns.append((direction, step))

    def take_turn(self, step: int) -> Direction:
        """Make the next queued turn if it is due, and return the heading."""
        if self._turns and self._turns[0][1] <= step:
            self.heading = self._turns.popleft()[0]
        return self.heading
