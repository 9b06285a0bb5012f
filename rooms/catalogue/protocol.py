"""What the room page and its room say to each other, beside the library's frames.

The page's messages are arrays, and it passes on only objects from the game. So the game cannot
send these.
"""

from typing import Annotated

from msgspec import Meta, Raw, Struct

from rooms.messages import Params

PREFIX = b"["


class PageRequest(Struct, tag=str.lower, array_like=True):
    pass


class Start(PageRequest):
    pass


class Attach(PageRequest):
    """The library in the frame connects. It gets what a new socket with this query would."""

    id: int
    query: Annotated[str, Meta(max_length=200)]
    # What the game passed to the library.
    version: Annotated[str, Meta(max_length=50)]
    host_only: bool
    state: Raw


class PageEvent(Struct, tag_field="page", tag=str.lower):
    pass


class Status(PageEvent):
    started: bool


class Attached(PageEvent):
    """The library's frames from here on are for that `Attach`."""

    id: int


class Rejected(PageEvent):
    id: int
    code: str
    params: Params
