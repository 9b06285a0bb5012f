from bench.harness.stage import Stage
from rooms.transport.close_codes import DisconnectReason


async def test_a_room_that_stands_still_just_before_a_deadline_does_not_spin():
    stage = Stage("sketch")
    pages = [stage.join(seat=seat, name=seat, is_page=True) for seat in "ab"]
    stage.deliver(pages[0], {"type": "start", "turn": 0})
    await stage.commit_all()
    stage.clock.advance(stage.room.game.state.seconds_left - 0.0001)
    for page in pages:
        stage.runner.detach(page.connection, DisconnectReason.DROPPED)

    stage.clock.advance(1)

    assert 0 < stage.room.game.state.seconds_left < 0.001
    assert min(alarm.due for alarm in stage.clock.alarms) - stage.room._updated_at > 0.01
