import msgspec

from nightwatch.rules.actors import Role
from rooms.options import RoomOptions

DEFAULT_LEVEL = "N_Park"


class Booking(msgspec.Struct):
    """A role that the queue has reserved for the member with this id."""

    role: Role
    seat: str


class Options(RoomOptions, frozen=True, omit_defaults=True):
    """How a room's first match is set up."""

    level: str = DEFAULT_LEVEL
    # The role of the first member to join.
    role: Role = "Thief"
    computer: bool = False
    relayed: bool = False
    bookings: list[Booking] = []
