"""A level as the referee and the pages need it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nightwatch.rules.tilemap import STOPS_GUARD, Direction, Tile, TileMap

TICKS_PER_SECOND = 20


class Post(NamedTuple):
    tile: Tile
    direction: Direction


class Sprite(NamedTuple):
    texture: int
    tile: Tile
    layer: int


@dataclass(frozen=True, eq=False)
class Level:
    key: str
    name: str
    description: str
    tilemap: TileMap
    scenery: list[Sprite]
    thief: Post
    # Where the guards stand unless the defender moves them. Also the maximum number.
    guards: list[Post]
    cameras: list[Post]
    items: list[Sprite]
    exits: list[Tile]
    seconds: int
    alarm_seconds: int
    # In position units.
    sight: int
    # Tiles between the thief's start and any guard's.
    clearance: int
    smoke_bombs: int

    def post_problem(self, tile: Tile) -> str | None:
        if self.tilemap.at(*tile) & STOPS_GUARD:
            return "is not on open floor"
        if math.dist(tile, self.thief.tile) < self.clearance:
            return f"is nearer to the thief than {self.clearance} tiles"
        return None

    def allows_posts(self, tiles: Sequence[Tile]) -> bool:
        return 0 < len(tiles) <= len(self.guards) and not any(map(self.post_problem, tiles))

    def remaining_items(self, taken: Sequence[int]) -> list[Tile]:
        return [item.tile for number, item in enumerate(self.items) if number not in taken]

    def open_posts(self) -> list[Tile]:
        return [tile for tile in self.tilemap.tiles(STOPS_GUARD) if not self.post_problem(tile)]
