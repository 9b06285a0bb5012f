"""Demand and money."""

from typing import NamedTuple

from msgspec import Struct

from simplecity.rules.grid import Layer
from simplecity.rules.zones import CAPACITY

HOURS_A_DAY = 24

# Who comes to a district that has nothing yet.
PIONEERS = 24
FIRST_SHOP_JOBS = 2
FIRST_FACTORY_JOBS = 8

USUAL_TAX = 10
HIGHEST_TAX = 20

FIRST_MONEY = 100
# Upkeep takes no coin below this, and a grant tops the purse up to it.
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
    """The three kinds of lot, as they are or as they are wanted."""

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
        """At the usual tax a balanced town wants a fifth more people, and so keeps growing."""
        appeal = 150 - 3 * tax_rate
        return Market(
            PIONEERS + 2 * self.jobs * appeal // 100,
            FIRST_SHOP_JOBS + self.residents // 5,
            FIRST_FACTORY_JOBS + self.residents * 3 // 10,
        )


def drifted_need(need: int, have: int, wanted: int) -> int:
    """A third of the way to the shortage, where 100 means that half is missing."""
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


class Purse(Struct, array_like=True):
    money: int = FIRST_MONEY
    # What has accrued toward the next whole coin, or against it.
    change: int = 0

    def is_broke(self, budget: Budget) -> bool:
        return self.money <= RESERVE and budget.upkeep > budget.taxes

    def settle_hour(self, budget: Budget, time: int) -> None:
        accrued = self.change + budget.taxes - budget.upkeep
        coins, change = divmod(abs(accrued), CENTS * HOURS_A_DAY)
        if accrued >= 0:
            self.money, self.change = self.money + coins, change
        else:
            self.money, self.change = max(self.money - coins, min(self.money, RESERVE)), -change
        if self.money < RESERVE and time % GRANT_HOURS == 0:
            self.money += 1
