import secrets

import msgspec

from rooms.options import RoomOptions

SMALLEST_SIDE = 8
LARGEST_SIDE = 255


class Options(RoomOptions, frozen=True):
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
