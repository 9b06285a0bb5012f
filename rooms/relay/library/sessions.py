"""What a room keeps for each library player, and how much of it outlives a restart."""

from dataclasses import dataclass, field

from msgspec import Raw, Struct

from rooms.relay.library.state import State


class SavedHub(Struct):
    joins: int = 0
    locked_by_host: bool = False
    # By seat id: `joined`, `last_request` and `state`.
    sessions: dict[str, tuple[int, int, Raw]] = {}


@dataclass(eq=False, slots=True)
class Session:
    # Its place among all who ever joined the room.
    joined: int
    last_request: int = 0
    state: State = field(default_factory=State)
    # Events up to here happened before it began.
    since: int = 0
    # The last event that its client is known to have.
    seen: int = 0
    heard_at: float = 0
    hidden: bool = False
