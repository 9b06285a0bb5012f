"""The people and the sockets in a room."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from rooms.messages import Params
from rooms.models import Role
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.framing import Frames
from rooms.transport.token_bucket import TokenBucket


class Client(Struct):
    """Who is behind a socket or a request for a seat, as far as their key or cookie tells."""

    address: str
    # None for a socket that is no member, such as one that waits in a queue.
    role: Role | None = Role.PLAYER
    # One of our own pages, which also speaks `rooms.envelope`.
    is_page: bool = False
    player_id: int | None = None
    name: str = ""
    has_own_name: bool = False
    seat_id: str = ""
    # Empty for a plain client, whose seat has no row and ends with its socket.
    key_hash: str = ""
    # No newcomer to this room, so neither a lock nor an overload keeps them out.
    is_returning: bool = False
    # When its seat was last taken, if ever.
    joined_at: float = 0.0
    # The socket's query string, for protocols that use one.
    query: dict[str, str] | None = None
    max_bytes: int = 0
    # The lowest recent one, in seconds, if the consumer measures it.
    round_trip: float = 0.0
    avatar: str = ""
    # The second highest recent one.
    slow_round_trip: float = 0.0


@dataclass(eq=False, slots=True)
class Connection:
    """One socket in a room. Games send through the room, which holds output when it must."""

    client: Client
    write: Callable[[Frames], None]
    close: Callable[[CloseCode, Params], None]
    # To another room, by its id and the member's id there.
    transfer: Callable[[int, str], None] = lambda server_id, member_id: None
    # At most one of these is set: `member` if it has a seat, and `watcher` if it only watches.
    member: Member | None = None
    watcher: Member | None = None
    # Of the message being handled: the seconds since it arrived, and its id in a page's outbox.
    message_age: float = 0.0
    message_id: str | None = None

    def set_round_trips(self, lowest: float, slow: float) -> None:
        self.client.round_trip, self.client.slow_round_trip = lowest, slow


@dataclass(eq=False, slots=True)
class Member:
    """Somebody in a room. One who has a seat has no connection while they are dropped."""

    # For a member whose seat has a row, that row's id. Saved state should hold nothing else.
    id: str
    name: str
    player_id: int | None = None
    connection: Connection | None = None
    disconnect_reason: DisconnectReason | None = None
    removed_by_creator: bool = False
    # The lowest number that was free. Pages turn it into a hue.
    colour: int = 0
    address: str = ""
    role: Role = Role.PLAYER
    # Both are empty for a plain client.
    seat_id: str = ""
    key_hash: str = ""
    joined_at: float = 0.0
    muted: bool = False
    banned: bool = False
    chat_limit: TokenBucket | None = None
    # Its player's, if it has one.
    avatar: str = ""
