"""How the computer steers: its own snakes, and those whose players are away for a moment.

It takes every snake for an obstacle, so it never hunts.
"""

from itertools import islice
from random import Random
from typing import NamedTuple

from snake.rules.board import Board
from snake.rules.directions import DIRECTIONS, Direction
from snake.rules.life import Life
from snake.rules.survey import Survey

# In steps. Food that is further away is left to others.
SIGHT = 8
# A passage this long counts as a way out. It bounds the work for one move.
DEPTH = 24
SPARE_CELLS = 4


class Prospect(NamedTuple):
    """What a move leads to. The lowest is the best."""

    cells_short: int
    # Another head could take the same cell first.
    contested: bool
    steps_to_food: int
    turns: bool


class Computer:
    """Good for one step of a board."""

    def __init__(self, board: Board, rng: Random) -> None:
        self._board = board
        self._rng = rng
        self._survey = Survey(board.grid)
        self._heads = self._survey.cells(life.snake.dots[0] for life in board.lives.values())

    def forage(self, snake_id: int) -> None:
        """Head for the nearest food that leads into no trap."""
        self._steer(self._board.lives[snake_id], SIGHT)

    def keep_safe(self, snake_id: int) -> None:
        """Go straight unless that is dangerous. Turns that the player has lined up come first."""
        life = self._board.lives[snake_id]
        if not life.is_turning:
            self._steer(life, sight=0)

    def _steer(self, life: Life, sight: int) -> None:
        survey, head = self._survey, life.snake.dots[0]
        contested = survey.beside(self._heads ^ survey.cells([head]))
        prospects: dict[Direction, Prospect] = {}
        for direction in self._rng.sample(DIRECTIONS, len(DIRECTIONS)):
            if cell := survey.cells([self._board.grid.neighbour(head, direction)]) & survey.open:
                short, steps = self._explore(cell, life.force + SPARE_CELLS, sight)
                turns = direction != life.heading
                prospects[direction] = Prospect(short, bool(cell & contested), steps, turns)
        if prospects:
            life.steer(min(prospects, key=prospects.__getitem__))

    def _explore(self, start: int, wanted: int, sight: int) -> tuple[int, int]:
        """How many of the `wanted` cells are missing behind `start`, and the steps to food."""
        steps_to_food = sight
        steps = 0
        for steps, ring in enumerate(islice(self._survey.rings(start), DEPTH + 1)):
            if wanted > 0:
                wanted -= ring.bit_count()
            if steps < steps_to_food and ring & self._survey.food:
                steps_to_food = steps
            if wanted <= 0 and steps >= steps_to_food:
                break
        return 0 if steps == DEPTH else max(0, wanted), steps_to_food
