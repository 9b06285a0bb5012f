"""Computer players. Each gets the same view as a person in its role, and gives the same orders."""

from random import Random

from nightwatch.rules.computer.defender import ComputerDefender
from nightwatch.rules.computer.thief import ComputerThief
from nightwatch.rules.heist import Heist
from nightwatch.rules.level import Level
from nightwatch.rules.orders import apply_order
from nightwatch.rules.views import guard_view, thief_view


def simulate(level: Level, seed: int) -> Heist:
    """Simulates a whole match between two computer players."""
    rng = Random(seed)
    defender = ComputerDefender(level, rng)
    posts = defender.place_guards()
    thief, heist = ComputerThief(level, rng, posts), Heist(level, posts)
    while not heist.outcome:
        apply_order(heist, "Thief", thief.decide(thief_view(heist)))
        apply_order(heist, "Guard", defender.decide(guard_view(heist)))
        heist.step()
    return heist
