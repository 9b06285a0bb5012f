"""Where a new board's walls stand.

Each shape gets a rectangular plot with a free lane all round it. No shape encloses a cell, and
any path that a plot blocks can go round by the lane, so nothing is ever sealed in.
"""

from random import Random

from snake.rules.directions import Dot
from snake.rules.shapes import SHAPES, SINGLE_CELL, Shape

# The percentage of a board that is wall, for boards up to each area.
WALL_PERCENTS = ((225, 0), (2_500, 9), (10_000, 12), (22_500, 15))
MAX_WALL_PERCENT = 16

# Wide lanes are easier to steer through. Narrow ones are used when space runs out.
LANE_WIDTHS = (2, 1)
TRIES_PER_LANE_WIDTH = 40


def wall_quota(area: int) -> int:
    percent = next((percent for limit, percent in WALL_PERCENTS if area <= limit), MAX_WALL_PERCENT)
    return area * percent // 100


def plan_walls(width: int, height: int, rng: Random) -> list[tuple[Dot, ...]]:
    """The cells of each wall."""
    plots = _Plots(width, height, rng)
    walls: list[tuple[Dot, ...]] = []
    missing = wall_quota(width * height)
    # Single cells are used only for the remainder of the quota.
    for shapes in (list(SHAPES), [SINGLE_CELL]):
        while shapes := [shape for shape in shapes if len(shape.dots) <= missing]:
            shape = rng.choice(shapes)
            if wall := plots.build(shape):
                walls.append(wall)
                missing -= len(wall)
            else:
                shapes.remove(shape)
    return walls


class _Plots:
    def __init__(self, width: int, height: int, rng: Random) -> None:
        self._width = width
        self._height = height
        self._rng = rng
        # A bit for each claimed cell, so that one AND checks a whole row of a plot.
        self._rows = [0] * height

    def build(self, shape: Shape) -> tuple[Dot, ...] | None:
        """Turn a shape at random and claim a plot for it. Returns its cells, if it found room."""
        for _ in range(self._rng.randrange(4)):
            shape = shape.turned()
        corner = self._find(shape)
        if corner is None:
            return None
        left, top = corner
        for y in range(top, top + shape.height):
            self._rows[y] |= _bits(left, shape.width)
        return tuple((left + x, top + y) for x, y in shape.dots)

    def _find(self, shape: Shape) -> Dot | None:
        # The board's outer cells stay free, so that there is a lane across the edges too.
        lefts = range(1, self._width - shape.width)
        tops = range(1, self._height - shape.height)
        if not lefts or not tops:
            return None
        for lane in LANE_WIDTHS:
            for _ in range(TRIES_PER_LANE_WIDTH):
                left, top = self._rng.choice(lefts), self._rng.choice(tops)
                first = max(0, left - lane)
                columns = _bits(first, left + shape.width + lane - first)
                rows = self._rows[max(0, top - lane) : top + shape.height + lane]
                if not any(row & columns for row in rows):
                    return left, top
        return None


def _bits(first: int, count: int) -> int:
    return ((1 << count) - 1) << first
