"""A level as the referee and the pages need it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nightwatch.rules.ground import STOPS_GUARD, Direction, Ground, Tile

TICKS_A_SECOND = 20


class Post(NamedTuple):
    tile: Tile
    direction: Direction


class Picture(NamedTuple):
    texture: int
    tile: Tile
    layer: int


@dataclass(frozen=True, eq=False)
class Level:
    key: str
    name: str
    description: str
    ground: Ground
    scenery: list[Picture]
    thief: Post
    # Where the guards stand unless the defender moves them. No more than these can be placed.
    guards: list[Post]
    cameras: list[Post]
    items: list[Picture]
    exits: list[Tile]
    seconds: int
    alarm_seconds: int
    # In position units.
    sight: int
    # Tiles between the thief's start and any guard's.
    clearance: int
    smoke_bombs: int

    def objection_to_post(self, tile: Tile) -> str | None:
        if self.ground.at(*tile) & STOPS_GUARD:
            return "is not on open floor"
        if math.dist(tile, self.thief.tile) < self.clearance:
            return f"is nearer to the thief than {self.clearance} tiles"
        return None

    def allows_posts(self, tiles: Sequence[Tile]) -> bool:
        return 0 < len(tiles) <= len(self.guards) and not any(map(self.objection_to_post, tiles))

    def open_posts(self) -> list[Tile]:
        return [tile for tile in self.ground.tiles(STOPS_GUARD) if not self.objection_to_post(tile)]
