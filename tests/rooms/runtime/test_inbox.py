import pytest

from bench.harness.stage import Stage, settle
from rooms.cluster.load import load_monitor
from rooms.runtime import scheduler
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


def test_a_room_whose_only_sender_is_closed_leaves_no_turn_behind(stage):
    loud = stage.clients[0].connection
    # As a consumer does, it reports its own end while it is being closed.
    loud.close = lambda code, params: stage.runner.detach(loud, DisconnectReason.DROPPED)
    say(stage, stage.clients[0], *range(1000))
    stage.clock.advance(4)
    assert (heard(stage.reader)[-1], stage.scheduler.queues) == ("player_leave", {})
    assert stage.runner._inbox.waiting_bytes == 0


def slow_room(seconds, beside=None):
    """A relay room of two, in which each message takes that long."""
    stage = Stage("relay", beside=beside)
    stage.sender, stage.reader = stage.join(), stage.join()
    on_message = stage.room.on_message

    def slowly(*arguments):
        stage.clock.worked += seconds
        on_message(*arguments)

    stage.room.on_message = slowly
    return stage


def test_a_room_is_charged_for_the_time_that_its_hooks_take():
    stage = slow_room(0.01)
    say(stage, stage.sender, *range(100))
    stage.clock.advance(1)
    assert stage.clock.worked == pytest.approx(0.55, abs=0.02)
    assert not stage.scheduler.is_saturated


def test_once_the_flooder_is_closed_those_who_waited_behind_are_served():
    stage = slow_room(0.02)
    others = [stage.join() for _ in range(8)]
    say(stage, stage.sender, *range(1000))
    for other in others:
        say(stage, other, '"mine"')
    stage.clock.advance(5)
    assert stage.sender.closed_with is CloseCode.TOO_FAST
    assert {other.closed_with for other in others} == {None}
    assert heard(stage.reader).count("mine") == 8


async def test_a_room_is_charged_for_what_it_stores():
    stage = slow_room(0)
    stage.room.save()
    await settle()
    stage.writer.waiting.pop().set_result(0.2)
    await settle()
    say(stage, stage.sender, 1)
    stage.clock.advance(0.25)
    assert heard(stage.reader) == []
    stage.clock.advance(0.1)
    assert heard(stage.reader) == [1]


def test_a_room_whose_timers_take_more_than_its_share_still_hears_its_players():
    stage = slow_room(0.001)

    def tick():
        stage.clock.worked += 0.09

    stage.room.every(0.1, tick)
    stage.clock.advance(10)
    say(stage, stage.sender, 1, 2, 3)
    stage.clock.advance(0.02)
    assert heard(stage.reader) == [1, 2, 3]


def test_many_busy_rooms_share_the_worker_and_a_quiet_one_goes_first():
    quiet = slow_room(0.0001)
    busy = [slow_room(0.001, beside=quiet) for _ in range(50)]
    for number in range(20):
        for stage in busy:
            say(stage, stage.sender, *range(number * 3, number * 3 + 3))
        say(quiet, quiet.sender, number)
        quiet.clock.advance(0.01)
        if number > 1:
            assert heard(quiet.reader)[-1] == number
        quiet.clock.advance(0.04)
    assert quiet.clock.worked == pytest.approx(0.77, abs=0.02)
    assert quiet.scheduler.is_saturated
    assert load_monitor.rooms_waited
    assert min(len(heard(stage.reader)) for stage in busy) >= 8

    quiet.clock.advance(10)
    assert not quiet.scheduler.is_saturated
    assert {stage.sender.closed_with for stage in busy} <= {None, CloseCode.SITE_FULL}
    assert quiet.sender.closed_with is None


def test_waiting_input_is_bounded_in_bytes(stage, monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_WAITING_BYTES", 100_000)
    loud, quiet = stage.clients[:2]
    say(stage, loud, *[f'"{"x" * 20_000}"'] * 10)
    say(stage, quiet, 1, 2, 3)
    stage.clock.advance(0.01)
    assert (loud.closed_with, quiet.closed_with) == (CloseCode.TOO_FAST, None)


def test_commits_that_no_input_causes_hold_up_no_other_room_and_their_own_only_briefly():
    quiet = slow_room(0)
    joined = slow_room(0, beside=quiet)
    for _ in range(1000):
        joined.runner.context.store._charge(0.01)
        quiet.clock.advance(0.005)
    before = len(heard(quiet.reader))
    say(quiet, quiet.sender, 1)
    quiet.clock.advance(2 * scheduler.PAUSE_SECONDS)
    assert heard(quiet.reader)[before:] == [1]
    say(joined, joined.sender, 2)
    joined.clock.advance(1)
    assert heard(joined.reader)[-1:] == [2]
