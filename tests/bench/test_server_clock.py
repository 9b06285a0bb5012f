"""The pages' estimate of the server's clock, and the benchmarks' port of it."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest

from bench.harness.server_clock import QUICK_SYNC_MS, SYNC_MS, ServerClock
from tests.support.waiting import program

ROOT = Path(__file__).parents[2]
REPLAY = """
const clock = new ServerClock();
const states = SAMPLES.map((each) => {
  clock.add(...each);
  return [clock.at(0), clock.isMeasured, clock.needsSamples];
});
console.log(JSON.stringify(states));
"""


def exchanges(rng, offset, count):
    """With 100 to 160 ms each way."""
    for _ in range(count):
        sent_at, up, down = rng.uniform(0, 1e6), rng.uniform(100, 160), rng.uniform(100, 160)
        yield sent_at + up + offset, sent_at + up + down, sent_at


def test_the_port_gives_the_same_estimates_as_the_page():
    rng, clock, expected = Random(1), ServerClock(), []
    offsets = [1e12 + rng.choice([0, 0, 108, -108, 60_000]) for _ in range(40)]
    samples = [each for offset in offsets for each in exchanges(rng, offset, rng.randrange(25))]
    samples = [each[: rng.choice([2, 3, 3])] for each in samples]
    for sample in samples:
        clock.add(*sample)
        expected.append([clock.at(0), clock.is_measured, clock.needs_samples])
    module = (ROOT / "rooms/static/rooms/server-clock.js").read_text()
    script = module + REPLAY.replace("SAMPLES", json.dumps(samples))
    command = [program("node"), "--input-type=module"]
    output = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    assert json.loads(output.stdout) == expected
    page = (ROOT / "buzzar/static/buzzar/quiz-client.js").read_text()
    assert f"QUICK_SYNC_MS = {QUICK_SYNC_MS};\nconst SYNC_MS = {SYNC_MS};" in page


@pytest.mark.parametrize("jump", [60_000, -60_000])
def test_it_sees_through_jitter_and_starts_again_after_a_jump(jump):
    rng, clock = Random(2), ServerClock()
    for offset in range(0, 100 * jump, jump):
        first, *others = exchanges(rng, offset, 8)
        clock.add(*first)
        assert clock.needs_samples
        assert abs(clock.at(0) - offset) <= 30
        for sample in others:
            clock.add(*sample)
        assert not clock.needs_samples
        assert abs(clock.at(0) - offset) < 20


def test_any_message_shows_that_our_clock_has_slept():
    clock = ServerClock()
    clock.add(1010, 20, 0)
    clock.add(61_030, 40)
    assert (clock.is_measured, clock.at(40)) == (False, 61_030)
