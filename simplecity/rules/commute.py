"""Where people are at each hour. Everybody is on exactly one tile."""

from collections.abc import Sequence
from typing import NamedTuple

from simplecity.rules.census import Census
from simplecity.rules.economy import HOURS_A_DAY, Market
from simplecity.rules.grid import Layer, sums_within
from simplecity.rules.roads import OFF_ROAD, ROAD_REACH, Survey
from simplecity.rules.zones import FACTORY, HOME, ROAD, SHOP

FIRST_HOUR = 6


class Out(NamedTuple):
    """Who is not at home."""

    travelling: int
    working: int
    shopping: int


# In percent: of those with a job for the first two, and of all others for the last.
DAY = {
    7: Out(40, 10, 0),
    8: Out(50, 50, 0),
    **dict.fromkeys(range(9, 12), Out(10, 90, 10)),
    **dict.fromkeys(range(12, 16), Out(10, 90, 25)),
    16: Out(30, 70, 25),
    17: Out(55, 30, 30),
    18: Out(30, 10, 40),
    19: Out(10, 10, 30),
    20: Out(5, 5, 10),
}
NIGHT = Out(0, 0, 0)


def clock(time: int) -> tuple[int, int]:
    """The day, from 1, and the hour."""
    days, hour = divmod(time + FIRST_HOUR, HOURS_A_DAY)
    return days + 1, hour


def who_is_out(district: int, market: Market, time: int) -> Out:
    shares, employed = DAY.get(clock(time)[1], NIGHT), market.employed
    return Out(
        0 if district == OFF_ROAD else employed * shares.travelling // 100,
        employed * shares.working // 100,
        (market.residents - employed) * shares.shopping // 100 if market.shop_jobs else 0,
    )


def travellers(census: Census, time: int) -> int:
    return sum(who_is_out(*each, time).travelling for each in enumerate(census.districts))


def locate_people(side: int, sizes: Layer, survey: Survey, census: Census, time: int) -> list[int]:
    people = [0] * len(sizes)
    # A road is as busy as the lots beside it are large.
    bustle = sums_within(sizes, side, ROAD_REACH)
    for district, (tiles, market) in enumerate(
        zip(survey.districts, census.districts, strict=True)
    ):
        if not market.residents:
            continue
        out = who_is_out(district, market, time)
        in_shops = out.working * market.shop_jobs // market.jobs if out.working else 0
        share_out(market.residents - sum(out), tiles[HOME], sizes, people)
        share_out(in_shops + out.shopping, tiles[SHOP], sizes, people)
        share_out(out.working - in_shops, tiles[FACTORY], sizes, people)
        share_out(out.travelling, tiles[ROAD], bustle, people)
    return people


def share_out(count: int, tiles: list[int], weights: Sequence[int], people: list[int]) -> None:
    """In proportion to the weights. Each remainder passes on, so that nobody is lost."""
    if not count:
        return
    whole, rest = sum([weights[tile] for tile in tiles]), 0
    for tile in tiles:
        rest += count * weights[tile]
        people[tile] = rest // whole
        rest %= whole
