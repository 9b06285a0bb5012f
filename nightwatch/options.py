from typing import Any, Self

import msgspec

from nightwatch.rules.figures import Role

FIRST_LEVEL = "N_Park"


class Booking(msgspec.Struct):
    """A role that the queue has kept: for a socket by its seat, or for a page by its player."""

    role: Role
    seat: str
    player_id: int | None = None


class Options(msgspec.Struct, omit_defaults=True):
    """How a room's first match is set up."""

    level: str = FIRST_LEVEL
    # Of whoever comes first.
    role: Role = "Thief"
    computer: bool = False
    relayed: bool = False
    bookings: list[Booking] = []

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        return msgspec.convert(stored, cls)

    def stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = msgspec.to_builtins(self)
        return stored
