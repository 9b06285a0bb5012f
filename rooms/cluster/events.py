"""What the bus tells every worker. The tags are the wire format: see `bus.VERSION`."""

from msgspec import Struct

from rooms.database_status import Problem
from rooms.envelope import Notice
from rooms.messages import Params


class RoomsChanged(Struct, tag="rooms"):
    """These rooms' rows were made, edited, ended or deleted."""

    ids: list[int]
    # For their members, if a moderator did it.
    why: Params = {}


class CountsChanged(Struct, tag="counts"):
    """Seated members by room, for listed rooms only."""

    counts: dict[int, int]


class MemberChanged(Struct, tag="member", kw_only=True):
    """Somebody was changed from outside their rooms, which then read the changed seats.

    The fields say the same for what has no row: plain clients, and the chat log.
    """

    # Who: a player, or else a member whose player is unknown.
    player_id: int | None = None
    member_id: str = ""
    # None means in every room.
    server_id: int | None = None
    name: str = ""
    # The account's player, for a guest who has signed in.
    new_player_id: int | None = None
    signed_out: bool = False
    removed: bool = False
    erased: bool = False
    notice: Notice | None = None


class PolicyChanged(Struct, tag="policy"):
    """Something in `rooms.moderation.policy` is out of date."""


class WorkerStatus(Struct, tag="status"):
    worker: str
    sockets: int
    messages_per_second: float
    is_overloaded: bool
    # Open sockets by address, for the addresses that have many.
    busy_addresses: dict[str, int]
    # Family, name, labels and value of each of its metrics.
    samples: list[tuple[str, str, dict[str, str], float]]
    database_problem: Problem | None = None


Event = RoomsChanged | CountsChanged | MemberChanged | PolicyChanged | WorkerStatus
