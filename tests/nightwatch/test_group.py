"""The one match of a group."""

import pytest

from nightwatch.options import Options
from tests.support.groups import group_stage
from tests.support.nightwatch import page


def duel(size=2, saved=()):
    return group_stage("nightwatch", size, Options(), saved)


def playing():
    stage = duel()
    pages = page(stage, "a", 1), page(stage, "b", 2)
    stage.clock.advance(0.1)
    for each in pages:
        each.say(N_LevelLoad="Success")
    return stage, *pages


async def test_it_starts_by_itself_and_a_forfeit_is_its_only_result():
    stage, thief, guard = playing()
    thief.leave()
    guard.say(N_Table={"Computer": True, "Ready": True})
    stage.clock.advance(60)
    guard.leave()
    assert stage.results == [{"a": 0, "b": 1}]
    assert stage.room.match is None


@pytest.mark.parametrize(("size", "seconds"), [(1, 0.1), (2, 20.1)])
async def test_a_lone_player_gets_the_computer(size, seconds):
    stage = duel(size)
    lone = page(stage, "a", 1)
    stage.clock.advance(seconds)
    lone.say(N_LevelLoad="Success")
    lone.say(N_Quit=True)
    assert stage.results == [{"a": 0, "Computer": 1}]


async def test_a_match_that_a_restart_cut_off_is_played_again_when_both_are_back():
    stage = duel(saved=playing()[0].saved())
    page(stage, "a", 1)
    assert stage.room.match is None
    page(stage, "b", 2).say(N_Quit=True)
    assert stage.results == [{"a": 1, "b": 0}]
    stage = duel(saved=stage.saved())
    page(stage, "a", 1), page(stage, "b", 2)
    assert stage.room.match is None


async def test_whoever_does_not_load_the_level_twice_loses():
    stage = duel()
    page(stage, "a", 1)
    awake = page(stage, "b", 2)
    stage.clock.advance(0.1)
    for _ in range(2):
        assert stage.results == []
        awake.say(N_LevelLoad="Success")
        stage.clock.advance(17)
    assert stage.results == [{"a": 0, "b": 1}]
