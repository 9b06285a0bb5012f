"""The pieces on the grid. All changes go through here, and are recorded in order."""

from collections import Counter
from itertools import count

from msgspec.structs import replace

from snake.rules.directions import Direction, Dot
from snake.rules.grid import FOOD, SOLID, Grid
from snake.rules.pieces import Apple, Event, Mouse, Piece, Snake, Wall, dots_of


class Field:
    def __init__(self, width: int, height: int) -> None:
        self.grid = Grid(width, height)
        self.pieces: dict[int, Piece] = {}
        self.counts: Counter[type[Piece]] = Counter()
        self._events: list[Event] = []
        self._ids = count(1)

    def new_id(self) -> int:
        return next(self._ids)

    def piece_at(self, dot: Dot) -> Piece | None:
        piece_id = self.grid.piece_id_at(dot)
        return None if piece_id is None else self.pieces[piece_id]

    def create(self, piece: Piece) -> None:
        """Put a piece on cells that are free."""
        content = SOLID if isinstance(piece, Snake | Wall) else FOOD
        for dot in dots_of(piece):
            self.grid.take(dot, piece.id, content)
        self.pieces[piece.id] = piece
        self.counts[type(piece)] += 1
        self._events.append(Event("create", piece))

    def delete(self, piece_id: int) -> Piece:
        piece = self.pieces.pop(piece_id)
        for dot in dots_of(piece):
            self.grid.vacate(dot)
        self.counts[type(piece)] -= 1
        self._events.append(Event("delete", piece))
        return piece

    def bite(self, piece: Piece, dot: Dot) -> None:
        """Remove one cell from a piece. A piece with no cells left is deleted."""
        if isinstance(piece, Apple | Mouse) or len(piece.dots) == 1:
            self.delete(piece.id)
        else:
            self.grid.vacate(dot)
            self._update(replace(piece, dots=tuple(kept for kept in piece.dots if kept != dot)))

    def move_snake(self, snake: Snake, head: Dot, *, grow: bool) -> Snake:
        body = snake.dots
        self.grid.take(head, snake.id, SOLID)
        if not grow:
            self.grid.vacate(body[-1])
            body = body[:-1]
        moved = Snake(snake.id, (head, *body))
        self._update(moved)
        return moved

    def move_mouse(self, mouse: Mouse, dot: Dot, direction: Direction) -> None:
        self.grid.vacate(mouse.dot)
        self.grid.take(dot, mouse.id, FOOD)
        self._update(Mouse(mouse.id, dot, direction))

    def drain(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def _update(self, piece: Piece) -> None:
        self.pieces[piece.id] = piece
        self._events.append(Event("update", piece))
