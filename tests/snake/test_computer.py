"""The computer's steering and safe starts, as pure rules."""

from random import Random

import pytest

from snake.rules.bitboard import Bitboard
from snake.rules.board import Board
from snake.rules.computer import Computer
from snake.rules.directions import DIRECTIONS
from snake.rules.grid import SOLID, Grid
from snake.rules.pieces import Apple, Corpse, Wall
from snake.rules.spawning import MIN_CLEARANCE
from tests.snake.scene import Scene

SEEDS = range(8)


def seek_food(board, snake, steps, seed=0):
    rng = Random(seed)
    for _ in range(steps):
        Computer(board, rng).seek_food(snake)
        board.step(0.01)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bitboard_finds_the_open_neighbours_of_every_cell(seed):
    rng = Random(seed)
    grid = Grid(rng.randint(8, 20), rng.randint(8, 20))
    dots = [(x, y) for x in range(grid.width) for y in range(grid.height)]
    for dot in rng.sample(dots, 20):
        grid.take(dot, 1, SOLID)
    bitboard = Bitboard(grid)
    for dot in dots:
        around = [grid.neighbour(dot, direction) for direction in DIRECTIONS]
        free = bitboard.cells(each for each in around if not grid.is_solid(each))
        assert bitboard.neighbours(bitboard.cells([dot])) == free


@pytest.mark.parametrize("seed", SEEDS)
def test_it_takes_the_shortest_way_to_food_round_a_wall_and_over_an_edge(seed):
    scene = Scene(40, 40)
    snake = scene.put_snake((1, 25), "west")
    scene.put(Wall, ((0, 24), (0, 25), (0, 26)))
    scene.put(Apple, (39, 25))
    seek_food(scene, snake, 6, seed)
    assert (scene.dots(snake)[0], scene.score(snake)) == ((39, 25), 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_it_leaves_food_that_lies_in_a_dead_end(seed):
    scene = Scene(40, 40)
    snake = scene.put_snake((5, 25))
    scene.put(Wall, ((9, 25), *((x, y) for x in (6, 7, 8) for y in (24, 26))))
    bait = scene.put(Apple, (8, 25))
    seek_food(scene, snake, 30, seed)
    assert snake in scene.lives
    assert bait in scene.pieces()


def test_it_gives_up_a_cell_that_another_head_could_take_first():
    scene = Scene(40, 40)
    snake = scene.put_snake((5, 25))
    scene.put_snake((7, 25), "west")
    scene.put(Apple, (6, 25))
    seek_food(scene, snake, 1)
    assert scene.dots(snake)[0] in ((5, 24), (5, 26))


def test_it_does_not_hunt():
    scene = Scene(40, 40)
    snake = scene.put_snake((5, 25), force=50)
    prey = scene.put_snake((6, 24), "north")
    seek_food(scene, snake, 1)
    assert set(scene.lives) == {snake, prey}


@pytest.mark.parametrize("seed", SEEDS)
def test_among_walls_it_lives_long_and_eats_its_fill_but_grows_no_further(seed):
    board = Board(40, 30, True, Random(seed))
    snake = board.spawn(safely=True, max_score=10)
    seek_food(board, snake, 300, seed)
    assert (board.score(snake), len(board.lives[snake].snake.dots)) == (10, 13)


def test_its_corpse_is_no_larger_than_a_newborns():
    scene = Scene(40, 40)
    snake = scene.put_snake((5, 25), force=20)
    scene.lives[snake].max_score = 17
    scene.put(Wall, ((25, 25),))
    scene.run(20, seconds=0.01)
    assert [len(corpse.dots) for corpse in scene.all(Corpse)] == [3]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_safe_start_faces_no_wall_or_snake_and_is_near_no_head(seed):
    board = Board(24, 24, True, Random(seed))
    for _ in range(30):
        if snake := board.spawn(safely=True):
            *others, life = board.lives.values()
            dot = head = life.snake.dots[0]
            assert life.snake.id == snake
            for other in others:
                assert board.grid.distance(head, other.snake.dots[0]) >= MIN_CLEARANCE
            for _ in range(MIN_CLEARANCE):
                assert not board.grid.is_solid(dot := board.grid.neighbour(dot, life.heading))
    assert len(board.lives) >= 8
