import msgspec

from nightwatch.rules.figures import Role
from rooms.options import RoomOptions

FIRST_LEVEL = "N_Park"


class Booking(msgspec.Struct):
    """A role that the queue has kept for the member with this id."""

    role: Role
    seat: str


class Options(RoomOptions, frozen=True, omit_defaults=True):
    """How a room's first match is set up."""

    level: str = FIRST_LEVEL
    # Of whoever comes first.
    role: Role = "Thief"
    computer: bool = False
    relayed: bool = False
    bookings: list[Booking] = []
