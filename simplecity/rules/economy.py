"""Demand and money."""

from typing import NamedTuple

from msgspec import Struct

from simplecity.rules.grid import Layer
from simplecity.rules.zones import CAPACITY

HOURS_PER_DAY = 24

# The demand of an empty district.
BASE_RESIDENTS = 24
BASE_SHOP_JOBS = 2
BASE_FACTORY_JOBS = 8

DEFAULT_TAX = 10
MAX_TAX = 20

STARTING_MONEY = 100
# Upkeep never takes the treasury below this. Under it, a grant adds a coin every few hours.
RESERVE = 10
GRANT_HOURS = 3

# In hundredths of a coin a day.
CENTS = 100
WAGE = 250
ROAD_UPKEEP = 20
SERVICES_UPKEEP = 6
# A building needs services for each resident or job above this many.
SELF_SUFFICIENT = CAPACITY[2]
SERVED = bytes(max(0, size - SELF_SUFFICIENT) for size in range(256))


class Market(NamedTuple):
    """The total size of each kind of lot: either the supply or the demand."""

    residents: int
    shop_jobs: int
    factory_jobs: int

    @property
    def jobs(self) -> int:
        return self.shop_jobs + self.factory_jobs

    @property
    def employed(self) -> int:
        return min(self.residents // 2, self.jobs)

    def wanted(self, tax_rate: int) -> "Market":
        """At the default tax a balanced town wants a fifth more people, so it keeps growing."""
        appeal = 150 - 3 * tax_rate
        return Market(
            BASE_RESIDENTS + 2 * self.jobs * appeal // 100,
            BASE_SHOP_JOBS + self.residents // 5,
            BASE_FACTORY_JOBS + self.residents * 3 // 10,
        )


def next_need(need: int, have: int, wanted: int) -> int:
    """Moves `need` a third of the way to the current shortage. 100 means that half is missing."""
    target = max(-100, min(100, 200 * (wanted - have) // max(wanted, have)))
    step = (abs(target - need) + 2) // 3
    return need + step if target > need else need - step


class Budget(NamedTuple):
    """In hundredths of a coin a day."""

    taxes: int
    upkeep: int

    @classmethod
    def of(cls, employed: int, tax_rate: int, roads: int, sizes: Layer) -> "Budget":
        services = SERVICES_UPKEEP * sum(sizes.translate(SERVED))
        return cls(employed * WAGE * tax_rate // 100, ROAD_UPKEEP * roads + services)


class Treasury(Struct, array_like=True):
    money: int = STARTING_MONEY
    # The fraction of a coin that carries over to the next hour. It may be negative.
    remainder: int = 0

    def is_broke(self, budget: Budget) -> bool:
        return self.money <= RESERVE and budget.upkeep > budget.taxes

    def settle_hour(self, budget: Budget, time: int) -> int:
        """Returns the coins that came in: a surplus, a grant, or upkeep that was waived."""
        accrued = self.remainder + budget.taxes - budget.upkeep
        coins, remainder = divmod(abs(accrued), CENTS * HOURS_PER_DAY)
        if accrued >= 0:
            unaided = self.money
            self.money, self.remainder = self.money + coins, remainder
        else:
            unaided = self.money - coins
            self.money, self.remainder = max(unaided, min(self.money, RESERVE)), -remainder
        if self.money < RESERVE and time % GRANT_HOURS == 0:
            self.money += 1
        return self.money - unaided
