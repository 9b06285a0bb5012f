"""The one game of a group."""

from rooms.transport.close_codes import DisconnectReason
from sketch.options import Options
from sketch.rules.state import Phase
from tests.support.groups import group_stage


def join(stage, seat):
    return stage.join(seat=seat, is_page=True, player_id=ord(seat))


async def test_it_starts_by_itself_and_reports_one_result_with_an_early_leaver():
    stage = group_stage("sketch", 3, Options(rounds=1, words=("one",) * 3, only_own_words=True))
    first, second, game = join(stage, "a"), join(stage, "b"), stage.room.game
    stage.deliver(first, {"type": "start", "turn": 0})
    stage.clock.advance(5)
    assert game.state.phase is Phase.WAITING
    join(stage, "c")
    stage.clock.advance(0.1)
    stage.deliver(first, {"type": "choose", "turn": 1, "index": 0})
    stage.deliver(second, b'!{"n": 1, "id": "b-1", "text": "one", "chat": true}')
    await stage.commit_all()
    stage.runner.detach(second.connection, DisconnectReason.LEFT)
    for _ in range(120):
        stage.clock.advance(1)
        await stage.commit_all()
    stage.deliver(first, {"type": "start", "turn": 2})
    await stage.commit_all()
    assert (game.state.phase, stage.results) == (Phase.OVER, [{"a": 250, "b": 500, "c": 0}])


async def test_it_waits_for_a_second_player_however_late():
    stage = group_stage("sketch", 2, Options())
    join(stage, "a")
    stage.clock.advance(100)
    assert stage.room.game.state.phase is Phase.WAITING
    join(stage, "b")
    assert stage.room.game.state.phase is Phase.CHOOSING
