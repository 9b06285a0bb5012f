"""How far each lot can grow, and what limits it. Growth and the hints both come from here."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from simplecity.rules.economy import DEFAULT_TAX, SELF_SUFFICIENT
from simplecity.rules.grid import only, sums_within
from simplecity.rules.roads import OFF_ROAD
from simplecity.rules.zones import (
    CAPACITY,
    FACTORY,
    HOME,
    LEVEL_OF_SIZE,
    LOTS,
    MAX_LEVEL,
    OPEN,
    SHOP,
    max_level_at,
)

if TYPE_CHECKING:
    from simplecity.rules.city import City

WALKING_DISTANCE = 5
POLLUTION_RADII = (1, 2, 3)
# A home loses one level for each of these that its pollution reaches. The last also limits shops.
POLLUTION_STEPS = (4, 10, 20, 40)
# The residents within walking distance that a shop needs for each level above the first.
CUSTOMERS = (20, 100, 400, 1200)
# Lots shrink only when a district's surplus is over 1/SLACK, so that sizes do not oscillate.
SLACK = 8


class Hint(StrEnum):
    GROWING = auto()
    FULL_GROWN = auto()
    # What the place lacks.
    NO_ROAD = auto()
    POLLUTED = auto()
    NO_SHOPS = auto()
    NO_GREEN = auto()
    FEW_NEIGHBOURS = auto()
    # What the city lacks.
    SMALL_TOWN = auto()
    NO_JOBS = auto()
    NO_CUSTOMERS = auto()
    NO_WORKERS = auto()
    CUT_OFF = auto()
    HIGH_TAX = auto()
    BROKE = auto()


NO_DEMAND = {HOME: Hint.NO_JOBS, SHOP: Hint.NO_CUSTOMERS, FACTORY: Hint.NO_WORKERS}


class Growth:
    """Works on a snapshot of a city, so it is valid only until the city changes."""

    def __init__(self, city: City) -> None:
        self.side, self.zones, self.sizes = city.side, bytes(city.zones), bytes(city.sizes)
        self.district_of, self.totals = city.district_map.district_of, city.totals
        self.tax_rate, self.broke = city.tax_rate, city.treasury.is_broke(city.budget)
        level = max_level_at(city.peak)
        self.city_limit = (level, Hint.FULL_GROWN if level == MAX_LEVEL else Hint.SMALL_TOWN)

    @cached_property
    def pollution(self) -> Sequence[int]:
        sources = only(FACTORY, self.zones, self.sizes).translate(LEVEL_OF_SIZE)
        return sums_within(sources, self.side, *POLLUTION_RADII)

    @cached_property
    def shops_near(self) -> Sequence[int]:
        return sums_within(only(SHOP, self.zones, self.sizes), self.side, WALKING_DISTANCE)

    @cached_property
    def residents_near(self) -> Sequence[int]:
        return sums_within(only(HOME, self.zones, self.sizes), self.side, WALKING_DISTANCE)

    @cached_property
    def green_near(self) -> Sequence[int]:
        return sums_within(only(OPEN, self.zones, b"\1" * len(self.zones)), self.side, 1)

    def max_level(self, tile: int) -> tuple[int, Hint]:
        """The highest level that a lot's location allows, and the reason for that limit."""
        if self.district_of[tile] == OFF_ROAD:
            return 1, Hint.NO_ROAD
        zone, limit = self.zones[tile], self.city_limit
        if zone == HOME:
            clean = MAX_LEVEL - bisect_right(POLLUTION_STEPS, self.pollution[tile])
            if clean < limit[0]:
                limit = clean, Hint.POLLUTED
            if limit[0] > 2 and not self.shops_near[tile]:
                limit = 2, Hint.NO_SHOPS
            if limit[0] > 4 and not self.green_near[tile]:
                limit = 4, Hint.NO_GREEN
        elif zone == SHOP:
            busy = 1 + bisect_right(CUSTOMERS, self.residents_near[tile])
            if busy < limit[0]:
                limit = busy, Hint.FEW_NEIGHBOURS
            if limit[0] > 2 and self.pollution[tile] >= POLLUTION_STEPS[-1]:
                limit = 2, Hint.POLLUTED
        return limit

    def hint(self, tile: int) -> Hint | None:
        zone, size = self.zones[tile], self.sizes[tile]
        if zone not in LOTS:
            return None
        level, reason = self.max_level(tile)
        if size >= CAPACITY[level]:
            return reason
        if self.broke and size >= SELF_SUFFICIENT:
            return Hint.BROKE
        kind = LOTS.index(zone)
        district, overall = self.totals.districts[self.district_of[tile]], self.totals.overall
        if district.wanted(self.tax_rate)[kind] > district[kind]:
            return Hint.GROWING
        if district.wanted(DEFAULT_TAX)[kind] > district[kind]:
            return Hint.HIGH_TAX
        if overall.wanted(self.tax_rate)[kind] > overall[kind]:
            return Hint.NO_ROAD if self.district_of[tile] == OFF_ROAD else Hint.CUT_OFF
        return NO_DEMAND[zone]

    def next_sizes(self, group: Iterable[tuple[int, int]]) -> bytearray:
        """The new sizes, after each given (tile, step) has grown or shrunk."""
        zones, district_of, sizes = self.zones, self.district_of, bytearray(self.sizes)
        districts = self.totals.districts
        gaps = [
            [
                wanted - have
                for wanted, have in zip(district.wanted(self.tax_rate), district, strict=True)
            ]
            for district in districts
        ]
        for tile, step in group:
            zone = zones[tile]
            if zone not in LOTS:
                continue
            size, district, kind = sizes[tile], district_of[tile], zone - HOME
            headroom, gap = CAPACITY[self.max_level(tile)[0]] - size, gaps[district][kind]
            if headroom < 0:
                change = max(headroom, -2 * step)
            elif gap > 0 and headroom:
                affordable = max(0, SELF_SUFFICIENT - size) if self.broke else step
                change = min(step, headroom, gap, affordable)
            elif gap < 0 and -gap > step + districts[district][kind] // SLACK:
                change = -min(step, size)
            else:
                continue
            sizes[tile] += change
            gaps[district][kind] -= change
        return sizes
