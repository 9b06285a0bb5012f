"""Everything that can be fuzzed, by name."""

from functools import partial
from itertools import count
from random import Random
from typing import Protocol

from bench import moves
from bench.fuzz import heists, readers
from bench.fuzz.plays import Actor, Play
from buzzar import protocol as quiz
from buzzar.keys import Keyring, Seat, digest
from buzzar.rules.quiz import Participant, Quiz
from buzzar.storage import State
from rooms.relay import protocol as relay
from rooms.relay.library import protocol as library
from rooms.runtime.members import Visitor
from simplecity import protocol as city
from simplecity.options import Options as CityOptions
from snake import protocol as snake
from snake.options import Options as SnakeOptions


class Target(Protocol):
    def example(self, rng: Random) -> bytes: ...

    def check(self, data: bytes, /) -> None: ...


PLAIN = Visitor("")
PAGE = Visitor("", is_page=True, seat="page", player_id=1, name="Owner")


def relay_play() -> Play:
    move = partial(moves.library, numbers=count(1))
    games = [
        Actor(Visitor("", seat=seat, name=seat, greeting=library.Greeting()), library.read, move)
        for seat in "ab"
    ]
    others = [Actor(each, relay.read_message, moves.relay) for each in (PLAIN, PAGE)]
    return Play("relay", games + others)


def quiz_play() -> Play:
    def decode(data: bytes) -> quiz.Request:
        return quiz.read_request(*quiz.read_header(data))

    def actor(view: str | None, keys: dict[str, str]) -> Actor:
        def move(rng: Random) -> bytes:
            whole = keys | {"gameCode": "ABCD", "id": str(rng.randrange(1000))}
            if rng.random() < 0.2:
                return moves.quiz_command("game.subscribe", whole, view=view)
            if "adminKey" in keys:
                return moves.quiz_host(rng, whole, ["a", "b"])
            return moves.quiz_player(rng, whole)

        return Actor(Visitor("", watching=True), decode, move)

    state = State(
        Quiz(participants={each: Participant(each, each) for each in "ab"}),
        Keyring([digest("host")], seats={each: Seat(digest(each), None, 0) for each in "ab"}),
    )
    actors = [
        actor("host", {"adminKey": "host"}),
        actor("phone", {"userId": "a", "userKey": "a"}),
        actor(None, {"userId": "b", "userKey": "b"}),
        actor("projector", {"adminKey": "host"}),
    ]
    return Play("buzzar", actors, state=state.text(), reload=State.read)


TARGETS: dict[str, Target] = {
    "snake": Play(
        "snake",
        [
            Actor(PLAIN, snake.read_command, moves.snake, most_bytes=snake.MOST_BYTES),
            Actor(PAGE, snake.read_page_message, moves.snake, most_bytes=snake.MOST_PAGE_BYTES),
        ],
        SnakeOptions(12, 12, walls=True, seed=1).stored(),
    ),
    "relay": relay_play(),
    "buzzar": quiz_play(),
    "simplecity": Play(
        "simplecity",
        [
            Actor(PLAIN, city.read_request, moves.city, reads_json=False),
            Actor(PAGE, city.read_request, moves.city),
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
