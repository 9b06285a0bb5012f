"""What each lot can become, and why no more. Growth and the hints both come from here."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from functools import cached_property

from simplecity.rules.census import Census
from simplecity.rules.economy import SELF_SUFFICIENT, USUAL_TAX
from simplecity.rules.grid import only, sums_within
from simplecity.rules.roads import OFF_ROAD, Survey
from simplecity.rules.zones import (
    CAPACITY,
    FACTORY,
    HOME,
    LEVEL_OF_SIZE,
    LOTS,
    OPEN,
    SHOP,
    TOP_LEVEL,
)

WALK = 5
SMOKE_REACHES = (1, 2, 3)
# Each of these that the pollution reaches takes a level off a home. The last also puts off shops.
SMOKE_STEPS = (4, 10, 20, 40)
# The residents within a walk that a shop needs for each level above the first.
CUSTOMERS = (20, 100, 400, 1200)
# Lots empty only when a district has this share too much, so that they do not flicker.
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


class Outlook:
    """Holds for one moment of one city."""

    def __init__(
        self,
        side: int,
        zones: bytes,
        sizes: bytes,
        survey: Survey,
        census: Census,
        *,
        tax_rate: int,
        tallest: int,
        broke: bool,
    ) -> None:
        self.side, self.zones, self.sizes = side, zones, sizes
        self.district_of, self.census = survey.district_of, census
        self.tax_rate, self.broke = tax_rate, broke
        self.city_limit = (tallest, Hint.FULL_GROWN if tallest == TOP_LEVEL else Hint.SMALL_TOWN)

    @cached_property
    def pollution(self) -> Sequence[int]:
        smoke = only(FACTORY, self.zones, self.sizes).translate(LEVEL_OF_SIZE)
        return sums_within(smoke, self.side, *SMOKE_REACHES)

    @cached_property
    def shops_near(self) -> Sequence[int]:
        return sums_within(only(SHOP, self.zones, self.sizes), self.side, WALK)

    @cached_property
    def residents_near(self) -> Sequence[int]:
        return sums_within(only(HOME, self.zones, self.sizes), self.side, WALK)

    @cached_property
    def green_near(self) -> Sequence[int]:
        return sums_within(only(OPEN, self.zones, b"\1" * len(self.zones)), self.side, 1)

    def ceiling(self, tile: int) -> tuple[int, Hint]:
        """The highest level that a lot's place allows, and what sets it."""
        if self.district_of[tile] == OFF_ROAD:
            return 1, Hint.NO_ROAD
        zone, limit = self.zones[tile], self.city_limit
        if zone == HOME:
            clean = TOP_LEVEL - bisect_right(SMOKE_STEPS, self.pollution[tile])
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
            if limit[0] > 2 and self.pollution[tile] >= SMOKE_STEPS[-1]:
                limit = 2, Hint.POLLUTED
        return limit

    def hint(self, tile: int) -> Hint | None:
        zone, size = self.zones[tile], self.sizes[tile]
        if zone not in LOTS:
            return None
        level, reason = self.ceiling(tile)
        if size >= CAPACITY[level]:
            return reason
        if self.broke and size >= SELF_SUFFICIENT:
            return Hint.BROKE
        kind = LOTS.index(zone)
        district, whole = self.census.districts[self.district_of[tile]], self.census.whole
        if district.wanted(self.tax_rate)[kind] > district[kind]:
            return Hint.GROWING
        if district.wanted(USUAL_TAX)[kind] > district[kind]:
            return Hint.HIGH_TAX
        if whole.wanted(self.tax_rate)[kind] > whole[kind]:
            return Hint.NO_ROAD if self.district_of[tile] == OFF_ROAD else Hint.CUT_OFF
        return NO_DEMAND[zone]

    def grown(self, reviewed: Iterable[tuple[int, int]]) -> bytearray:
        """The sizes after some tiles have each taken a step, of a length given with the tile."""
        zones, district_of, sizes = self.zones, self.district_of, bytearray(self.sizes)
        districts = self.census.districts
        gaps = [
            [
                wanted - have
                for wanted, have in zip(district.wanted(self.tax_rate), district, strict=True)
            ]
            for district in districts
        ]
        for tile, step in reviewed:
            zone = zones[tile]
            if zone not in LOTS:
                continue
            size, district, kind = sizes[tile], district_of[tile], zone - HOME
            room, gap = CAPACITY[self.ceiling(tile)[0]] - size, gaps[district][kind]
            if room < 0:
                change = max(room, -2 * step)
            elif gap > 0 and room:
                affordable = max(0, SELF_SUFFICIENT - size) if self.broke else step
                change = min(step, room, gap, affordable)
            elif gap < 0 and -gap > step + districts[district][kind] // SLACK:
                change = -min(step, size)
            else:
                continue
            sizes[tile] += change
            gaps[district][kind] -= change
        return sizes
