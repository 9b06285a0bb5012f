"""What a city's room is made with. It is stored as the room's options."""

import secrets
from typing import Any

import msgspec

from simplecity.rules.grid import SMALLEST_SIDE


class Options(msgspec.Struct, frozen=True):
    size: int = SMALLEST_SIDE
    seed: int = msgspec.field(default_factory=lambda: secrets.randbits(48))

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Options":
        return msgspec.convert(stored, cls)

    def stored(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)


def is_standard(stored: dict[str, Any]) -> bool:
    """A larger map holds more people, so only one size can be ranked."""
    return Options.read(stored).size == SMALLEST_SIDE
