"""The frames of the library's socket. They are public: only add to them."""

from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from rooms import jsontext
from rooms.relay.library.state import Patch
from rooms.relay.rules import compact
from rooms.runtime.members import Connection

SUBPROTOCOL = "gamesite.relay.v1"
HOST = "host"
INVALID = "invalid_message"

Count = Annotated[int, Meta(ge=0, le=2**53)]


class Handshake(Struct, frozen=True):
    """The socket's query string."""

    # The last event that the client has, if it was here before.
    epoch: Count = 0
    seq: Count = 0
    hidden: bool = False


def read_handshake(query: dict[str, str] | None) -> Handshake | None:
    try:
        return msgspec.convert(query, Handshake, strict=False)
    except msgspec.ValidationError:
        return None


def uses_library(connection: Connection | None) -> bool:
    return connection is not None and connection.client.query is not None


class Frame(Struct, tag_field="t", tag=str.lower):
    pass


# From the client


class Request(Frame, kw_only=True):
    """Numbered, so that one that comes twice is done once."""

    n: Annotated[int, Meta(ge=1, le=2**53)]
    # Refuse it unless the sender is the host, in this term.
    term: str | None = None


class Send(Request):
    data: Raw
    to: str | None = None


class Set(Request):
    patch: Patch
    player: str | None = None

    def __post_init__(self) -> None:
        self.patch = {key: Raw(compact(bytes(value))) for key, value in self.patch.items()}


class Say(Request):
    text: str


class Lock(Request):
    locked: bool


class Ping(Frame):
    at: float = 0
    seq: Count = 0
    hidden: bool = False


class Yielded(Frame):
    pass


class Leave(Frame):
    pass


ClientFrame = Send | Set | Say | Lock | Ping | Yielded | Leave


def read(text: bytes) -> ClientFrame:
    frame: ClientFrame = jsontext.decode(text, ClientFrame, INVALID, envelope=1)  # type: ignore[arg-type]
    return frame


# From the server


class PlayerView(Struct):
    id: str
    name: str
    colour: int
    connected: bool
    owner: bool
    plain: bool


class RoomView(Struct):
    id: str
    code: str
    name: str
    game: str
    version: str
    limit: int
    locked: bool
    host_only: bool
    watchers: int


class Event(Frame, kw_only=True):
    """Numbered, and replayed to a player who missed it."""

    seq: int = 0


class Player(Event):
    player: PlayerView


class Left(Event):
    id: str
    reason: str


class Message(Event):
    sender: str
    data: Raw
    to: str | None = None


class Chat(Event):
    sender: str
    text: str


class State(Event):
    patch: Patch
    sender: str | None = None
    player: str | None = None


class Host(Event):
    id: str | None
    term: str


class Room(Event):
    room: RoomView


class Refused(Event):
    n: int
    code: str
    message: str


class Snapshot(Struct):
    room: RoomView
    players: list[PlayerView]
    state: Raw
    player_states: dict[str, Raw]
    host: str | None
    term: str


class Welcome(Frame):
    you: str | None
    # Changes if the seat was given up and taken anew.
    joined: int
    epoch: int
    seq: int
    # The last request of this seat that the room has dealt with.
    n: int
    now: int
    limits: dict[str, int]
    # None after a complete replay.
    snapshot: Snapshot | None


class Ack(Frame):
    n: int


class Pong(Frame):
    at: float
    seq: int
    now: int


class Nudge(Frame):
    pass


class Yield(Frame):
    pass


class Notice(Frame):
    kind: str
    message: str


class Error(Frame):
    code: str
    message: str


class Closing(Error):
    pass
