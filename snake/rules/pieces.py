"""The pieces on a board, in the form that the protocol sends."""

from typing import Literal

from msgspec import Struct

from snake.rules.directions import Direction, Dot


# Pieces cannot form cycles and are made by the thousand, so the garbage collector skips them.
class _Piece(Struct, frozen=True, gc=False, tag_field="type", tag=str.lower):
    id: int


class Snake(_Piece, frozen=True):
    """Its dots run from head to tail."""

    dots: tuple[Dot, ...]


class Apple(_Piece, frozen=True):
    dot: Dot


class Corpse(_Piece, frozen=True):
    dots: tuple[Dot, ...]


class Mouse(_Piece, frozen=True):
    dot: Dot
    direction: Direction


class Watermelon(_Piece, frozen=True):
    dots: tuple[Dot, ...]


class Wall(_Piece, frozen=True):
    dots: tuple[Dot, ...]


Piece = Snake | Apple | Corpse | Mouse | Watermelon | Wall


class Event(Struct, frozen=True, gc=False):
    """One change to a board, with the whole piece as it was at that moment."""

    type: Literal["create", "update", "delete"]
    payload: Piece


def dots_of(piece: Piece) -> tuple[Dot, ...]:
    return (piece.dot,) if isinstance(piece, Apple | Mouse) else piece.dots
