"""Which piece holds each cell, and where there is room."""

from random import Random

from snake.rules.directions import OFFSETS, Direction, Dot

CELL_TRIES = 8
BOX_TRIES = 64

FREE, FOOD, SOLID = range(3)
# For each of those, a table that turns it into the digit 1 and the others into 0.
_DIGITS = [bytes.maketrans(bytes(range(3)), digits) for digits in (b"100", b"010", b"001")]


class Grid:
    """A rectangle of cells whose four edges wrap."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self._piece_ids: dict[Dot, int] = {}
        # The same cells, a byte each and row by row, because bytes can be searched at C speed.
        self._taken = bytearray(width * height)

    def piece_id_at(self, dot: Dot) -> int | None:
        return self._piece_ids.get(dot)

    def take(self, dot: Dot, piece_id: int, content: int) -> None:
        self._piece_ids[dot] = piece_id
        self._taken[dot[1] * self.width + dot[0]] = content

    def vacate(self, dot: Dot) -> None:
        del self._piece_ids[dot]
        self._taken[dot[1] * self.width + dot[0]] = FREE

    def is_solid(self, dot: Dot) -> bool:
        return self._taken[dot[1] * self.width + dot[0]] == SOLID

    def bits(self, content: int) -> int:
        """The cells with that content, as bits `y * width + x`."""
        return int(self._taken.translate(_DIGITS[content])[::-1], 2)

    def distance(self, one: Dot, other: Dot) -> int:
        dx, dy = abs(one[0] - other[0]), abs(one[1] - other[1])
        return min(dx, self.width - dx) + min(dy, self.height - dy)

    def neighbour(self, dot: Dot, direction: Direction) -> Dot:
        dx, dy = OFFSETS[direction]
        return (dot[0] + dx) % self.width, (dot[1] + dy) % self.height

    def free_cell(self, rng: Random) -> Dot | None:
        """A random free cell; None only when the board is full."""
        if len(self._piece_ids) == len(self._taken):
            return None
        for _ in range(CELL_TRIES):
            index = rng.randrange(len(self._taken))
            if not self._taken[index]:
                break
        else:
            # Guessing is slow on a crowded board, so take the next free cell.
            index = self._taken.find(FREE, index)
            if index < 0:
                index = self._taken.find(FREE)
        return index % self.width, index // self.width

    def free_box(self, width: int, height: int, rng: Random) -> Dot | None:
        """The top left cell of an empty box that crosses no edge, if a few guesses find one."""
        for _ in range(BOX_TRIES):
            left = rng.randrange(self.width - width + 1)
            top = rng.randrange(self.height - height + 1)
            first = top * self.width + left
            for row in range(first, first + height * self.width, self.width):
                if self._taken.count(FREE, row, row + width) < width:
                    break
            else:
                return left, top
        return None
