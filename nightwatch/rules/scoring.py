"""Points. They use fractions of the time and of the items, so that all levels are comparable."""

from nightwatch.rules.actors import OPPONENT, Role
from nightwatch.rules.heist import Heist
from nightwatch.rules.level import TICKS_PER_SECOND

# No less than any score of the first release, so that those do not lead the leaderboard for ever.
WIN_POINTS = 1000
FORFEIT_POINTS = 500
MAX_THIEF_BONUS = 1000
# Lower, since a capture can come within seconds and an escape cannot.
MAX_GUARD_BONUS = 800
MAX_LOSER_POINTS = 200

# A side has played if it moved for this long, and for this fraction of the match.
MIN_MOVING_TICKS = 5 * TICKS_PER_SECOND
MIN_MOVING_FRACTION = 0.2


def points(heist: Heist, winner: Role) -> dict[Role, int]:
    if heist.outcome is None:  # A forfeit, which two friends could arrange at will.
        return {winner: FORFEIT_POINTS}
    stolen = len(heist.taken) / len(heist.level.items)
    elapsed = heist.tick / heist.last_tick
    if winner == "Thief":
        bonus, consolation = MAX_THIEF_BONUS * (1 - elapsed), elapsed
    else:
        bonus, consolation = MAX_GUARD_BONUS * (1 - (stolen + elapsed) / 2), stolen
    return {
        winner: WIN_POINTS + round(bonus),
        OPPONENT[winner]: round(MAX_LOSER_POINTS * consolation),
    }


def is_contested(heist: Heist) -> bool:
    """Whether both sides played. A win against somebody who is away proves nothing."""
    needed = max(MIN_MOVING_TICKS, MIN_MOVING_FRACTION * heist.tick)
    return min(heist.moving_ticks.values()) >= needed
