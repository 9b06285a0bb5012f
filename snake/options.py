import secrets

import msgspec

from rooms.options import RoomOptions

MIN_SIDE = 8
MAX_SIDE = 255


class Options(RoomOptions, frozen=True):
    """The defaults are the original server's."""

    width: int
    height: int
    walls: bool
    step_ms: int = 500
    countdown: int = 5
    # Computer snakes are added until there are this many players.
    fill_to: int = 0
    # 0 is endless play.
    round_seconds: int = 0
    # The board is rebuilt whenever its room wakes. The seed gives it the same walls.
    seed: int = msgspec.field(default_factory=lambda: secrets.randbits(48))
