"""The rules are JavaScript, so Node runs them."""

import json
from pathlib import Path

import pytest

from tests.support.library import Node

RULES = (Path(__file__).parents[2] / "sketch/static/sketch/rules.js").as_uri()


@pytest.fixture(scope="module")
async def rules():
    node = await Node().start()
    await node(f"void (globalThis.rules = await import('{RULES}'))")
    yield lambda name, *args: node(f"rules.{name}(...{json.dumps(args)})")
    await node.stop()


def players(names="abc", away="", **states):
    return [
        {"id": name, "colour": ord(name), "connected": name not in away}
        | {"state": states.get(name, {})}
        for name in names
    ]


def won_by(winner, number=1):
    return {"result": {"round": number, "word": "cat", "winner": winner}}


async def test_turns_go_round_the_connected_players_once_there_are_two(rules):
    assert await rules("nextState", {}, players("ab", away="b"), 0) is None
    state, drawers = {}, ""
    for step in range(8):
        state |= await rules("nextState", state, players("abcd", away="b"), step * 100_000)
        drawers += state["round"]["drawer"] if state["round"]["phase"] == "drawing" else ""
    assert drawers == "acda"


async def test_a_quick_guess_scores_more_and_only_this_rounds_result_counts(rules):
    state = await rules("nextState", {}, players(), 0)
    assert await rules("nextState", state, players(a=won_by("b", 0), c=won_by("c")), 1) is None
    for winner, now, points in [("b", 1, [2, 5, 0]), ("b", 74_000, [2, 3, 0]), ("a", 1, [0, 0, 0])]:
        changes = await rules("nextState", state, players(a=won_by(winner)), now)
        assert list(changes["points"].values()) == points


async def test_a_round_waits_for_a_drawer_who_dropped_but_not_for_one_who_left(rules):
    state = await rules("nextState", {}, players(), 0)
    assert await rules("nextState", state, players(away="a"), 1) is None
    assert (await rules("nextState", state, players("bc"), 1))["round"]["phase"] == "revealed"


async def test_reaching_the_goal_ends_the_game_and_the_next_starts_from_nothing(rules):
    state = await rules("nextState", {}, players(), 0) | {"points": {"b": 15}}
    state |= await rules("nextState", state, players(a=won_by("b")), 1)
    assert state["round"]["phase"] == "over"
    assert (await rules("nextState", state, players(), 9000))["points"] == {}


async def test_a_guess_is_right_however_it_is_typed(rules):
    guesses = [" An ICE-crème", "icecreams!", "The ice créam", "ice", "nice cream"]
    verdicts = [await rules("isRight", each, "ice cream") for each in guesses]
    assert verdicts == [False, True, True, False, False]
