"""A picture is the list of what its drawer did. It only grows, so a length names a point in it."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

WIDTH = 1200
HEIGHT = 900
COLOURS = 16
MAX_BRUSH = 80
MAX_MARK_POINTS = 200
# A point costs 1. This is about three minutes of unbroken scribbling, and at most 250 KB.
MAX_COST = 20_000
# Every screen sets up to a million pixels for a Fill or a Clear.
MARK_COSTS = {"pen": 2, "line": 1, "undo": 1, "fill": 100, "clear": 100}
# A line of this length costs as much as a point.
LENGTH_PER_COST = 50

Colour = Annotated[int, Meta(ge=0, lt=COLOURS)]
X = Annotated[int, Meta(ge=0, lt=WIDTH)]
Y = Annotated[int, Meta(ge=0, lt=HEIGHT)]


class BaseMark(Struct, array_like=True, tag=str.lower, forbid_unknown_fields=True, frozen=True):
    pass


class Pen(BaseMark, frozen=True):
    """Starts a stroke, with a dot."""

    colour: Colour
    brush: Annotated[int, Meta(ge=1, le=MAX_BRUSH)]
    x: X
    y: Y


class Line(BaseMark, frozen=True):
    """Continues the last stroke."""

    points: Annotated[list[tuple[X, Y]], Meta(min_length=1, max_length=MAX_MARK_POINTS)]


class Fill(BaseMark, frozen=True):
    colour: Colour
    x: X
    y: Y


class Clear(BaseMark, frozen=True):
    pass


class Undo(BaseMark, frozen=True):
    """Takes back the last stroke, fill or Clear that is not undone yet."""


Mark = Pen | Line | Fill | Clear | Undo


class Picture:
    def __init__(self, marks: Sequence[Mark] = ()) -> None:
        self.marks: list[Mark] = []
        self.is_full = False
        self._cost = 0
        self._pen = (0, 0)
        self.add(marks)

    def add(self, marks: Sequence[Mark]) -> list[Mark]:
        """Returns those that fit."""
        start = len(self.marks)
        for mark in marks:
            self._charge(mark)
            if self._cost > MAX_COST:
                self.is_full = True
                break
            self.marks.append(mark)
        return self.marks[start:]

    def _charge(self, mark: Mark) -> None:
        self._cost += MARK_COSTS[str(mark.__struct_config__.tag)]
        if isinstance(mark, Pen):
            self._pen = (mark.x, mark.y)
        elif isinstance(mark, Line):
            for x, y in mark.points:
                length = abs(x - self._pen[0]) + abs(y - self._pen[1])
                self._cost += 1 + length // LENGTH_PER_COST
                self._pen = (x, y)
