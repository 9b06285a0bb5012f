"""Points. They use fractions of the time and of the items, so that all levels are comparable."""

from nightwatch.rules.actors import OPPONENT, Role
from nightwatch.rules.heist import Heist

WIN_POINTS = 500
MAX_BONUS = 500
MAX_LOSER_POINTS = 200


def points(heist: Heist, winner: Role) -> dict[Role, int]:
    stolen = len(heist.taken) / len(heist.level.items)
    elapsed = heist.tick / heist.last_tick
    if heist.outcome is None:  # A forfeit, which two friends could arrange at will.
        return {winner: WIN_POINTS}
    # How well the loser did: the guards by holding out, the thief by stealing.
    progress = elapsed if winner == "Thief" else stolen
    bonus, loser_points = round(MAX_BONUS * (1 - progress)), round(MAX_LOSER_POINTS * progress)
    return {winner: WIN_POINTS + bonus, OPPONENT[winner]: loser_points}
