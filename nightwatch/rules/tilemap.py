"""The tiles of a level: where one can walk, and what can be seen from where."""

import math
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

# Positions are whole numbers, this many to a tile, so that a page can predict them exactly.
UNIT = 40

SOLID = 1
OPAQUE = 2
COVER = 4  # Hides the thief, except from close by.
LOUD = 8  # Even walking is heard.
NARROW = 16  # Only the thief fits.
STOPS_THIEF = SOLID
STOPS_GUARD = SOLID | NARROW

Tile = tuple[int, int]
Direction = Literal["N", "E", "S", "W"]

STEPS: dict[Direction, Tile] = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
# Degrees clockwise from east, as on a canvas.
BEARINGS: dict[Direction, int] = {"E": 0, "S": 90, "W": 180, "N": 270}


def centre(tile: Tile) -> tuple[int, int]:
    return tile[0] * UNIT + UNIT // 2, tile[1] * UNIT + UNIT // 2


def bearing(dx: float, dy: float) -> int:
    return round(math.degrees(math.atan2(dy, dx))) % 360


def angle_between(start: int, end: int) -> int:
    """The shorter way round, from -180 to 179 degrees."""
    return (end - start + 180) % 360 - 180


class TileMap:
    def __init__(self, width: int, height: int, flags: bytes) -> None:
        self.width = width
        self.height = height
        self.flags = flags
        self.steps_to = lru_cache(128)(self._steps_to)
        self.view_from = lru_cache(512)(self._view_from)

    def at(self, column: int, row: int) -> int:
        if 0 <= column < self.width and 0 <= row < self.height:
            return self.flags[row * self.width + column]
        return SOLID | OPAQUE

    def tiles(self, barrier: int) -> list[Tile]:
        every = ((column, row) for row in range(self.height) for column in range(self.width))
        return [tile for tile in every if not self.at(*tile) & barrier]

    def neighbours(self, tile: Tile, barrier: int) -> Iterator[Tile]:
        for dx, dy in STEPS.values():
            if not self.at(tile[0] + dx, tile[1] + dy) & barrier:
                yield tile[0] + dx, tile[1] + dy

    def is_clear(self, x: int, y: int, to_x: int, to_y: int) -> bool:
        """Whether no opaque tile lies between two points. Their own tiles do not count."""
        column, row = x // UNIT, y // UNIT
        between = abs(to_x // UNIT - column) + abs(to_y // UNIT - row) - 1
        # From the middle of a unit, so that the line never starts or ends on a tile's edge.
        east, south = to_x > x, to_y > y
        dx, dy = abs(to_x - x), abs(to_y - y)
        to_column = UNIT - x % UNIT - 0.5 if east else x % UNIT + 0.5
        to_row = UNIT - y % UNIT - 0.5 if south else y % UNIT + 0.5
        for _ in range(between):
            if to_column * dy < to_row * dx:
                column += 1 if east else -1
                to_column += UNIT
            else:
                row += 1 if south else -1
                to_row += UNIT
            if self.flags[row * self.width + column] & OPAQUE:
                return False
        return True

    def most_open_direction(self, tile: Tile) -> Direction:
        def length(direction: Direction) -> int:
            (dx, dy), steps = STEPS[direction], 1
            while not self.at(tile[0] + dx * steps, tile[1] + dy * steps) & OPAQUE:
                steps += 1
            return steps

        return max(STEPS, key=length)

    def _steps_to(self, goal: Tile, barrier: int) -> dict[Tile, int]:
        """For every tile that is connected to `goal`."""
        steps, frontier = {goal: 0}, deque([goal])
        while frontier:
            tile = frontier.popleft()
            for neighbour in self.neighbours(tile, barrier):
                if neighbour not in steps:
                    steps[neighbour] = steps[tile] + 1
                    frontier.append(neighbour)
        return steps

    def _view_from(self, eye: Tile, reach: int) -> list[tuple[Tile, int, int]]:
        """All floor tiles that are visible from `eye`, each with its bearing and distance."""
        span = range(-(reach // UNIT), reach // UNIT + 1)
        return [
            (tile, bearing(dx, dy), distance)
            for dy in span
            for dx in span
            if (distance := round(UNIT * math.hypot(dx, dy))) <= reach
            and not self.at(*(tile := (eye[0] + dx, eye[1] + dy))) & (SOLID | OPAQUE)
            and self.is_clear(*centre(eye), *centre(tile))
        ]
