"""What rooms made on the site add: computers, rounds, and care for a page's snake."""

import pytest

from rooms.models import Role
from rooms.transport.close_codes import DisconnectReason
from snake.protocol import Heartbeat, Turn, read_command, read_page_message
from snake.rules.directions import OPPOSITES
from snake.rules.pieces import Corpse, Snake, Wall
from tests.snake.stages import TURNS, heading, playing, site_stage, snake_stage, told

PAGE = {"seat": "a", "is_page": True, "player_id": 1, "name": "Ada"}


def count(stage, kind):
    return sum(isinstance(piece, kind) for piece in stage.room.pieces())


def computers(stage):
    return sum(bool(each.computer) for each in stage.room.snakes.standings())


def scores(stage):
    jobs = (job for job in stage.writer.behind if job.func.__name__ == "write_score")
    return [job.args[1:3] for job in jobs]


def wall_ahead(stage, snake_id, distance):
    board = stage.room.board
    dot = board.lives[snake_id].snake.dots[0]
    for _ in range(distance):
        dot = board.grid.neighbour(dot, heading(stage, snake_id))
    assert board.grid.piece_id_at(dot) is None
    board._field.create(Wall(board._field.new_id(), (dot,)))


class TestComputers:
    async def test_they_take_no_seat_and_give_way_to_people_leaving_no_food(self):
        stage = site_stage(fill_to=3)
        people = []
        for expected in (2, 1, 0, 0):
            people.append(stage.join())
            assert computers(stage) == count(stage, Snake) == expected
        assert (stage.room.activity()[0], count(stage, Corpse)) == (4, 0)
        for person in people[1:]:
            stage.runner.detach(person.connection, DisconnectReason.LEFT)
        assert computers(stage) == 2

    @pytest.mark.parametrize("fields", [PAGE, {"is_page": True, "role": Role.WATCHER}])
    async def test_they_play_unscored_and_stop_when_nobody_is_there(self, fields):
        stage = site_stage(fill_to=4)
        page = stage.join(**fields | {"player_id": None})
        stage.clock.advance(60)
        assert any(each["score"] for each in told(page, "ranking")[-1] if "computer" in each)
        stage.runner.detach(page.connection, DisconnectReason.LEFT)
        assert (stage.room.ticker, count(stage, Snake), scores(stage)) == (None, 0, [])


class TestRounds:
    async def test_a_round_ends_every_life_with_a_podium_and_the_next_starts_even(self):
        stage = site_stage(60, round_seconds=5, fill_to=2)
        page = playing(stage, **PAGE)
        assert told(page, "round")[-1] == {"number": 1, "seconds": 5, "podium": None}
        stage.room.board.lives[page.snake].gain(100)
        stage.clock.advance(5)
        first, second = told(page, "round")[-1]["podium"]
        assert (first["rank"], first["name"], first["computer"]) == (1, "Ada", False)
        assert (second["rank"], second["computer"]) == (2, True)
        assert scores(stage) == [(1, first["points"])]
        assert (count(stage, Snake), count(stage, Corpse), told(page, "death")) == (0, 0, [])

        stage.clock.advance(4)
        latecomer = stage.join(seat="b", is_page=True)
        assert told(latecomer, "round")[-1]["podium"][0] == first
        assert (told(page, "countdown")[-1], told(latecomer, "countdown")) == (10, [6])
        stage.clock.advance(5.96)
        assert (told(page, "round")[-1]["number"], count(stage, Snake)) == (2, 2)
        assert max(each.best for each in stage.room.snakes.standings()) < 100

    async def test_a_watchers_clock_stops_when_the_last_player_leaves(self):
        stage = site_stage(round_seconds=60)
        page, watcher = playing(stage, **PAGE), stage.join(is_page=True, role=Role.WATCHER)
        stage.runner.detach(page.connection, DisconnectReason.LEFT)
        stage.clock.advance(100)
        assert [each["number"] for each in told(watcher, "round")] == [1, 0]

    async def test_equal_points_share_a_place(self):
        stage = site_stage(60, round_seconds=1)
        pages = [stage.join(seat=seat, is_page=True) for seat in "abc"]
        stage.clock.advance(3.5)
        for state, best in zip(stage.room.snakes.by_member.values(), (50, 90, 90), strict=True):
            state.best = best
        stage.clock.advance(1)
        assert [place["rank"] for place in told(pages[0], "round")[-1]["podium"]] == [1, 1, 3]

    async def test_a_plain_client_gets_only_the_protocols_frames_and_no_countdown_while_alive(self):
        stage = site_stage(round_seconds=10, fill_to=4)
        bot, own = stage.join(), None
        stage.join(**PAGE)
        stage.clock.advance(90)
        for message in (each for each in bot.heard if each["type"] != "broadcast"):
            kind, payload = message["payload"]["type"], message["payload"]["payload"]
            if message["type"] == "player":
                assert kind in ("notice", "size", "objects", "countdown", "snake", "error")
                assert kind != "countdown" or (own is None and isinstance(payload, int))
                own = payload if kind == "snake" else own
            elif kind == "delete" and payload["id"] == own:
                own = None
        assert len(told(bot, "snake")) >= 5


