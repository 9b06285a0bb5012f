import secrets
from typing import Any

import msgspec

from rooms.options import RoomOptions
from simplecity.rules.grid import SMALLEST_SIDE


class Options(RoomOptions, frozen=True):
    size: int = SMALLEST_SIDE
    seed: int = msgspec.field(default_factory=lambda: secrets.randbits(48))


def is_standard(stored: dict[str, Any]) -> bool:
    """A larger map holds more people, so only one size can be ranked."""
    return Options.read(stored).size == SMALLEST_SIDE
