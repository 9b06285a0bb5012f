"""A board as sets of cells. Each set is one integer, so a search expands all cells at once."""

from collections.abc import Iterable, Iterator

from snake.rules.directions import Dot
from snake.rules.grid import FOOD, SOLID, Grid


class Bitboard:
    """A snapshot of a grid. Bit `y * width + x` stands for a cell."""

    def __init__(self, grid: Grid) -> None:
        self._width = width = grid.width
        self._last_row_shift = width * (grid.height - 1)
        everything = (1 << width * grid.height) - 1
        self._top_row = (1 << width) - 1
        self._left_column = everything // self._top_row
        self._right_column = self._left_column << width - 1
        self.food = grid.bits(FOOD)
        self.open = everything ^ grid.bits(SOLID)

    def cells(self, dots: Iterable[Dot]) -> int:
        return sum(1 << y * self._width + x for x, y in dots)

    def neighbours(self, cells: int) -> int:
        """The open cells that are one step from any of these, also across an edge."""
        width, far = self._width, self._last_row_shift
        left, right = cells & self._left_column, cells & self._right_column
        across = (cells ^ left) >> 1 | (cells ^ right) << 1 | left << width - 1 | right >> width - 1
        along = cells >> width | cells << width | (cells & self._top_row) << far | cells >> far
        return (across | along) & self.open

    def rings(self, start: int) -> Iterator[int]:
        """`start`, the cells one step from it, those two steps away, and so on."""
        ring = seen = start
        while ring:
            yield ring
            reached = seen | self.neighbours(ring)
            ring, seen = reached ^ seen, reached
