from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simplecity.rules import Area, City, Hint, RuleError, SavedCity, Zone
from simplecity.rules.grid import sums_within
from tests.support.simplecity import (
    HOMES,
    INDUSTRY,
    LOTS,
    NONE,
    ROAD,
    ROADS,
    SHOPS,
    TOWN,
    built,
    run,
)

SEEDS = range(5)
COSTS = {NONE: 0, HOMES: 2, SHOPS: 2, INDUSTRY: 2, ROAD: 1}


def without(missing):
    return [(area, zone) for area, zone in TOWN if zone != missing]


def hint(city, x, y):
    return city.growth.hint(city.tile_at(x, y))


def size(city, x, y):
    return city.sizes[city.tile_at(x, y)]


def stored(city):
    return msgspec.json.encode(city.saved())


def reloaded(city):
    return City.restored(msgspec.json.decode(stored(city), type=SavedCity))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_balanced_town_with_roads_far_outgrows_the_same_lots_in_any_other_form(seed):
    balanced = built(TOWN, seed, hours=200).population
    homes_alone = ROADS + [(area, HOMES) for area, _ in LOTS]
    assert balanced > 20 * built(homes_alone, seed, hours=200).population > 0
    assert balanced > 5 * built(LOTS, seed, hours=200).population > 0
    assert balanced > 3 * built(without(SHOPS), seed, hours=200).population
    assert balanced > 3 * built(without(INDUSTRY), seed, hours=200).population


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("missing", [HOMES, SHOPS, INDUSTRY])
def test_demand_moves_toward_what_is_missing_and_falls_once_it_is_built(seed, missing):
    city = built(without(missing), seed, hours=100, money=1000)
    others = [need for zone, need in enumerate(city.need, 1) if zone != missing]
    assert city.need[missing - 1] == 100 > 20 + max(others)
    for area, zone in TOWN:
        city.zone_area(area, zone)
    assert run(city, 40).need[missing - 1] < 70


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_minute_brings_people_a_new_rank_and_money_to_build_on(seed):
    city = built(TOWN, seed, hours=3)
    assert city.population > 0
    run(city, 57)
    assert city.population > 300
    assert city.money > 40


def test_a_seed_decides_everything():
    first, again, other = (built(TOWN, seed, hours=30) for seed in (1, 1, 2))
    assert stored(first) == stored(again)
    assert first.sizes != other.sizes


def test_industry_holds_back_the_homes_beside_it():
    city = built([*TOWN, (Area(11, 4, 11, 4), HOMES)], hours=300)
    assert hint(city, 11, 4) == Hint.POLLUTED
    assert size(city, 11, 4) < size(city, 4, 4) / 2


def test_people_leave_when_the_jobs_go_and_the_peak_stays():
    city = built(TOWN, hours=150)
    before = city.population
    city.zone_area(Area(12, 0, 15, 4), NONE)
    city.zone_area(Area(12, 6, 15, 9), NONE)
    assert hint(run(city, 1), 7, 4) in (Hint.NO_JOBS, Hint.SMALL_TOWN)
    assert run(city, 300).population < before / 4
    assert city.peak >= before


def test_homes_thrive_only_if_their_road_leads_to_the_jobs():
    city = built(TOWN)
    city.set_zone(10, 5, NONE)
    assert run(city, 100).population < 100
    assert hint(city, 13, 4) == Hint.CUT_OFF
    city.set_zone(10, 5, ROAD)
    assert run(city, 100).population > 400


def test_a_lot_grows_a_little_without_a_road_and_a_stub_is_no_road():
    city = built([(Area(0, 0, 0, 0), HOMES), (Area(0, 1, 2, 1), ROAD)], hours=60)
    assert (city.population, hint(city, 0, 0)) == (4, Hint.NO_ROAD)
    city.set_zone(3, 1, ROAD)
    assert hint(city, 0, 0) == Hint.GROWING
    assert (run(city, 60).population, hint(city, 0, 0)) == (12, Hint.SMALL_TOWN)


def test_a_tower_needs_shops_and_open_land_and_a_shop_needs_neighbours():
    far = [(Area(14, 6, 14, 15), ROAD), (Area(15, 15, 15, 15), SHOPS)]
    city = built(far + TOWN, money=1000)
    city.set_zone(0, 5, HOMES)
    city.peak = 5000
    run(city, 800)
    assert (size(city, 4, 3), hint(city, 4, 3)) == (120, Hint.FULL_GROWN)
    assert (size(city, 4, 4), hint(city, 4, 4)) == (60, Hint.NO_GREEN)
    assert (size(city, 0, 5), hint(city, 0, 5)) == (12, Hint.NO_SHOPS)
    assert (size(city, 15, 15), hint(city, 15, 15)) == (4, Hint.FEW_NEIGHBOURS)


def test_a_high_tax_keeps_people_away_and_no_tax_stops_the_services():
    def taxed(percent):
        city = built(TOWN)
        city.set_tax_rate(percent)
        return run(city, 120)

    free, usual, greedy = map(taxed, (0, 10, 20))
    assert max(free.population, greedy.population) < usual.population * 0.7
    assert hint(free, 4, 4) == Hint.BROKE
    assert Hint.HIGH_TAX in {hint(run(greedy, 1), 4, 4) for _ in range(200)}


