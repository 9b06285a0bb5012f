"""Steers the computer's own snakes, and those on autopilot.

It treats every snake as an obstacle, so it never hunts.
"""

from itertools import islice
from random import Random
from typing import NamedTuple

from snake.rules.bitboard import Bitboard
from snake.rules.board import Board
from snake.rules.directions import DIRECTIONS, Direction
from snake.rules.life import Life

# In steps. Food that is further away is ignored.
FOOD_RANGE = 8
# A passage this long counts as a way out. It bounds the work for one move.
MAX_DEPTH = 24
SPARE_CELLS = 4


class MoveCost(NamedTuple):
    """What a move leads to. The lowest is the best."""

    cells_short: int
    # Another head could take the same cell first.
    contested: bool
    steps_to_food: int
    turns: bool


class Computer:
    """Valid for one step only, since it takes a snapshot of the board."""

    def __init__(self, board: Board, rng: Random) -> None:
        self._board = board
        self._rng = rng
        self._bitboard = Bitboard(board.grid)
        self._heads = self._bitboard.cells(life.snake.dots[0] for life in board.lives.values())

    def seek_food(self, snake_id: int) -> None:
        """Head for the nearest food that leads into no trap."""
        self._steer(self._board.lives[snake_id], FOOD_RANGE)

    def avoid_danger(self, snake_id: int) -> None:
        """Go straight unless that is dangerous. The member's queued turns come first."""
        life = self._board.lives[snake_id]
        if not life.is_turning:
            self._steer(life, food_range=0)

    def _steer(self, life: Life, food_range: int) -> None:
        bitboard, head = self._bitboard, life.snake.dots[0]
        contested = bitboard.neighbours(self._heads ^ bitboard.cells([head]))
        costs: dict[Direction, MoveCost] = {}
        for direction in self._rng.sample(DIRECTIONS, len(DIRECTIONS)):
            target = self._board.grid.neighbour(head, direction)
            if cell := bitboard.cells([target]) & bitboard.open:
                short, steps = self._search(cell, life.force + SPARE_CELLS, food_range)
                turns = direction != life.heading
                costs[direction] = MoveCost(short, bool(cell & contested), steps, turns)
        if costs:
            life.steer(min(costs, key=costs.__getitem__))

    def _search(self, start: int, wanted: int, food_range: int) -> tuple[int, int]:
        """A flood fill. Returns how many cells it fell short of `wanted`, and the steps to food."""
        steps_to_food = food_range
        steps = 0
        for steps, ring in enumerate(islice(self._bitboard.rings(start), MAX_DEPTH + 1)):
            if wanted > 0:
                wanted -= ring.bit_count()
            if steps < steps_to_food and ring & self._bitboard.food:
                steps_to_food = steps
            if wanted <= 0 and steps >= steps_to_food:
                break
        return 0 if steps == MAX_DEPTH else max(0, wanted), steps_to_food