class TestTurns:
    async def test_a_turn_waits_for_its_step_and_a_late_one_is_made_at_once(self):
        stage = site_stage()
        page = playing(stage, **PAGE)
        start, step = heading(stage, page.snake), told(page, "step")[-1]["number"]
        stage.deliver(page, Turn(TURNS[start], step + 3))
        stage.clock.advance(0.2)
        assert heading(stage, page.snake) == start
        stage.clock.advance(0.1)
        assert heading(stage, page.snake) == TURNS[start]
        stage.deliver(page, Turn(OPPOSITES[start], step))
        stage.clock.advance(0.1)
        assert heading(stage, page.snake) == OPPOSITES[start]

    @pytest.mark.parametrize("off_by", [-11, 11, 10**18])
    async def test_a_turn_far_from_its_step_is_dropped(self, off_by):
        stage = site_stage()
        page = playing(stage, **PAGE)
        turn = Turn(TURNS[heading(stage, page.snake)], stage.room.board.steps + off_by)
        stage.deliver(page, turn)
        assert not stage.room.board.lives[page.snake].is_turning

    async def test_a_beat_comes_back_with_the_moment_between_two_steps(self):
        stage = site_stage()
        page = playing(stage, **PAGE)
        stage.deliver(page, Heartbeat(123))
        assert told(page, "beat") == [[123, 30.5]]

    async def test_only_a_page_can_send_them(self):
        text = b'{"type":"turn","direction":"north","step":4}'
        assert (read_page_message(text), read_command(text)) == (Turn("north", 4), None)
        assert read_page_message(text.replace(b"north", b"up")) is None


class TestAbsence:
    @pytest.mark.parametrize("how", ["dropped", "silent"])
    async def test_a_snake_is_kept_from_a_wall_while_its_player_is_away(self, how):
        stage = site_stage()
        page = playing(stage, **PAGE)
        stage.deliver(page, Heartbeat(0))
        wall_ahead(stage, page.snake, 7)
        if how == "dropped":
            stage.runner.detach(page.connection, DisconnectReason.DROPPED)
        stage.clock.advance(2)
        assert told(stage.join(**PAGE), "snake") == [page.snake]

    async def test_a_player_who_is_there_gets_no_help_and_learns_what_killed_them(self):
        stage = site_stage()
        page = playing(stage, **PAGE)
        wall_ahead(stage, page.snake, 7)
        for _ in range(5):
            stage.deliver(page, Heartbeat(0))
            stage.clock.advance(0.2)
        [death] = told(page, "death")
        [wall] = [each for each in stage.room.pieces() if isinstance(each, Wall)]
        assert (death["cause"], tuple(death["at"])) == ("wall", wall.dots[0])

    async def test_the_help_runs_out(self):
        stage = site_stage(60)
        page = playing(stage, **PAGE)
        stage.runner.detach(page.connection, DisconnectReason.DROPPED)
        stage.clock.advance(12)
        wall_ahead(stage, page.snake, 2)
        stage.clock.advance(0.2)
        assert page.snake not in stage.room.board.lives

    async def test_a_game_made_through_the_api_gives_none(self):
        stage = snake_stage()
        page = playing(stage, **PAGE)
        stage.runner.detach(page.connection, DisconnectReason.DROPPED)
        wall_ahead(stage, page.snake, 2)
        stage.clock.advance(1)
        assert page.snake not in stage.room.board.lives


async def test_after_a_stall_pages_are_told_the_time_that_is_left():
    stage = site_stage(round_seconds=60)
    stage.join()
    stage.clock.advance(13)
    page, plain = stage.join(is_page=True, seat="a"), stage.join()
    stage.clock.advance(1)
    page.take(), plain.take()
    stage.room.on_stall()
    assert told(page, "round") == [{"number": 1, "seconds": 49, "podium": None}]
    assert (told(page, "countdown"), told(page, "stall"), plain.heard) == ([2], [None], [])
