"""The library socket's handshake, and the server's frames. They are public: only add to them."""

from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from rooms.relay.library.state import Patch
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
    binary: bool = False


def read_handshake(query: dict[str, str] | None) -> Handshake | None:
    try:
        return msgspec.convert(query, Handshake, strict=False)
    except msgspec.ValidationError:
        return None


def uses_library(connection: Connection | None) -> bool:
    return connection is not None and connection.client.query is not None


class Frame(Struct, tag_field="t", tag=str.lower):
    pass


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


class TableCard(Struct):
    card: Raw
    player: str | None


class DeckView(Struct):
    remaining: int
    discarded: int
    # How many cards each player holds.
    hands: dict[str, int]
    table: list[TableCard]


class DiceView(Struct):
    values: list[int] | None
    sides: int
    count: int
    secret: bool
    number: int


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


class BinaryMessage(Event, tag="message"):
    """The header of a binary frame."""

    sender: str
    kind: str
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


class PrivateState(Event, tag="private_state"):
    patch: Patch


class Hand(Event):
    deck: str
    cards: list[Raw]


class Deck(Event):
    deck: str
    view: DeckView | None
    action: str
    player: str | None
    # Those that were turned face up.
    cards: list[Raw]


class Dice(Event):
    player: str
    dice: DiceView


class Finished(Event):
    scores: dict[str, int]


class Result(Event):
    n: int
    value: object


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
    private_state: Raw
    decks: dict[str, DeckView]
    hands: dict[str, list[Raw]]
    dice: dict[str, DiceView]
    result: dict[str, int] | None


class Live(Frame):
    # Counts what the room has sent. A client's pings repeat it, to show how far it has read.
    mark: int
    # Each is `[player, at, data]`.
    values: list[Raw]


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
    live: Live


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
