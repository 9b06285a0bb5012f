"""Refuses a level that the thief could not win even with no guard in the way."""

import math
from functools import cache, partial
from heapq import heappop, heappush
from typing import NamedTuple

from nightwatch.files.parsing import FileError
from nightwatch.rules.actors import LOADED_THIEF_RUN, THIEF_WALK
from nightwatch.rules.level import TICKS_PER_SECOND, Level, Post
from nightwatch.rules.tilemap import NARROW, STOPS_THIEF, UNIT, Direction, Tile, TileMap


class Placement(NamedTuple):
    """A dynamic object, and its location in the file, for error messages."""

    location: str
    texture: int
    tile: Tile
    direction: Direction

    @property
    def post(self) -> Post:
        return Post(self.tile, self.direction)

    def error(self, kind: str, reason: str) -> FileError:
        x, y = self.tile
        return FileError(self.location, f"the {kind} at X {x}, Y {y} {reason}.")


def check_inside(tile: Tile, location: str, side: int) -> None:
    if not all(0 <= each < side for each in tile):
        reason = f"X {tile[0]}, Y {tile[1]} is outside. Both count tiles, from 0 to {side - 1}."
        raise FileError(location, reason)


def check_can_be_won(level: Level, objects: dict[str, list[Placement]]) -> None:
    reachable = level.tilemap.steps_to(level.thief.tile, STOPS_THIEF)
    for kind in ("Thief", "Item", "Exit"):
        for placement in objects[kind]:
            if level.tilemap.at(*placement.tile) & STOPS_THIEF:
                raise placement.error(kind, "is inside something solid")
            if placement.tile not in reachable:
                raise placement.error(kind, "is walled off from the thief")
    for placement in objects["Guard"]:
        if problem := level.post_problem(placement.tile):
            raise placement.error("Guard", problem)
    needed = math.ceil(shortest_tour(level) / TICKS_PER_SECOND)
    if needed > level.seconds:
        reason = f"running to every item and an exit takes {needed} s, not {level.seconds}."
        raise FileError("N_Level.Seconds", reason)


def shortest_tour(level: Level) -> float:
    """The fewest ticks needed to go from the start to every item, and then to an exit."""
    ticks_from_tile = cache(partial(ticks_from, level.tilemap))

    @cache
    def rest(here: Tile, remaining: frozenset[Tile]) -> float:
        ticks = ticks_from_tile(here)
        if not remaining:
            return min(ticks[tile] for tile in level.exits)
        return min(ticks[tile] + rest(tile, remaining - {tile}) for tile in remaining)

    return rest(level.thief.tile, frozenset(item.tile for item in level.items))


def ticks_from(tilemap: TileMap, start: Tile) -> dict[Tile, float]:
    """The ticks to each tile that the thief can reach, running except in vents."""
    ticks: dict[Tile, float] = {}
    frontier = [(0.0, start)]
    while frontier:
        elapsed, tile = heappop(frontier)
        if tile not in ticks:
            ticks[tile] = elapsed
            speed = THIEF_WALK if tilemap.at(*tile) & NARROW else LOADED_THIEF_RUN
            for neighbour in tilemap.neighbours(tile, STOPS_THIEF):
                heappush(frontier, (elapsed + UNIT / speed, neighbour))
    return ticks
