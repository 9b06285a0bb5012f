"""Snake's messages, as snake-server's browser client and bot know them."""

from typing import Literal

import msgspec
from msgspec import Struct

from rooms.runtime.frames import Frames, frame, joined
from snake.rules import Event

MOST_BYTES = 128
# Our page's chat lines may be in a script of four bytes a character.
MOST_PAGE_BYTES = 512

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


class Standing(Struct):
    """One line of the `ranking` that our page gets."""

    member: str
    snake: int | None
    score: int
    best: int


class Obituary(Struct):
    """The `death` that our page gets."""

    score: int
    cause: str
    by: str | None


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Command).decode


def read_command(data: bytes) -> Command | None:
    """The protocol ignores what it cannot read."""
    try:
        return _decode(data)
    except msgspec.DecodeError:
        return None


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
