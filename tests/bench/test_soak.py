"""A soak that cannot see a leak would pass any server."""

import pytest

from bench import soak

AT_REST = dict.fromkeys(soak.GAUGES, 100) | {"timers": 0, "rooms": 0, "sockets": 0}


@pytest.mark.parametrize("label", ["tasks", "descriptors", "timers", "rooms", "sockets"])
def test_one_too_many_of_anything_counted_is_a_leak(label):
    assert soak.find_leaks(AT_REST, AT_REST | {label: AT_REST[label] + 1}) == [label]


def test_a_room_that_the_warm_up_left_behind_is_a_leak_too():
    stuck = AT_REST | {"rooms": 1}
    assert soak.find_leaks(stuck, stuck) == ["rooms"]


def test_memory_may_grow_a_little():
    assert soak.find_leaks(AT_REST, AT_REST | {soak.MEMORY: 105}) == []
    assert soak.find_leaks(AT_REST, AT_REST | {soak.MEMORY: 150}) == [soak.MEMORY]


def test_late_growth_tells_a_plateau_from_a_leak():
    plateau = {minute: {"memory": min(minute, 5)} for minute in range(20)}
    leak = {minute: {"memory": 2 * minute} for minute in range(20)}
    assert soak.late_growth(plateau, "memory") == 0
    assert soak.late_growth(leak, "memory") == 2
