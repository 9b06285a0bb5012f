"""Computer players. Each gets the same view as a person in its role, and gives the same orders."""

from random import Random

from nightwatch.rules.computer.defender import ComputerDefender
from nightwatch.rules.computer.thief import ComputerThief
from nightwatch.rules.heist import Heist
from nightwatch.rules.level import Level
from nightwatch.rules.orders import obey
from nightwatch.rules.views import guard_view, thief_view


def play_out(level: Level, seed: int) -> Heist:
    """A whole match between two computer players."""
    rng = Random(seed)
    defender = ComputerDefender(level, rng)
    posts = defender.place_guards()
    thief, heist = ComputerThief(level, rng, posts), Heist(level, posts)
    while not heist.outcome:
        obey(heist, "Thief", thief.decide(thief_view(heist)))
        obey(heist, "Guard", defender.decide(guard_view(heist)))
        heist.step()
    return heist
