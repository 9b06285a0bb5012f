"""The rules of Snake. They use no sockets or clock: time and randomness are passed in."""

from snake.rules.board import Board
from snake.rules.computer import Computer
from snake.rules.directions import DIRECTIONS, Direction, Dot
from snake.rules.life import Death, ReversalError
from snake.rules.pieces import Apple, Corpse, Event, Mouse, Piece, Snake, Wall, Watermelon

__all__ = [
    "DIRECTIONS",
    "Apple",
    "Board",
    "Computer",
    "Corpse",
    "Death",
    "Direction",
    "Dot",
    "Event",
    "Mouse",
    "Piece",
    "ReversalError",
    "Snake",
    "Wall",
    "Watermelon",
]
