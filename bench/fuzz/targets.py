"""Everything that can be fuzzed, by name."""

from functools import partial
from itertools import count
from random import Random
from typing import Protocol

from bench.fuzz import heists, readers
from bench.fuzz.plays import Actor, Play
from bench.harness import moves
from bench.harness.stage import client
from buzzar.rules.quiz import Participant, Quiz
from buzzar.storage import State
from rooms.models import Seat
from rooms.seats import hash_key
from simplecity.options import Options as CityOptions
from snake import protocol as snake
from snake.options import Options as SnakeOptions


class Target(Protocol):
    def example(self, rng: Random) -> bytes: ...

    def check(self, data: bytes, /) -> None: ...


PLAIN = client()
PAGE = client("page", is_page=True, player_id=1, name="Owner")


def relay_play() -> Play:
    move = partial(moves.library, numbers=count(1))
    games = [Actor(client(seat, name=seat, query={}), move) for seat in "ab"]
    others = [Actor(each, moves.relay) for each in (PLAIN, PAGE)]
    return Play("relay", games + others)


def quiz_play() -> Play:
    def actor(view: str | None, keys: dict[str, str]) -> Actor:
        def move(rng: Random) -> bytes:
            whole = keys | {"gameCode": "ABCD", "id": str(rng.randrange(1000))}
            if rng.random() < 0.2:
                return moves.quiz_command("game.subscribe", whole, view=view)
            if "adminKey" in keys:
                return moves.quiz_host(rng, whole, ["a", "b"])
            return moves.quiz_player(rng, whole)

        return Actor(client(role=None), move)

    state = State(Quiz(participants={each: Participant(each) for each in "ab"}))
    seats = [Seat(each, name=each, key_hash=hash_key(each)) for each in "ab"]
    actors = [
        actor("host", {"adminKey": "host"}),
        actor("phone", {"userId": "a", "userKey": "a"}),
        actor(None, {"userId": "b", "userKey": "b"}),
        actor("projector", {"adminKey": "host"}),
    ]
    return Play("buzzar", actors, state=state.text(), seats=seats)


TARGETS: dict[str, Target] = {
    "snake": Play(
        "snake",
        [
            Actor(PLAIN, moves.snake, max_bytes=snake.MAX_BYTES),
            Actor(PAGE, moves.snake, max_bytes=snake.MAX_PAGE_BYTES),
        ],
        SnakeOptions(12, 12, walls=True, seed=1).stored(),
    ),
    "relay": relay_play(),
    "buzzar": quiz_play(),
    "simplecity": Play(
        "simplecity",
        [
            Actor(PLAIN, moves.city, reads_json=False),
            Actor(PAGE, moves.city),
        ],
        CityOptions(16, 1).stored(),
    ),
    "nightwatch": heists.table(relayed=False),
    "nightwatch-relayed": heists.table(relayed=True),
    "levels": heists.Levels(),
    "resources": heists.Resources(),
    "merge": readers.Merge(),
    "frames": readers.Frames(),
}
