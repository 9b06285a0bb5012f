"""The people in a room, as the room sees them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames


class Parting(Enum):
    """How a socket ended."""

    LEFT = auto()  # It said goodbye.
    DROPPED = auto()
    SENT_AWAY = auto()  # Through no wish of its own: a worker stopped, or was cut off.


@dataclass(frozen=True, slots=True)
class Visitor:
    """Who is behind a socket, as far as its token or cookie tells."""

    address: str
    # One of our own pages, which also gets `page_protocol`.
    is_page: bool = False
    # From a seat token. Whoever has one is past the lock, and can resume.
    seat: str | None = None
    player_id: int | None = None
    name: str = ""
    # Joins without taking a seat.
    watching: bool = False
    # What a game's own client said as it connected. A plain value.
    greeting: object = None
    # No newcomer to this room, so an overloaded worker still lets them in.
    belongs: bool = False


@dataclass(eq=False, slots=True)
class Connection:
    """One socket in a room. Games send through the room, which holds output when it must."""

    visitor: Visitor
    write: Callable[[Frames], None]
    shut: Callable[[Close, str], None]
    # To another room, by its id and a seat's.
    move: Callable[[int, str], None] = lambda server_id, seat: None
    member: Member | None = None
    # Seconds since the message in hand reached the socket's worker.
    message_age: float = 0.0


@dataclass(eq=False, slots=True)
class Member:
    """One seat. It has no connection while its holder has dropped."""

    id: str
    name: str
    player_id: int | None = None
    connection: Connection | None = None
    parting: Parting | None = None
    # The lowest number that was free. Pages turn it into a hue.
    colour: int = 0
    address: str = ""
