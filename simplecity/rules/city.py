"""A city: its state, the edits that builders make, and its hourly tick."""

import zlib
from array import array
from functools import cached_property
from random import Random

from msgspec import Struct, field

from simplecity.rules import commute
from simplecity.rules.change import Change, supply_of
from simplecity.rules.economy import (
    DEFAULT_TAX,
    MAX_TAX,
    STARTING_MONEY,
    Budget,
    Market,
    Treasury,
    next_need,
)
from simplecity.rules.grid import MIN_SIDE, Area
from simplecity.rules.growth import Growth
from simplecity.rules.history import History
from simplecity.rules.roads import DistrictMap, find_districts
from simplecity.rules.totals import Totals
from simplecity.rules.zones import COSTS, HOME, LOTS, OPEN, ROAD, Zone

# The tiles are split into this many groups, and one group is updated each hour.
UPDATE_GROUPS = 6
# How much a tile grows in one update. Each tile keeps one random step, so that buildings differ.
GROWTH_STEPS = (1, 1, 2, 2, 2, 3, 3)


class RuleError(Exception):
    """Nothing has changed. The message says why not."""


class SavedCity(Struct):
    side: int
    seed: int
    time: int
    # The zones and then the sizes, a byte a tile, compressed.
    tiles: bytes
    treasury: Treasury = field(name="purse")
    tax_rate: int
    need: list[int]
    peak: int
    history: History


class City:
    def __init__(self, side: int = MIN_SIDE, seed: int = 0) -> None:
        self.side, self.seed = side, seed
        self.time = self.peak = 0
        self.zones = bytearray(side * side)
        self.sizes = bytearray(side * side)
        self.treasury = Treasury()
        self.tax_rate = DEFAULT_TAX
        self.need = [0, 0, 0]
        self.history = History([STARTING_MONEY], [0])
        # For undoing, and not saved: the latest edit, each tile's latest, and all coins taken in.
        self.last_change: Change | None = None
        self._change_numbers = array("Q", [0]) * (side * side)
        self._income = 0

    def saved(self) -> SavedCity:
        tiles = zlib.compress(self.zones + self.sizes, level=1)
        return SavedCity(
            self.side,
            self.seed,
            self.time,
            tiles,
            self.treasury,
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
        city.time, city.treasury, city.tax_rate = saved.time, saved.treasury, saved.tax_rate
        city.need, city.peak, city.history = saved.need, saved.peak, saved.history
        return city

    # Derived state, cached until `_invalidate`

    @cached_property
    def district_map(self) -> DistrictMap:
        return find_districts(self.zones, self.side)

    @cached_property
    def totals(self) -> Totals:
        return Totals(self.district_map, self.sizes)

    @cached_property
    def budget(self) -> Budget:
        return Budget.of(self.totals.employed, self.tax_rate, self.zones.count(ROAD), self.sizes)

    @cached_property
    def growth(self) -> Growth:
        return Growth(self)

    @cached_property
    def people(self) -> list[int]:
        return commute.locate_people(
            self.side, self.sizes, self.district_map, self.totals, self.time
        )

    @cached_property
    def _groups(self) -> list[list[tuple[int, int]]]:
        """The update groups, as (tile, growth step). This is a city's only randomness."""
        rng, count = Random(self.seed), len(self.zones)
        order = sorted(range(count), key=lambda _: rng.random())
        tiles = list(zip(order, rng.choices(GROWTH_STEPS, k=count), strict=True))
        return [tiles[group::UPDATE_GROUPS] for group in range(UPDATE_GROUPS)]

    def _invalidate(self, *more: str) -> None:
        for name in ("totals", "budget", "growth", "people", *more):
            vars(self).pop(name, None)

    @property
    def money(self) -> int:
        return self.treasury.money

    @property
    def population(self) -> int:
        return self.totals.overall.residents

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
        if not 0 <= percent <= MAX_TAX:
            raise RuleError(f"the tax rate goes from 0 to {MAX_TAX}")
        self.tax_rate = percent
        self._invalidate()

    def _build(self, tiles: list[int], zone: int) -> int:
        tiles = [tile for tile in tiles if self.zones[tile] != zone]
        cost = COSTS[zone] * len(tiles)
        if cost > self.money:
            raise RuleError(f"not enough money: that costs {cost}, and the city has {self.money}")
        if not tiles:
            return 0
        self.treasury.money -= cost
        self.last_change = change = self._change_of(tiles, zone)
        for tile in tiles:
            self.zones[tile], self.sizes[tile], self._change_numbers[tile] = zone, 0, change.number
        self._invalidate("district_map")
        return len(tiles)

    # Undoing

    def _change_of(self, tiles: list[int], zone: int) -> Change:
        number = self.last_change.number + 1 if self.last_change else 1
        zones, sizes = (bytes(map(layer.__getitem__, tiles)) for layer in (self.zones, self.sizes))
        supply = supply_of(self.zones, self.sizes) if any(sizes) else Market(0, 0, 0)
        return Change(number, COSTS[zone], array("H", tiles), zones, sizes, supply, self._income)

    def can_undo(self, change: Change) -> bool:
        return change.number in self._change_numbers

    def undo(self, change: Change) -> int:
        """Restores the tiles that nobody has edited since, and returns how many they are."""
        # People who have moved elsewhere meanwhile must not be counted twice.
        supply = supply_of(self.zones, self.sizes)
        limits = map(max, change.supply, supply.wanted(self.tax_rate))
        spare = [max(0, limit - have) for limit, have in zip(limits, supply, strict=True)]
        count = 0
        for tile, zone, size in zip(change.tiles, change.old_zones, change.old_sizes, strict=True):
            if self._change_numbers[tile] == change.number:
                self.zones[tile], self.sizes[tile], self._change_numbers[tile] = zone, 0, 0
                count += 1
                if size:
                    self.sizes[tile] = min(size, spare[zone - HOME])
                    spare[zone - HOME] -= self.sizes[tile]
        # With a full refund, one could spend everything, collect grants or taxes, and undo.
        earned = self._income - change.income
        self.treasury.money += max(0, change.price_per_tile * count - earned)
        self._invalidate("district_map")
        return count

    # Time

    def tick(self) -> None:
        """One hour."""
        group = self._groups[self.time % UPDATE_GROUPS]
        # Limited demand goes to the first lots, so the starting lot must vary.
        first = self.time * 37 % len(group)
        self.sizes = self.growth.next_sizes(group[first:] + group[:first])
        self.time += 1
        self._invalidate()
        self._income += self.treasury.settle_hour(self.budget, self.time)
        overall = self.totals.overall
        self.need = list(map(next_need, self.need, overall, overall.wanted(self.tax_rate)))
        self.peak = max(self.peak, overall.residents)
        self.history.record(self.time, self.money, overall.residents)
