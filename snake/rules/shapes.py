"""The drawings that walls are made from.

None encloses a cell, and none has a dead end too narrow for a snake to turn round in.
"""

from typing import NamedTuple

from snake.rules.directions import Dot

_DRAWINGS = {
    "courtyard": """
        ###..###
        #......#
        #......#
        ...##...
        ...##...
        #......#
        #......#
        ###..###
    """,
    "switchback": """
        #######
        #......
        #......
        #..####
        #.....#
        #.....#
        ####..#
    """,
    "comb": """
        #..#..#
        #..#..#
        #..#..#
        #######
        #######
    """,
    "hut": """
        .####.
        ##..##
        #....#
        #....#
        ##..##
    """,
    "corridor": """
        ########
        ........
        ........
        ########
    """,
    "anvil": """
        ######
        ######
        ..##..
        ..##..
    """,
    "stairs": """
        ##...
        ###..
        .###.
        ..###
    """,
    "cross": """
        ..#..
        ..#..
        #####
        ..#..
        ..#..
    """,
    "boot": """
        ##..
        ##..
        ####
        ####
    """,
    "slab": """
        ####
        ####
    """,
    "block": """
        ##
        ##
    """,
}


class Shape(NamedTuple):
    width: int
    height: int
    dots: tuple[Dot, ...]

    def turned(self) -> "Shape":
        """A quarter turn clockwise."""
        dots = tuple((self.height - 1 - y, x) for x, y in self.dots)
        return Shape(self.height, self.width, dots)


def _read(drawing: str) -> Shape:
    rows = drawing.split()
    dots = tuple((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#")
    return Shape(len(rows[0]), len(rows), dots)


SINGLE_CELL = _read("#")
SHAPES = tuple(_read(drawing) for drawing in _DRAWINGS.values())
