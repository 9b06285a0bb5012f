"""A city: what builders do to it, and what an hour does."""

import zlib
from functools import cached_property
from random import Random

from msgspec import Struct

from simplecity.rules import commute
from simplecity.rules.census import Census
from simplecity.rules.economy import (
    FIRST_MONEY,
    HIGHEST_TAX,
    USUAL_TAX,
    Budget,
    Purse,
    drifted_need,
)
from simplecity.rules.grid import SMALLEST_SIDE, Area
from simplecity.rules.history import History
from simplecity.rules.outlook import Outlook
from simplecity.rules.roads import Survey, survey
from simplecity.rules.zones import COSTS, LOTS, OPEN, ROAD, Zone, tallest_level

# Each hour one shift of the tiles is reviewed, so a tile changes at most once in so many hours.
SHIFTS = 6
# How far a tile grows in a review. Each draws one for good, which makes a skyline uneven.
STEPS = (1, 1, 2, 2, 2, 3, 3)


class RuleError(Exception):
    """Nothing has changed. The message says why not."""


class SavedCity(Struct):
    side: int
    seed: int
    time: int
    # The zones and then the sizes, a byte a tile, compressed.
    tiles: bytes
    purse: Purse
    tax_rate: int
    need: list[int]
    peak: int
    history: History


class City:
    def __init__(self, side: int = SMALLEST_SIDE, seed: int = 0) -> None:
        self.side, self.seed = side, seed
        self.time = self.peak = 0
        self.zones = bytearray(side * side)
        self.sizes = bytearray(side * side)
        self.purse = Purse()
        self.tax_rate = USUAL_TAX
        self.need = [0, 0, 0]
        self.history = History([FIRST_MONEY], [0])

    def saved(self) -> SavedCity:
        tiles = zlib.compress(self.zones + self.sizes, level=1)
        return SavedCity(
            self.side,
            self.seed,
            self.time,
            tiles,
            self.purse,
            self.tax_rate,
            self.need,
            self.peak,
            self.history,
        )

    @classmethod
    def restored(cls, saved: SavedCity) -> "City":
        city = cls(saved.side, saved.seed)
        tiles, count = bytearray(zlib.decompress(saved.tiles)), len(city.zones)
        city.zones, city.sizes = tiles[:count], tiles[count:]
        city.time, city.purse, city.tax_rate = saved.time, saved.purse, saved.tax_rate
        city.need, city.peak, city.history = saved.need, saved.peak, saved.history
        return city

    # Worked out from the above when first needed, and forgotten when that changes

    @cached_property
    def survey(self) -> Survey:
        return survey(self.zones, self.side)

    @cached_property
    def census(self) -> Census:
        return Census(self.survey, self.sizes)

    @cached_property
    def budget(self) -> Budget:
        return Budget.of(self.census.employed, self.tax_rate, self.zones.count(ROAD), self.sizes)

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(
            self.side,
            bytes(self.zones),
            bytes(self.sizes),
            self.survey,
            self.census,
            tax_rate=self.tax_rate,
            tallest=tallest_level(self.peak),
            broke=self.purse.is_broke(self.budget),
        )

    @cached_property
    def people(self) -> list[int]:
        return commute.locate_people(self.side, self.sizes, self.survey, self.census, self.time)

    @cached_property
    def _shifts(self) -> list[list[tuple[int, int]]]:
        """All the chance that there is in a city."""
        rng, count = Random(self.seed), len(self.zones)
        order = sorted(range(count), key=lambda _: rng.random())
        tiles = list(zip(order, rng.choices(STEPS, k=count), strict=True))
        return [tiles[shift::SHIFTS] for shift in range(SHIFTS)]

    def _forget(self, *more: str) -> None:
        for name in ("census", "budget", "outlook", "people", *more):
            vars(self).pop(name, None)

    @property
    def money(self) -> int:
        return self.purse.money

    @property
    def population(self) -> int:
        return self.census.whole.residents

    # Building

    def tile_at(self, x: int, y: int) -> int:
        if not (0 <= x < self.side and 0 <= y < self.side):
            raise RuleError(f"that is off the map: x and y go from 0 to {self.side - 1}")
        return y * self.side + x

    def set_zone(self, x: int, y: int, zone: Zone) -> int:
        """Replaces whatever is there. Returns the number of tiles that changed."""
        return self._build([self.tile_at(x, y)], zone)

    def zone_area(self, area: Area, zone: Zone) -> int:
        """Lots take only open land. Roads and clearing replace anything."""
        self.tile_at(area.x1, area.y1)
        self.tile_at(area.x2, area.y2)
        tiles = area.tiles(self.side)
        if zone in LOTS:
            tiles = [tile for tile in tiles if self.zones[tile] == OPEN]
        return self._build(tiles, zone)

    def set_tax_rate(self, percent: int) -> None:
        if not 0 <= percent <= HIGHEST_TAX:
            raise RuleError(f"the tax rate goes from 0 to {HIGHEST_TAX}")
        self.tax_rate = percent
        self._forget()

    def _build(self, tiles: list[int], zone: int) -> int:
        tiles = [tile for tile in tiles if self.zones[tile] != zone]
        cost = COSTS[zone] * len(tiles)
        if cost > self.money:
            raise RuleError(f"not enough money: that costs {cost}, and the city has {self.money}")
        self.purse.money -= cost
        for tile in tiles:
            self.zones[tile], self.sizes[tile] = zone, 0
        if tiles:
            self._forget("survey")
        return len(tiles)

    # Time

    def tick(self) -> None:
        """One hour."""
        shift = self._shifts[self.time % SHIFTS]
        # Scarce demand goes to whichever lot is first, so that must not always be the same.
        first = self.time * 37 % len(shift)
        self.sizes = self.outlook.grown(shift[first:] + shift[:first])
        self.time += 1
        self._forget()
        self.purse.settle_hour(self.budget, self.time)
        whole = self.census.whole
        self.need = list(map(drifted_need, self.need, whole, whole.wanted(self.tax_rate)))
        self.peak = max(self.peak, whole.residents)
        self.history.note(self.time, self.money, whole.residents)
