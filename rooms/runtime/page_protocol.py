"""What the site says to its own pages, beside the game's protocol. Plain clients get none."""

from msgspec import Struct

SUBPROTOCOL = "gamesite"
TOKEN_PREFIX = "seat."
# Not JSON, so no game can mistake it for a move.
PROBE = b"ping"


class PageMessage(Struct, tag_field="site", tag=str.lower):
    pass


class Pong(PageMessage):
    pass


class Closing(PageMessage):
    code: str
    message: str


class Notice(PageMessage):
    code: str
    message: str


class Seat(Struct):
    id: str
    name: str
    colour: int
    connected: bool
    owner: bool


class Welcome(PageMessage):
    you: str | None
    members: list[Seat]


class Details(PageMessage):
    name: str
    limit: int
    locked: bool


class Seated(PageMessage):
    member: Seat


class Left(PageMessage):
    id: str
