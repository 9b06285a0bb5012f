"""Snake's messages, as snake-server's browser client and bot know them."""

from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from rooms.runtime.frames import Frames, frame, joined
from snake.rules.directions import Direction, Dot
from snake.rules.pieces import Event

MAX_BYTES = 128
# Our page's chat lines may need up to four bytes per character.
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


# Messages that only our own page sends and receives


class Turn(Struct, tag="turn"):
    direction: Direction
    # The step at which the page showed the turn.
    step: int


class Heartbeat(Struct, tag="beat"):
    """Shows that the page is active. `sent` is the page's time, which the answer repeats."""

    sent: float


Message = Command | Turn | Heartbeat


class Step(Struct):
    """Sent after a step's events. `scores` has only the snakes that ate."""

    number: int
    scores: dict[int, int]


class ComputerInfo(Struct):
    name: str
    colour: int


class Standing(Struct, omit_defaults=True):
    """One line of the `ranking`."""

    member: str
    snake: int | None
    score: int
    best: int
    computer: ComputerInfo | None = None


class DeathReport(Struct):
    """The payload of `death`. `by` and `snake` are the other snake's name and id."""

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
    """`seconds` is the time left in the round or, with a podium, until the next round."""

    number: int  # 0 before the first.
    seconds: float
    podium: list[Place] | None


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Command).decode
_page_decoder: msgspec.json.Decoder[Turn | Heartbeat] = msgspec.json.Decoder(Turn | Heartbeat)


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
    """Escapes <, > and & as Go's encoder does, in case a client inserts the text as HTML."""
    text = _encode(message)
    return frame(text.replace(b"<", rb"\u003c").replace(b">", rb"\u003e").replace(b"&", rb"\u0026"))
