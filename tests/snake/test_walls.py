from random import Random

import pytest

from snake.rules.board import Board
from snake.rules.pieces import Wall
from snake.rules.shapes import SHAPES


def wall_cells(width, height, seed, walls=True):
    pieces = Board(width, height, walls, Random(seed)).pieces()
    return [dot for piece in pieces if isinstance(piece, Wall) for dot in piece.dots]


def neighbours(x, y):
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def unreachable_cells(width, height, walls):
    unseen = {(x, y) for x in range(width) for y in range(height)} - set(walls)
    frontier = [unseen.pop()]
    while frontier:
        reached = {(x % width, y % height) for x, y in neighbours(*frontier.pop())} & unseen
        unseen -= reached
        frontier.extend(reached)
    return unseen


@pytest.mark.parametrize(
    ("width", "height", "percent"),
    [
        (8, 8, 0),
        (15, 15, 0),
        (8, 29, 9),
        (255, 8, 9),
        (50, 50, 9),
        (10, 255, 12),
        (100, 100, 12),
        (40, 255, 15),
        (150, 150, 15),
        (255, 89, 16),
        (255, 255, 16),
    ],
)
def test_walls_cover_exactly_their_share_of_the_board(width, height, percent):
    for seed in range(3):
        cells = wall_cells(width, height, seed)
        assert len(cells) == len(set(cells)) == width * height * percent // 100
        assert all(0 <= x < width and 0 <= y < height for x, y in cells)


@pytest.mark.parametrize(("width", "height"), [(8, 29), (16, 16), (255, 10), (60, 45), (151, 150)])
def test_walls_seal_nothing_in(width, height):
    for seed in range(4):
        assert not unreachable_cells(width, height, wall_cells(width, height, seed))


@pytest.mark.parametrize("shape", SHAPES)
def test_no_shape_has_a_dead_end(shape):
    free = {(x, y) for x in range(shape.width) for y in range(shape.height)} - set(shape.dots)
    assert all(sum(dot in shape.dots for dot in neighbours(*cell)) <= 2 for cell in free)


def test_a_board_without_walls_has_none():
    assert wall_cells(100, 100, seed=1, walls=False) == []


def test_each_seed_lays_out_its_own_walls():
    assert wall_cells(40, 40, seed=1) != wall_cells(40, 40, seed=2)
