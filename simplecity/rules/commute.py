"""Where people are at each hour. Everybody is on exactly one tile."""

from collections.abc import Sequence
from typing import NamedTuple

from simplecity.rules.economy import HOURS_PER_DAY, Market
from simplecity.rules.grid import Layer, sums_within
from simplecity.rules.roads import OFF_ROAD, ROAD_REACH, DistrictMap
from simplecity.rules.totals import Totals
from simplecity.rules.zones import FACTORY, HOME, ROAD, SHOP

FIRST_HOUR = 6


class Away(NamedTuple):
    """Who is not at home."""

    travelling: int
    working: int
    shopping: int


# By hour, in percent. The first two are of residents with a job, and the last is of the others.
DAY = {
    7: Away(40, 10, 0),
    8: Away(50, 50, 0),
    **dict.fromkeys(range(9, 12), Away(10, 90, 10)),
    **dict.fromkeys(range(12, 16), Away(10, 90, 25)),
    16: Away(30, 70, 25),
    17: Away(55, 30, 30),
    18: Away(30, 10, 40),
    19: Away(10, 10, 30),
    20: Away(5, 5, 10),
}
NIGHT = Away(0, 0, 0)


def clock(time: int) -> tuple[int, int]:
    """The day, from 1, and the hour."""
    days, hour = divmod(time + FIRST_HOUR, HOURS_PER_DAY)
    return days + 1, hour


def count_away(district: int, market: Market, time: int) -> Away:
    percents, employed = DAY.get(clock(time)[1], NIGHT), market.employed
    return Away(
        0 if district == OFF_ROAD else employed * percents.travelling // 100,
        employed * percents.working // 100,
        (market.residents - employed) * percents.shopping // 100 if market.shop_jobs else 0,
    )


def travellers(totals: Totals, time: int) -> int:
    return sum(count_away(*each, time).travelling for each in enumerate(totals.districts))


def locate_people(
    side: int, sizes: Layer, district_map: DistrictMap, totals: Totals, time: int
) -> list[int]:
    people = [0] * len(sizes)
    # A road is as busy as the lots beside it are large.
    traffic = sums_within(sizes, side, ROAD_REACH)
    for district, (tiles, market) in enumerate(
        zip(district_map.districts, totals.districts, strict=True)
    ):
        if not market.residents:
            continue
        away = count_away(district, market, time)
        in_shops = away.working * market.shop_jobs // market.jobs if away.working else 0
        distribute(market.residents - sum(away), tiles[HOME], sizes, people)
        distribute(in_shops + away.shopping, tiles[SHOP], sizes, people)
        distribute(away.working - in_shops, tiles[FACTORY], sizes, people)
        distribute(away.travelling, tiles[ROAD], traffic, people)
    return people


def distribute(count: int, tiles: list[int], weights: Sequence[int], people: list[int]) -> None:
    """Spreads people over tiles by weight. Remainders carry over, so that the total is exact."""
    if not count:
        return
    total, rest = sum([weights[tile] for tile in tiles]), 0
    for tile in tiles:
        rest += count * weights[tile]
        people[tile] = rest // total
        rest %= total
