"""What a Snake room is made with. It is stored as the room's options."""

import secrets
from typing import Any

import msgspec

SMALLEST_SIDE = 8
LARGEST_SIDE = 255


class Options(msgspec.Struct, frozen=True):
    """The defaults are the original server's."""

    width: int
    height: int
    walls: bool
    step_ms: int = 500
    countdown: int = 5
    # Computer snakes make up this number of players.
    fill_to: int = 0
    # 0 is endless play.
    round_seconds: int = 0
    # A board restarts when its room has slept. With this it gets the same walls.
    seed: int = msgspec.field(default_factory=lambda: secrets.randbits(48))

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Options":
        return msgspec.convert(stored, cls)

    def stored(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)
