"""Snake's messages, as snake-server's browser client and bot know them."""

from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from rooms.runtime.frames import Frames, frame, joined
from snake.rules import Direction, Dot, Event

MAX_BYTES = 128
# Our page's chat lines may be in a script of four bytes a character.
MAX_PAGE_BYTES = 512

WELCOME = "welcome to snake-server!"
JOINED = "user joined your game group"
LEFT = "user left your game group"
START = "start"
NO_ROOM = "cannot create snake"
UNKNOWN_DIRECTION = "cannot execute command: unknown command"
REVERSAL = (
    "cannot execute command: set movement direction error: "
    "next direction cannot be opposite to current direction"
)


class Command(Struct):
    payload: str
    type: Literal["snake", "broadcast"] = "snake"


class GameView(Struct):
    id: int
    limit: int
    count: int
    width: int
    height: int
    rate: int


# What only our own page sends and gets


class Turn(Struct, tag="turn"):
    direction: Direction
    # The step at which the page has shown it.
    step: int


class Beat(Struct, tag="beat"):
    """Somebody is at the controls. `sent` is on the page's clock, and comes back."""

    sent: float


Message = Command | Turn | Beat


class Step(Struct):
    """Follows a step's events. `scores` has the snakes that ate."""

    number: int
    scores: dict[int, int]


class Looks(Struct):
    name: str
    colour: int


class Standing(Struct, omit_defaults=True):
    """One line of the `ranking`."""

    member: str
    snake: int | None
    score: int
    best: int
    computer: Looks | None = None


class Obituary(Struct):
    """A `death`. `by` and `snake` are the other party's name and id."""

    score: int
    cause: str
    by: str | None
    snake: int | None
    at: Dot | None


class Place(Struct):
    rank: int
    member: str
    name: str
    points: int
    computer: bool


class Round(Struct):
    """`seconds` are left of the round or, if there is a podium, until the next."""

    number: int  # 0 before the first.
    seconds: float
    podium: list[Place] | None


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Command).decode
_page_decoder: msgspec.json.Decoder[Turn | Beat] = msgspec.json.Decoder(Turn | Beat)


def read_command(data: bytes) -> Command | None:
    """The protocol ignores what it cannot read."""
    try:
        return _decode(data)
    except msgspec.DecodeError:
        return None


def read_page_message(data: bytes) -> Message | None:
    with suppress(msgspec.DecodeError):
        return _page_decoder.decode(data)
    return read_command(data)


def game_events(events: list[Event]) -> Frames:
    return joined([frame(b'{"type":"game","payload":%s}' % _encode(event)) for event in events])


def player(kind: str, payload: object) -> Frames:
    return _escaped({"type": "player", "payload": {"type": kind, "payload": payload}})


def broadcast(text: str, **extra: str) -> Frames:
    return _escaped({"type": "broadcast", "payload": text, **extra})


def _escaped(message: object) -> Frames:
    """As Go's encoder writes strings, in case a client pastes them into a page."""
    text = _encode(message)
    return frame(text.replace(b"<", rb"\u003c").replace(b">", rb"\u003e").replace(b"&", rb"\u0026"))
