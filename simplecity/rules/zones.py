"""What a tile can be. A lot's size is its residents, or the jobs that it offers."""

from bisect import bisect_left, bisect_right
from enum import IntEnum


class Zone(IntEnum):
    NONE = 0
    RESIDENTIAL = 1
    COMMERCIAL = 2
    INDUSTRIAL = 3
    ROAD = 4


# Plain numbers for the loops over tiles, where an enum is several times slower.
OPEN, HOME, SHOP, FACTORY, ROAD = (zone.value for zone in Zone)
LOTS = (HOME, SHOP, FACTORY)
COSTS = {OPEN: 0, HOME: 2, SHOP: 2, FACTORY: 2, ROAD: 1}

# The largest size of a building of each level.
CAPACITY = (0, 4, 12, 28, 60, 120)
MAX_LEVEL = len(CAPACITY) - 1
# A table for `bytes.translate`.
LEVEL_OF_SIZE = bytes(min(MAX_LEVEL, bisect_left(CAPACITY, size)) for size in range(256))

# The peak population at which each rank begins, from hamlet to megalopolis.
RANKS = (0, 200, 1000, 3000, 7000, 50_000)


def rank_of(peak: int) -> int:
    return bisect_right(RANKS, peak) - 1


def max_level_at(peak: int) -> int:
    return min(MAX_LEVEL, 2 + rank_of(peak))
