"""The fuzzer's targets keep up with the product, and can see a fault. This needs no atheris."""

from random import Random

import pytest

from bench.fuzz.mutation import mutate
from bench.fuzz.targets import TARGETS
from rooms.relay import rules
from rooms.relay.room import RelayRoom


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_inputs_cause_no_unexpected_exception(name):
    target = TARGETS[name]
    for seed in range(10):
        example = target.example(Random(seed))
        mutated = mutate(target.example, lambda data, max_bytes: data[:-1], example, 16_000, seed)
        assert target.check(example) is target.check(mutated) is None


def test_an_exception_that_a_rooms_runner_catches_is_a_finding(monkeypatch):
    monkeypatch.setattr(RelayRoom, "on_message", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        TARGETS["relay"].check(b"2{}")


def test_a_wrong_merge_is_a_finding(monkeypatch):
    monkeypatch.setattr(rules, "merge", rules.overwrite)
    with pytest.raises(AssertionError, match="should be"):
        TARGETS["merge"].check(b'{"data":{"a":[1]}}\n{"data":{"a":[2]},"merge":true}')
