"""The frames that library clients send. They are public: only add to them."""

from typing import Annotated

from msgspec import Meta, Raw, field

from rooms import jsontext
from rooms.relay.library.binary import DEFAULT_KIND, check_kind, split_binary
from rooms.relay.library.protocol import INVALID, Count, Frame
from rooms.relay.library.state import Patch
from rooms.relay.rules import compact
from rooms.runtime.dispatch import BINARY


class Request(Frame, kw_only=True):
    """Numbered, so that one that comes twice is done once.

    Ranges are checked when it is applied, since only a refusal can name its number.
    """

    n: Annotated[int, Meta(ge=1, le=2**53)]
    # Refuse it unless the sender is the host, in this term.
    term: str | None = None


class Send(Request):
    data: Raw
    to: str | None = None


class SendBinary(Request, tag="send"):
    """A binary frame's header, and the bytes that follow it."""

    kind: str = DEFAULT_KIND
    to: str | None = None
    data: bytes = b""


class Set(Request):
    patch: Patch
    player: str | None = None
    private: bool = False
    expected: Patch = field(name="if", default={})

    def __post_init__(self) -> None:
        self.patch = {key: Raw(compact(bytes(value))) for key, value in self.patch.items()}


class Add(Request):
    key: str
    amount: float = 1
    player: str | None = None


class Say(Request):
    text: str


class Lock(Request):
    locked: bool


class Finish(Request):
    scores: dict[str, float]


class DeckRequest(Request, kw_only=True):
    deck: str


class Create(DeckRequest):
    cards: list[Raw]


class Deal(DeckRequest):
    count: int = 1
    players: list[str] | None = None


class Reveal(DeckRequest):
    count: int = 1


class ClearTable(DeckRequest, tag="clear_table"):
    pass


class Shuffle(DeckRequest):
    pass


class Draw(DeckRequest):
    count: int = 1


class Play(DeckRequest):
    cards: list[Raw]


class Discard(DeckRequest):
    cards: list[Raw]


class Roll(Request):
    sides: int = 6
    count: int = 1
    secret: bool = False


class RevealDice(Request, tag="reveal_dice"):
    pass


class Live(Frame):
    data: Raw
    at: int | None = None
    room: bool = False


class Ping(Frame):
    at: float = 0
    seq: Count = 0
    hidden: bool = False
    live: Count = 0


class Yielded(Frame):
    pass


class Leave(Frame):
    pass


DeckFrame = Create | Deal | Reveal | ClearTable | Shuffle | Draw | Play | Discard
RequestFrame = Send | Set | Add | Say | Lock | Finish | DeckFrame | Roll | RevealDice
TextFrame = RequestFrame | Live | Ping | Yielded | Leave
ClientFrame = TextFrame | SendBinary

_decoder = jsontext.decoder_for(TextFrame)


def read(data: bytes) -> ClientFrame:
    if data.startswith(BINARY):
        return read_binary(data[len(BINARY) :])
    frame: TextFrame = jsontext.decode_with(_decoder, data, INVALID, envelope=1)
    return frame


def read_binary(payload: bytes) -> SendBinary:
    header, data = split_binary(payload)
    request = jsontext.decode(header, SendBinary, INVALID)
    check_kind(request.kind, data)
    request.data = data
    return request
