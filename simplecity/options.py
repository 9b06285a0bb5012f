import secrets
from typing import Any

import msgspec

from rooms.options import RoomOptions
from simplecity.rules.grid import MIN_SIDE


class Options(RoomOptions, frozen=True):
    size: int = MIN_SIDE
    seed: int = msgspec.field(default_factory=lambda: secrets.randbits(48))


def is_standard(stored: dict[str, Any]) -> bool:
    """A larger map holds more people, so only one size can be ranked."""
    return Options.read(stored).size == MIN_SIDE
