"""Cells and compass points. (0, 0) is the top left cell."""

from typing import Literal

Dot = tuple[int, int]
Direction = Literal["north", "east", "south", "west"]

DIRECTIONS: tuple[Direction, ...] = ("north", "east", "south", "west")

OFFSETS: dict[Direction, tuple[int, int]] = {
    "north": (0, -1),
    "east": (1, 0),
    "south": (0, 1),
    "west": (-1, 0),
}

OPPOSITES: dict[Direction, Direction] = {
    "north": "south",
    "east": "west",
    "south": "north",
    "west": "east",
}
