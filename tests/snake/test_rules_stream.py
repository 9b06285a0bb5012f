"""What a client sees of a board: the JSON, and a stream that it can follow from any moment."""

from contextlib import suppress
from random import Random

import msgspec
import pytest

from snake.rules.board import Board
from snake.rules.directions import DIRECTIONS
from snake.rules.life import ReversalError
from snake.rules.pieces import Apple, Corpse, Event, Mouse, Snake, Wall, Watermelon
from tests.snake.mirror import Mirror


def on_the_wire(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def play(board, players, steps, rng):
    """Play at random, and yield the events of each step."""
    alive = []
    for _ in range(steps):
        if len(alive) < players and (snake_id := board.spawn()):
            alive.append(snake_id)
            # Chance alone would hardly ever grow a snake that can bite others or walls.
            board.lives[snake_id].force = rng.choice([3, 3, 3, 20, 10_000])
        for snake_id in alive:
            if rng.random() < 0.3:
                with suppress(ReversalError):
                    rng.choice([board.steer, board.queue_turn])(snake_id, rng.choice(DIRECTIONS))
        if alive and rng.random() < 0.02:
            board.remove(rng.choice(alive))
        board.step(rng.choice([0.08, 0.5, 0.5]))
        events, deaths = board.drain()
        for death in deaths:
            alive.remove(death.snake_id)
        yield events


@pytest.mark.parametrize(
    ("piece", "text"),
    [
        (Snake(1, ((4, 3), (3, 3))), '{"type":"snake","id":1,"dots":[[4,3],[3,3]]}'),
        (Apple(2, (0, 1)), '{"type":"apple","id":2,"dot":[0,1]}'),
        (Corpse(3, ((0, 1),)), '{"type":"corpse","id":3,"dots":[[0,1]]}'),
        (Mouse(4, (0, 1), "west"), '{"type":"mouse","id":4,"dot":[0,1],"direction":"west"}'),
        (Watermelon(5, ((0, 1),)), '{"type":"watermelon","id":5,"dots":[[0,1]]}'),
        (Wall(6, ((0, 1),)), '{"type":"wall","id":6,"dots":[[0,1]]}'),
    ],
)
def test_events_encode_straight_into_the_protocols_json(piece, text):
    encoded = msgspec.json.encode(Event("create", piece)).decode()
    assert encoded == f'{{"type":"create","payload":{text}}}'


def test_a_new_board_has_nothing_to_drain():
    assert Board(30, 30, True, Random(1)).drain() == ([], [])


def test_ids_count_up_from_one_across_all_types():
    board = Board(30, 30, True, Random(1))
    board.remove(board.spawn())
    *scenery, corpse = [piece.id for piece in board.pieces()]
    assert scenery == list(range(1, len(scenery) + 1))
    assert corpse == len(scenery) + 2


def test_the_same_seed_plays_the_same_game():
    first, second = (list(play(Board(20, 20, True, Random(1)), 5, 200, Random(2))) for _ in "ab")
    assert first == second


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("width", "height"), [(8, 8), (8, 40), (21, 20), (36, 24)])
def test_a_client_that_joins_at_any_moment_stays_in_step(width, height, seed):
    rng = Random(seed)
    board = Board(width, height, True, Random(seed))
    mirrors = [Mirror(on_the_wire(board.pieces()))]
    for events in play(board, 10, 400, rng):
        pieces = on_the_wire(board.pieces())
        for mirror in mirrors:
            for event in on_the_wire(events):
                mirror.apply(event)
            assert mirror.objects == {piece["id"]: piece for piece in pieces}
        if rng.random() < 0.05:
            mirrors[1:] = [Mirror(pieces)]


@pytest.mark.parametrize(
    ("kind", "piece", "complaint"),
    [
        ("create", Apple(9, (1, 0)), "is held by"),
        ("create", Apple(2, (7, 7)), "used before"),
        ("update", Snake(9, ((7, 7), (7, 6))), "unknown id"),
        ("update", Snake(1, ((7, 7), (7, 6))), "neither a step nor a bite"),
        ("update", Apple(2, (4, 5)), "an apple was updated"),
        ("update", Mouse(3, (5, 5), "east"), "not a step"),
        ("delete", {"type": "snake", "id": 1}, "no dots"),
        ("delete", Apple(2, (7, 7)), "not its last dots"),
        ("checked", Apple(2, (4, 4)), "unknown event"),
    ],
)
def test_the_mirror_catches_what_would_break_a_client(kind, piece, complaint):
    pieces = [Snake(1, ((2, 0), (1, 0), (0, 0))), Apple(2, (4, 4)), Mouse(3, (5, 5), "east")]
    mirror = Mirror(on_the_wire(pieces))
    with pytest.raises(AssertionError, match=complaint):
        mirror.apply(on_the_wire({"type": kind, "payload": piece}))
