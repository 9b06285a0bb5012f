"""Points. They go by shares, so that levels of any size and length compare."""

from nightwatch.rules.figures import Role
from nightwatch.rules.heist import Heist

WIN = 500
STYLE = 500
CONSOLATION = 200


def points(heist: Heist, winner: Role) -> dict[Role, int]:
    stolen = len(heist.taken) / len(heist.level.items)
    elapsed = heist.tick / heist.last_tick
    if heist.outcome is None:  # A forfeit, which two friends could arrange at will.
        return {winner: WIN}
    if winner == "Thief":
        return {"Thief": WIN + round(STYLE * (1 - elapsed)), "Guard": round(CONSOLATION * elapsed)}
    return {"Guard": WIN + round(STYLE * (1 - stolen)), "Thief": round(CONSOLATION * stolen)}
