import pytest

from bench.harness.stage import Stage, client
from rooms.cluster.load import LoadMonitor
from rooms.exceptions import RefusalError
from rooms.models import Role
from rooms.transport.close_codes import CloseCode, DisconnectReason

# A probe's sleep of 0.1 s as it really went, and the loop's and the process's work in that time.
BEHIND = 0.2, 0.2, 0.2
BEHIND_ON_HALF_A_CORE = 0.2, 0.09, 0.1
FULL_BUT_ON_TIME = 0.13, 0.13, 0.13
LATE_THROUGH_THREADS = 0.2, 0.1, 0.2
SUSPENDED = 600, 0.1, 0.1
IDLE = 0.1, 0, 0


def after(*probes):
    load_monitor = LoadMonitor()
    for probe in probes:
        load_monitor.record(*probe)
    return load_monitor


@pytest.mark.parametrize("probe", [BEHIND, BEHIND_ON_HALF_A_CORE])
def test_a_worker_is_overloaded_after_two_seconds_behind(probe):
    assert not after(*[probe] * 9).is_overloaded
    assert after(*[probe] * 11).is_overloaded


def test_a_worker_is_overloaded_when_rooms_wait_for_two_seconds_though_its_loop_is_on_time():
    load_monitor = LoadMonitor()
    for _ in range(25):
        load_monitor.rooms_waited = True
        load_monitor.record(*IDLE)
    assert load_monitor.is_overloaded
    for _ in range(10):
        load_monitor.record(*IDLE)
    assert not load_monitor.is_overloaded


def test_one_long_stall_is_no_overload():
    assert not after((5, 5, 5)).is_overloaded


@pytest.mark.parametrize("probe", [FULL_BUT_ON_TIME, LATE_THROUGH_THREADS, SUSPENDED])
def test_being_busy_or_late_is_not_enough(probe):
    assert not after(*[probe] * 100).is_overloaded


def test_one_good_moment_does_not_end_an_overload_but_two_seconds_do():
    assert after(*[BEHIND] * 1000, IDLE).is_overloaded
    assert not after(*[BEHIND] * 1000, *[IDLE] * 21).is_overloaded


async def test_an_overloaded_worker_refuses_newcomers_and_serves_those_who_are_in(overload):
    stage = Stage("relay")
    stayer, dropper = stage.join(), stage.join(seat="dropped")
    stage.runner.detach(dropper.connection, DisconnectReason.DROPPED)
    stage.runner.seating.claim(client("promised"), ["promised"])
    overload()

    newcomers = stage.join(), stage.join(seat="new"), stage.join(role=Role.WATCHER)
    assert [each.closed_with for each in newcomers] == [CloseCode.SITE_FULL] * 3
    with pytest.raises(RefusalError) as refused:
        stage.runner.seating.claim(client("late"), ["late"])
    assert (refused.value.status, refused.value.code) == (503, "site_full")

    others = stage.join(seat="dropped"), stage.join(seat="promised")
    stage.deliver(stayer, b'"hello"')
    assert [each.heard[-1]["data"] for each in others] == ["hello", "hello"]
    assert len(stage.room.members) == 3
