import asyncio

import pytest
from django.db import OperationalError
from msgspec.json import decode, encode

from bench.harness import stage as stages
from bench.harness.stage import Stage, settle
from rooms.exceptions import RefusalError
from rooms.runtime.room_call import RoomCall
from rooms.transport.close_codes import CloseCode, DisconnectReason


@pytest.fixture
async def stage():
    stage = Stage("relay")
    yield stage
    stage.runner.abandon()
    await settle()
    while stage.writer.waiting:
        await stage.commit()


async def change(stage, patch=b'{"a":1}'):
    reply = asyncio.create_task(
        stage.runner.call(RoomCall("room", "change_data", encode([patch, True])))
    )
    await settle()
    return reply


def codes(client):
    return [message["code"] for message in client.take()]


async def test_replies_and_snapshots_wait_for_the_commit_but_broadcasts_do_not(stage):
    sender, reader = stage.join(), stage.join()
    reader.take()
    reply = await change(stage)
    joiner = stage.join()
    stage.deliver(sender, b"1")

    assert codes(reader) == ["player_join", "broadcast"]
    assert (reply.done(), joiner.heard) == (False, [])
    await stage.commit()
    assert decode(reply.result())["data"] == {"a": 1}
    assert codes(joiner) == ["connected", "broadcast"]


async def test_changes_during_a_commit_share_the_next_one(stage):
    first = await change(stage)
    later = [await change(stage, b'{"b":[%d]}' % number) for number in range(5)]
    await stage.commit()
    assert [reply.done() for reply in (first, *later)] == [True] + [False] * 5
    await stage.commit()
    assert all(reply.done() for reply in later)
    assert stage.writer.waiting == []


async def test_a_failed_commit_announces_nothing_and_sends_everybody_round_again(stage):
    member = stage.join()
    reply = await change(stage)
    joiner = stage.join()
    await stage.commit(OperationalError("disk full"))

    with pytest.raises(RefusalError, match="unavailable"):
        reply.result()
    assert joiner.heard == []
    assert (member.closed_with, joiner.closed_with) == (CloseCode.COME_BACK, CloseCode.COME_BACK)


async def test_a_graceful_stop_delivers_what_was_held_before_it_closes(stage):
    reply = await change(stage)
    joiner = stage.join()
    stage.runner.stop(CloseCode.COME_BACK, {})
    assert joiner.closed_with is None
    await stage.commit()
    assert (codes(joiner), joiner.closed_with) == (["connected"], CloseCode.COME_BACK)
    assert decode(reply.result())["uid"]


async def test_an_exception_is_logged_and_ends_the_rooms_timers(stage, caplog):
    member = stage.join()
    stage.room.after(1, lambda: 1 / 0)
    stage.room.every(5, lambda: None)
    stage.clock.advance(1)
    assert "ZeroDivisionError" in caplog.text
    assert member.closed_with == CloseCode.COME_BACK
    assert stage.clock.alarms == []


async def test_a_room_sleeps_only_after_its_last_seat_has_stopped_waiting(stage):
    page = stage.join(seat="a", is_page=True)
    stage.runner.detach(page.connection, DisconnectReason.DROPPED)
    stage.clock.advance(29)
    assert list(stage.room.members) == ["a"]
    stage.clock.advance(2)
    assert (stage.room.members, stage.runner.stopping) == ({}, None)
    stage.clock.advance(3)
    assert stage.runner.stopping
    assert stage.clock.alarms == []


async def test_a_repeating_timer_keeps_its_beat_and_does_not_burst_after_a_stall(stage):
    stage.join()
    ticks = []
    stage.room.every(1, lambda: ticks.append(stage.clock.now))
    stage.clock.now = 1.25
    stage.clock.advance(1)
    stage.clock.now = 10
    stage.clock.advance(1.5)
    assert ticks == [1.25, 2, 10, 10.5, 11.5]


async def test_saving_behind_holds_no_output(stage):
    stage.room.save_in_background()
    assert codes(stage.join()) == ["connected"]
    assert (len(stage.writer.behind), stage.writer.waiting) == (1, [])


async def test_a_client_that_is_seen_off_first_gets_what_was_held_for_it(stage):
    await change(stage)
    client = stage.join(seat="a")
    stage.room.disconnect(client.connection, CloseCode.GOODBYE)
    assert (stage.room.members, client.closed_with) == ({}, None)
    await stage.commit()
    assert (codes(client), client.closed_with) == (["connected"], CloseCode.GOODBYE)


async def test_a_reserved_seat_is_kept_from_others_until_its_socket_comes_or_time_is_up():
    stage = Stage("relay", limit=2)
    for seat in "ab":
        stage.runner.seating.claim(stages.client(seat), [seat])
    with pytest.raises(RefusalError, match="room_full"):
        stage.runner.seating.claim(stages.client("c"), [])
    stage.clock.advance(10)
    assert stage.join().closed_with == CloseCode.ROOM_FULL
    assert stage.join(seat="a").connection.member.id == "a"
    stage.clock.advance(6)
    assert stage.join().closed_with is None
