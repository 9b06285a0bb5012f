"""The fuzzer's targets keep up with the product, and can see a fault. This needs no atheris."""

import json
from random import Random

import pytest

from bench.fuzz import uploads
from bench.fuzz.mutation import mutate
from bench.fuzz.room_target import FuzzSocket
from bench.fuzz.targets import TARGETS
from rooms.relay import rules
from rooms.relay.room import RelayRoom
from rooms.transport.framing import payloads


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_inputs_cause_no_unexpected_exception(name):
    target = TARGETS[name]
    for seed in range(10):
        example = target.example(Random(seed))
        mutated = mutate(target.example, lambda data, max_bytes: data[:-1], example, 16_000, seed)
        assert target.check(example) is target.check(mutated) is None


@pytest.mark.parametrize(
    ("name", "replies"),
    [("snake", {"ack", "chat"}), ("relay", {"ack", "chat"}), ("buzzar", {"ack", "refused"})],
)
def test_the_pages_requests_reach_the_room(name, replies, monkeypatch):
    received, target = [], TARGETS[name]
    monkeypatch.setattr(FuzzSocket, "write", lambda _, frames: received.extend(payloads(frames)))
    for seed in range(20):
        target.check(target.example(Random(seed)))
    assert replies <= {json.loads(text).get("site") for text in received}


def test_sketchs_examples_reach_drawing_and_guessing(monkeypatch):
    received, target = [], TARGETS["sketch"]
    monkeypatch.setattr(FuzzSocket, "write", lambda _, frames: received.extend(payloads(frames)))
    for seed in range(20):
        target.check(target.example(Random(seed)))
    messages = list(map(json.loads, received))
    assert any(each.get("type") == "draw" for each in messages)
    assert any(each.get("gains") for each in messages)


@pytest.mark.parametrize("name", ["csv", "xlsx", "xls", "ods", "pack-zip", "game-zip"])
def test_the_example_files_are_accepted(name, monkeypatch):
    """Only a file that was accepted gets as far as `expect`."""
    expectations = []
    monkeypatch.setattr(uploads, "expect", lambda *pair: expectations.append(pair))
    TARGETS[name].check(TARGETS[name].example(Random(0)))
    assert expectations


def test_an_exception_that_a_rooms_runner_catches_is_a_finding(monkeypatch):
    monkeypatch.setattr(RelayRoom, "on_message", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        TARGETS["relay"].check(b"2{}")


def test_a_wrong_merge_is_a_finding(monkeypatch):
    monkeypatch.setattr(rules, "merge", rules.overwrite)
    with pytest.raises(AssertionError, match="should be"):
        TARGETS["merge"].check(b'{"data":{"a":[1]}}\n{"data":{"a":[2]},"merge":true}')
