"""A soak that cannot see a leak would pass any server."""

import sqlite3
from contextlib import closing

import psutil
import pytest

from bench.loads import soak

IDLE = dict.fromkeys(soak.GAUGES, 100) | {
    "timers": 0,
    "rooms": 0,
    "sockets": 0,
    soak.SPARE_DESCRIPTORS: 5,
}


@pytest.mark.parametrize("label", ["tasks", "descriptors", "timers", "rooms", "sockets"])
def test_one_too_many_of_anything_counted_is_a_leak(label):
    assert soak.find_leaks(IDLE, IDLE | {label: IDLE[label] + 1}) == [label]


def test_a_room_that_the_warm_up_left_behind_is_a_leak_too():
    stuck = IDLE | {"rooms": 1}
    assert soak.find_leaks(stuck, stuck) == ["rooms"]


def test_memory_may_grow_a_little():
    assert soak.find_leaks(IDLE, IDLE | {soak.MEMORY: 105}) == []
    assert soak.find_leaks(IDLE, IDLE | {soak.MEMORY: 150}) == [soak.MEMORY]


def test_late_growth_tells_a_plateau_from_a_leak():
    plateau = {minute: {"memory": min(minute, 5)} for minute in range(20)}
    leak = {minute: {"memory": 2 * minute} for minute in range(20)}
    assert soak.late_growth(plateau, "memory") == 0
    assert soak.late_growth(leak, "memory") == 2


def test_sqlites_spare_descriptors_are_told_from_connections_left_open(tmp_path):
    def connect():
        connection = sqlite3.connect(tmp_path / "site.sqlite3")
        connection.executescript("pragma journal_mode=wal; create table if not exists a(b)")
        return connection

    def count():
        return soak.count_descriptors(psutil.Process())

    with closing(connect()):
        before = count()
        for connection in [connect() for _ in range(3)]:
            connection.close()
        assert count() == before | {soak.SPARE_DESCRIPTORS: before[soak.SPARE_DESCRIPTORS] + 3}
        with closing(connect()):
            assert count()[soak.DESCRIPTORS] == before[soak.DESCRIPTORS] + 2
    assert soak.find_leaks(IDLE, IDLE | {soak.SPARE_DESCRIPTORS: 100}) == [soak.SPARE_DESCRIPTORS]
