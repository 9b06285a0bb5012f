import pytest

from bench.harness.stage import Stage
from rooms.transport.close_codes import CloseCode, DisconnectReason


@pytest.fixture
def stage(settings):
    settings.ROOM_WORK_PER_SECOND = 10_000  # A hundred short messages a second to 50 others.
    stage = Stage("relay")
    stage.clients = [stage.join() for _ in range(51)]
    stage.reader = stage.clients[-1]
    return stage


def say(stage, client, *values):
    for value in values:
        stage.deliver(client, str(value).encode())


def heard(client):
    return [
        each["data"] if each["code"] == "broadcast" else each["code"] for each in client.heard[1:]
    ]


def test_past_its_share_a_rooms_input_waits_and_keeps_its_order(stage):
    sender = stage.clients[0]
    say(stage, sender, *range(200))
    stage.runner.detach(sender.connection, DisconnectReason.LEFT)
    assert len(heard(stage.reader)) == pytest.approx(10, abs=1)
    stage.clock.advance(1)
    assert len(heard(stage.reader)) == pytest.approx(110, abs=3)
    stage.clock.advance(1)
    assert heard(stage.reader) == [*range(200), "player_leave"]
    assert sender.connection.message_age == pytest.approx(1.9, abs=0.05)


def test_long_messages_count_for_more(stage):
    say(stage, stage.clients[0], *[f'"{"x" * 20_000}"'] * 5)
    stage.clock.advance(0.5)
    assert len(heard(stage.reader)) == 2


def test_a_room_that_stays_behind_closes_its_loudest_and_serves_the_rest(stage):
    loud, quiet = stage.clients[:2]
    say(stage, loud, *range(1000))
    say(stage, quiet, '"at last"')
    stage.clock.advance(3.2)
    assert (loud.closed_with, quiet.closed_with) == (CloseCode.TOO_FAST, None)
    *numbers, goodbye, last = heard(stage.reader)
    assert (numbers, goodbye, last) == (list(range(len(numbers))), "player_leave", "at last")
