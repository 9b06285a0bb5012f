"""Undoing an edit harms no later edit, and makes neither money nor people."""

from random import Random

import pytest

from simplecity.rules import Area, City
from tests.support.simplecity import HOMES, NONE, ROAD, ROADS, SHOPS, TOWN, built, run

ROW_OF_HOMES = Area(1, 4, 7, 4)


def edit(city, area, zone):
    city.zone_area(area, zone)
    return city.last_change


def test_a_road_along_homes_is_undone_with_its_price_and_the_people_and_only_once():
    city = built(TOWN, hours=100)
    before = bytes(city.zones), bytes(city.sizes), city.money, city.population
    change = edit(city, ROW_OF_HOMES, ROAD)
    assert city.population < before[-1]
    assert (city.undo(change), city.can_undo(change), city.undo(change)) == (7, False, 0)
    assert (city.zones, city.sizes, city.money, city.population) == before


def test_tiles_that_were_edited_since_stay_and_are_not_refunded():
    city = built([])
    change = edit(city, Area(0, 0, 3, 0), ROAD)
    city.set_zone(0, 0, SHOPS)
    city.set_zone(1, 0, NONE), city.set_zone(1, 0, ROAD)
    assert (city.undo(change), list(city.zones[:4])) == (2, [SHOPS, ROAD, NONE, NONE])
    assert city.money == 100 - 4 - 2 - 1 + 2


@pytest.mark.parametrize("plan", [[], ROADS, TOWN], ids=["grants", "waived upkeep", "taxes"])
def test_money_that_is_parked_in_an_edit_earns_nothing(plan):
    city = built(plan, money=300)
    city.treasury.money = 40
    change = edit(city, Area(0, 12, 9, 13), SHOPS)
    earned = run(city, 48).money
    city.undo(change)
    assert 0 < earned < 40
    assert city.money <= 40


def test_no_run_of_edits_and_undos_in_a_paused_city_makes_money():
    rng, city, changes = Random(1), City(), []
    for _ in range(2000):
        x, y = rng.randrange(3), rng.randrange(3)
        if changes and (rng.random() < 0.5 or city.money < 8):
            city.undo(rng.choice(changes[-3:]))
        else:
            changes.append(edit(city, Area(x, y, x + 1, y + 1), rng.choice([NONE, HOMES, ROAD])))
            changes = list(filter(None, changes))
        assert city.money + 2 * city.zones.count(HOMES) + city.zones.count(ROAD) <= 100


def test_people_who_have_moved_elsewhere_do_not_come_back_as_well():
    homes = [(Area(1, 3, 7, 4), HOMES), (Area(1, 6, 7, 7), HOMES)]
    city = built(ROADS + homes, hours=100)
    before = city.population
    change = edit(city, homes[0][0], NONE)
    assert city.population < run(city, 100).population == before
    city.undo(change)
    assert (city.zones.count(HOMES), city.population) == (28, before)
