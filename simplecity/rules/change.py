"""What an edit replaced, so that it can be undone."""

from collections.abc import Sequence
from typing import NamedTuple

from simplecity.rules.economy import Market
from simplecity.rules.grid import Layer, only
from simplecity.rules.zones import LOTS


class Change(NamedTuple):
    """It holds four bytes for each tile."""

    number: int
    price_per_tile: int
    tiles: Sequence[int]
    old_zones: bytes
    old_sizes: bytes
    # The city's, just before the edit. The supply is counted only if buildings were demolished.
    supply: Market
    income: int


def supply_of(zones: Layer, sizes: Layer) -> Market:
    """As `Totals.overall`, without the slow search for districts."""
    return Market(*(sum(only(zone, zones, sizes)) for zone in LOTS))
