"""The one round of a group."""

from rooms.transport.close_codes import DisconnectReason
from snake.options import Options
from tests.snake.stages import told
from tests.support.groups import group_stage

OPTIONS = Options(60, 60, walls=False, step_ms=1000, countdown=3, round_seconds=20, seed=1)


def join(stage, seat):
    return stage.join(seat=seat, is_page=True, player_id=ord(seat))


def give(stage, seat, points):
    stage.room.snakes.by_member[seat].best = points


async def test_nobody_gets_a_head_start_and_nothing_follows_the_round():
    stage = group_stage("snake", 2, OPTIONS)
    first = join(stage, "a")
    stage.clock.advance(15)
    assert not stage.room.board.lives
    join(stage, "b")
    stage.clock.advance(3.1)
    give(stage, "a", 100), give(stage, "b", 200)
    stage.clock.advance(60)
    late = join(stage, "c")
    stage.clock.advance(60)
    await stage.commit_all()
    [result] = stage.results
    assert sorted(result, key=result.get) == ["a", "b"]
    assert not stage.room.board.lives
    for page in (first, late):
        assert [place["member"] for place in told(page, "round")[-1]["podium"]] == ["b", "a"]


async def test_scores_and_time_survive_a_restart_and_a_leaver_keeps_theirs():
    stage = group_stage("snake", 2, OPTIONS)
    join(stage, "a"), (leaver := join(stage, "b"))
    stage.clock.advance(15)
    give(stage, "a", 100), give(stage, "b", 200)
    stage.runner.detach(leaver.connection, DisconnectReason.LEFT)
    stage = group_stage("snake", 2, OPTIONS, stage.saved())
    join(stage, "a")
    stage.clock.advance(3 + 7.9)
    assert stage.room.board.lives
    assert stage.results == []
    stage.clock.advance(0.2)
    assert stage.results == [{"a": 100, "b": 200}]
    stage = group_stage("snake", 2, OPTIONS, stage.saved())
    join(stage, "a")
    stage.clock.advance(60)
    assert stage.results == []


async def test_it_starts_without_the_missing_and_ends_when_all_have_left():
    stage = group_stage("snake", 2, OPTIONS)
    page = join(stage, "a")
    stage.clock.advance(23.1)
    give(stage, "a", 70)
    stage.runner.detach(page.connection, DisconnectReason.LEFT)
    stage.clock.advance(60)
    assert stage.results == [{"a": 70}]
