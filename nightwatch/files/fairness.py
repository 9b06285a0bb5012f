"""Refuses a level that the thief could not win even with no guard in the way."""

import math
from functools import cache, partial
from heapq import heappop, heappush
from typing import NamedTuple

from nightwatch.files.reading import FileError
from nightwatch.rules.figures import LADEN_THIEF_RUN, THIEF_WALK
from nightwatch.rules.ground import NARROW, STOPS_THIEF, UNIT, Direction, Ground, Tile
from nightwatch.rules.level import TICKS_A_SECOND, Level, Post


class Spot(NamedTuple):
    """A dynamic object, and its place in the file."""

    place: str
    texture: int
    tile: Tile
    direction: Direction

    @property
    def post(self) -> Post:
        return Post(self.tile, self.direction)

    def error(self, kind: str, reason: str) -> FileError:
        return FileError(self.place, f"the {kind} at X {self.tile[0]}, Y {self.tile[1]} {reason}.")


def check_inside(tile: Tile, place: str, side: int) -> None:
    if not all(0 <= each < side for each in tile):
        reason = f"X {tile[0]}, Y {tile[1]} is outside. Both count tiles, from 0 to {side - 1}."
        raise FileError(place, reason)


def check_can_be_won(level: Level, cast: dict[str, list[Spot]]) -> None:
    reachable = level.ground.steps_to(level.thief.tile, STOPS_THIEF)
    for kind in ("Thief", "Item", "Exit"):
        for spot in cast[kind]:
            if level.ground.at(*spot.tile) & STOPS_THIEF:
                raise spot.error(kind, "is inside something solid")
            if spot.tile not in reachable:
                raise spot.error(kind, "is walled off from the thief")
    for spot in cast["Guard"]:
        if objection := level.objection_to_post(spot.tile):
            raise spot.error("Guard", objection)
    needed = math.ceil(shortest_tour(level) / TICKS_A_SECOND)
    if needed > level.seconds:
        reason = f"running to every item and an exit takes {needed} s, not {level.seconds}."
        raise FileError("N_Level.Seconds", reason)


def shortest_tour(level: Level) -> float:
    """In ticks: from the start, by every item, to an exit."""
    times = cache(partial(ticks_from, level.ground))

    @cache
    def rest(here: Tile, wanted: frozenset[Tile]) -> float:
        ticks = times(here)
        if not wanted:
            return min(ticks[tile] for tile in level.exits)
        return min(ticks[tile] + rest(tile, wanted - {tile}) for tile in wanted)

    return rest(level.thief.tile, frozenset(item.tile for item in level.items))


def ticks_from(ground: Ground, start: Tile) -> dict[Tile, float]:
    """To every tile that the thief can reach. Nobody runs in a vent."""
    ticks: dict[Tile, float] = {}
    frontier = [(0.0, start)]
    while frontier:
        elapsed, tile = heappop(frontier)
        if tile not in ticks:
            ticks[tile] = elapsed
            pace = THIEF_WALK if ground.at(*tile) & NARROW else LADEN_THIEF_RUN
            for neighbour in ground.neighbours(tile, STOPS_THIEF):
                heappush(frontier, (elapsed + UNIT / pace, neighbour))
    return ticks