def test_a_city_that_wasted_all_its_money_can_still_become_a_town():
    city = built([(Area(0, 6, 9, 15), ROAD)])
    assert city.money == 0
    city.zone_area(Area(0, 7, 15, 15), NONE)
    wishes = [(x, y, zone) for x, zone in enumerate([HOMES] * 5 + [SHOPS]) for y in (5, 7)]
    for x, y, zone in [*wishes, (9, 5, INDUSTRY), (9, 7, INDUSTRY), (10, 6, INDUSTRY)]:
        while city.money < 2:
            assert run(city, 1).time < 200
        city.set_zone(x, y, zone)
    assert run(city, 100).money > 20


def test_people_sleep_at_home_travel_by_road_and_spend_the_day_at_work():
    def whereabouts(city):
        tiles = list(zip(city.zones, city.people, strict=True))
        return {zone for zone, people in tiles if people}

    city = built(TOWN, hours=24 * 3 - 4)
    assert whereabouts(city) == {HOMES}
    assert whereabouts(run(city, 6)) == {HOMES, ROAD, SHOPS, INDUSTRY}
    run(city, 5)
    at_home = sum(city.people[tile] for tile in range(256) if city.zones[tile] == HOMES)
    assert at_home < city.population / 2


def test_lots_take_only_open_land_and_an_area_is_bought_whole_or_not_at_all():
    city = built(ROADS)
    assert (city.zone_area(Area(2, 6, 1, 4), HOMES), city.money) == (4, 86 - 8)
    assert (city.zone_area(Area(1, 4, 2, 6), SHOPS), city.money) == (0, 78)
    before = stored(city)
    with pytest.raises(RuleError, match="costs 80, and the city has 78"):
        city.zone_area(Area(0, 10, 9, 13), SHOPS)
    assert stored(city) == before


def test_the_history_covers_a_long_life_in_a_fixed_space():
    city, populations = built(TOWN), [0]
    populations += [run(city, 1).population for _ in range(1000)]
    assert 60 < len(city.history.money) <= 120
    assert city.history.population == populations[:: city.history.step]


@pytest.mark.parametrize("reaches", [(1,), (5,), (1, 2, 3)])
def test_sums_over_squares_equal_those_of_plain_loops(reaches):
    side = 17
    values = Random(1).randbytes(side * side)

    def plain(x, y, reach):
        rows, columns = (range(max(0, at - reach), min(side, at + reach + 1)) for at in (y, x))
        return sum(values[row * side + column] for row in rows for column in columns)

    places = [(x, y) for y in range(side) for x in range(side)]
    expected = [sum(plain(x, y, reach) for reach in reaches) for x, y in places]
    assert list(sums_within(values, side, *reaches)) == expected


places, spans = st.integers(0, 15), st.integers(0, 5)
areas = st.builds(
    lambda x, y, w, h: Area(x, y, min(15, x + w), min(15, y + h)), places, places, spans, spans
)
turns = st.tuples(areas, st.sampled_from(Zone), st.integers(0, 20), st.integers(0, 12))
games = given(st.integers(0, 1000), st.integers(0, 90), st.lists(turns, max_size=20))
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def take_turn(city, area, zone, tax_rate):
    """Returns the tiles that it built on."""
    before = bytes(city.zones)
    city.set_tax_rate(tax_rate)
    try:
        city.zone_area(area, zone)
    except RuleError:
        assert city.zones == before
    return [tile for tile, was in enumerate(before) if was != city.zones[tile]]


@quick
@games
def test_the_money_adds_up(seed, age, turns):
    def worth():
        return city.money * 2400 + city.treasury.remainder

    city = built(TOWN, seed, hours=age)
    for area, zone, tax_rate, hours in turns:
        before = city.money
        assert len(take_turn(city, area, zone, tax_rate)) * COSTS[zone] == before - city.money
        for _ in range(hours):
            money, before = city.money, worth()
            city.tick()
            taxes = city.totals.employed * 250 * tax_rate // 100
            upkeep = 20 * city.zones.count(ROAD) + sum(6 * max(0, each - 12) for each in city.sizes)
            help_given = worth() - (before + taxes - upkeep)
            assert help_given == 0 or (help_given > 0 and min(money, 10) <= city.money <= 10)


@quick
@games
def test_no_count_is_negative_nobody_is_lost_and_a_cleared_tile_holds_nobody(seed, age, turns):
    city = built(TOWN, seed, hours=age, money=400)
    for area, zone, tax_rate, hours in turns:
        assert not any(city.sizes[tile] for tile in take_turn(city, area, zone, tax_rate))
        for _ in range(hours + 1):
            tiles = list(zip(city.zones, city.sizes, city.people, strict=True))
            residents = sum(size for zone, size, _ in tiles if zone == HOMES)
            assert min(*city.people, city.money) >= 0
            assert sum(city.people) == residents == city.population <= city.peak
            assert {(size, people) for zone, size, people in tiles if zone == NONE} <= {(0, 0)}
            assert all(-100 <= need <= 100 for need in city.need)
            city.tick()


@quick
@games
def test_a_saved_and_reloaded_city_continues_exactly_as_the_original(seed, age, turns):
    original = built(TOWN, seed, hours=age)
    copy = reloaded(original)
    for area, zone, tax_rate, hours in turns:
        for city in (original, copy):
            take_turn(city, area, zone, tax_rate)
        copy = run(reloaded(copy), hours)
        run(original, hours)
        assert (stored(copy), copy.people) == (stored(original), original.people)
