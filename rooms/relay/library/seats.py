"""What a room knows of each library player, and how much of it outlives a restart."""

from dataclasses import dataclass, field

from msgspec import Raw, Struct

from rooms.relay.library.state import State
from rooms.runtime.members import Member


class SavedSeat(Struct):
    id: str
    name: str
    player_id: int | None
    colour: int
    joined: int
    last_request: int
    state: Raw


class Saved(Struct):
    joins: int = 0
    locked: bool = False
    seats: list[SavedSeat] = []


@dataclass(eq=False, slots=True)
class Seat:
    member: Member
    # Its place among all who ever joined the room.
    joined: int
    state: State = field(default_factory=State)
    last_request: int = 0
    # Events up to here happened before it was taken.
    since: int = 0
    # The last event that its client is known to have.
    seen: int = 0
    heard_at: float = 0
    hidden: bool = False

    @classmethod
    def of(cls, saved: SavedSeat) -> "Seat":
        member = Member(saved.id, saved.name, saved.player_id, colour=saved.colour)
        return cls(member, saved.joined, State(bytes(saved.state)), saved.last_request)

    def saved(self) -> SavedSeat:
        member = self.member
        who = member.id, member.name, member.player_id, member.colour
        return SavedSeat(*who, self.joined, self.last_request, Raw(self.state.text))
