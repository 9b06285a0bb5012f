"""Where a new snake starts."""

from random import Random
from typing import NamedTuple

from snake.rules.directions import DIRECTIONS, OFFSETS, Direction, Dot
from snake.rules.grid import Grid

# In steps, to whatever is ahead and to the nearest other head.
GOOD_CLEARANCE = 12
MIN_CLEARANCE = 4
TRIES = 16


class Start(NamedTuple):
    dots: tuple[Dot, ...]
    heading: Direction


def any_start(grid: Grid, rng: Random) -> Start | None:
    """With a free cell on every side, as on the original server."""
    heading = rng.choice(DIRECTIONS)
    dx, dy = OFFSETS[heading]
    width, height = (5, 3) if dx else (3, 5)
    corner = grid.free_box(width, height, rng)
    if corner is None:
        return None
    x, y = corner[0] + width // 2, corner[1] + height // 2
    return Start(((x + dx, y + dy), (x, y), (x - dx, y - dy)), heading)


def safe_start(grid: Grid, heads: list[Dot], rng: Random) -> Start | None:
    """A start that leaves a person time to react."""
    best, best_clearance = None, MIN_CLEARANCE - 1
    for _ in range(TRIES):
        start = any_start(grid, rng)
        if start is None or best_clearance == GOOD_CLEARANCE:
            break
        distances = (grid.distance(start.dots[0], head) for head in heads)
        clearance = min([_free_steps_ahead(grid, start), *distances])
        if clearance > best_clearance:
            best, best_clearance = start, clearance
    return best


def _free_steps_ahead(grid: Grid, start: Start) -> int:
    dot = start.dots[0]
    for steps in range(GOOD_CLEARANCE):
        dot = grid.neighbour(dot, start.heading)
        if grid.is_solid(dot):
            return steps
    return GOOD_CLEARANCE
