"""Everything that can be fuzzed, by name."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from random import Random
from typing import Protocol
from unittest.mock import patch

from bench.fuzz import backup, nightwatch, parsers, uploads
from bench.fuzz.room_target import FuzzClient, RoomTarget
from bench.harness import messages
from bench.harness.stage import HOST_KEY, Stage, client
from buzzar.rules.quiz import Participant, Quiz
from buzzar.state import State
from rooms.models import Role, Seat
from rooms.seats import hash_key
from simplecity.options import Options as CityOptions
from sketch import protocol as sketch
from sketch import queries as sketch_queries
from sketch.options import Options as SketchOptions
from snake import protocol as snake
from snake.options import Options as SnakeOptions


class Target(Protocol):
    def example(self, rng: Random) -> bytes: ...

    def check(self, data: bytes, /) -> None: ...


PLAIN = client()
PAGE = client("page", is_page=True, player_id=1, name="Owner")


def relay_target() -> RoomTarget:
    make_message = partial(messages.library, sequence=count(1))
    library_clients = [FuzzClient(client(seat, name=seat, query={}), make_message) for seat in "ab"]
    others = [FuzzClient(each, messages.relay) for each in (PLAIN, PAGE)]
    return RoomTarget("relay", library_clients + others)


def library_target() -> RoomTarget:
    make_message = partial(messages.library_game, sequence=count(1))
    clients = [FuzzClient(client(seat, name=seat, query={}), make_message) for seat in "abc"]
    return RoomTarget("relay", clients, setup=[b'0{"t":"create","n":1,"deck":"d","cards":[1,1,2]}'])


def quiz_messages(view: str | None, *credentials: dict[str, str]) -> messages.MessageFactory:
    def make_message(rng: Random) -> bytes:
        header = rng.choice(credentials) | {"gameCode": "ABCD", "id": str(rng.randrange(1000))}
        if rng.random() < 0.2:
            return messages.quiz_command("game.subscribe", header, view=view)
        if "userId" in header:
            return messages.quiz_player(rng, header)
        return messages.quiz_host(rng, header, ["a", "b"])

    return make_message


def quiz_target() -> RoomTarget:
    host = {"adminKey": HOST_KEY}
    a, b = ({"userId": each, "userKey": each} for each in "ab")
    clients = [
        FuzzClient(client(HOST_KEY, role=Role.HOST, is_page=True), quiz_messages("host", host)),
        FuzzClient(client("a", name="a", is_page=True), quiz_messages("phone", a)),
        # A plain client may send commands with any key that it has.
        FuzzClient(client(role=None), quiz_messages(None, b, host)),
        FuzzClient(client("c", role=Role.WATCHER, is_page=True), quiz_messages("projector", {})),
    ]
    state = State(Quiz(participants={each: Participant(each) for each in "ab"}))
    seats = [Seat(each, name=each, key_hash=hash_key(each)) for each in "ab"]
    return RoomTarget("buzzar", clients, state=state.text(), seats=seats)


class SketchTarget(RoomTarget):
    def open_stage(self, state: str, seats: Sequence[Seat]) -> Stage:
        with patch.object(sketch_queries, "read_picture", return_value=b"[]"):
            stage = super().open_stage(state, seats)
        stage.room.game._rng.seed(1)
        return stage


def sketch_target() -> RoomTarget:
    words = ("otter", "heron", "badger")

    def make_message(rng: Random) -> bytes:
        if rng.random() < 0.8:
            return messages.sketch(rng)
        guess = rng.choice([*words, "otters"]).encode()
        return messages.page_request(1, f"{rng.getrandbits(64):x}", guess, chat=True)

    pages = [PAGE, *(client(seat, is_page=True, name=seat) for seat in "ab")]
    pages.append(client("c", role=Role.WATCHER, is_page=True))
    options = SketchOptions(1, 6, reveal_seconds=0.5, words=words, only_own_words=True)
    choices = [b'%d{"type":"choose","turn":1,"index":0}' % sender for sender in range(3)]
    guesses = [b"1" + messages.page_request(1, word, word.encode(), chat=True) for word in words]
    return SketchTarget(
        "sketch",
        [FuzzClient(page, make_message, max_bytes=sketch.MAX_BYTES) for page in pages],
        options.stored(),
        setup=[b'0{"type":"start","turn":0}', *choices, *guesses[:2]],
    )


TARGETS: dict[str, Target] = {
    "snake": RoomTarget(
        "snake",
        [
            FuzzClient(PLAIN, messages.snake, max_bytes=snake.MAX_BYTES),
            FuzzClient(PAGE, messages.snake, max_bytes=snake.MAX_PAGE_BYTES),
        ],
        SnakeOptions(12, 12, walls=True, seed=1).stored(),
    ),
    "relay": relay_target(),
    "library": library_target(),
    "buzzar": quiz_target(),
    "simplecity": RoomTarget(
        "simplecity",
        [
            FuzzClient(PLAIN, messages.city, reads_json=False),
            FuzzClient(PAGE, messages.city),
        ],
        CityOptions(16, 1).stored(),
    ),
    "nightwatch": nightwatch.match_target(relayed=False),
    "nightwatch-relayed": nightwatch.match_target(relayed=True),
    "levels": nightwatch.LevelsTarget(),
    "resources": nightwatch.ResourcesTarget(),
    "merge": parsers.MergeTarget(),
    "frames": parsers.FramesTarget(),
    "binary": parsers.BinaryTarget(),
    "sketch": sketch_target(),
    **{extension: uploads.SheetTarget(extension) for extension in ("csv", "xlsx", "xls", "ods")},
    "pack-zip": uploads.PackTarget(),
    "game-zip": uploads.GameTarget(),
    "backup": backup.BackupTarget(),
}
