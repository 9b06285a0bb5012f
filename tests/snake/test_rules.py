from itertools import pairwise
from random import Random

import pytest

from snake.rules.board import Board
from snake.rules.directions import OFFSETS
from snake.rules.life import Death, ReversalError
from snake.rules.pieces import Apple, Corpse, Event, Mouse, Snake, Wall, Watermelon, dots_of
from tests.snake.scene import Scene


def outline(events):
    return [(event.type, type(event.payload)) for event in events]


@pytest.fixture
def scene():
    return Scene()


class TestSpawning:
    @pytest.mark.parametrize("seed", range(12))
    def test_a_snake_starts_as_a_line_of_three_with_room_all_round(self, seed):
        board = Board(20, 20, True, Random(seed))
        taken = {dot for piece in board.pieces() for dot in dots_of(piece)}
        snake_id = board.spawn()
        [created], _ = board.drain()
        assert (created.type, created.payload.id) == ("create", snake_id)
        around = (-1, 0, 1)
        box = {(x + dx, y + dy) for x, y in created.payload.dots for dx in around for dy in around}
        assert len(box) == 15
        assert not box & taken
        assert all(0 <= x < 20 and 0 <= y < 20 for x, y in box)

    def test_new_snakes_set_off_head_first_in_any_direction(self):
        headings = set()
        for seed in range(30):
            scene = Scene(seed=seed)
            snake_id = scene.spawn()
            (x, y), (neck_x, neck_y), _ = scene.dots(snake_id)
            headings.add((x - neck_x, y - neck_y))
            assert scene.path(snake_id, 1) == [(2 * x - neck_x, 2 * y - neck_y)]
        assert headings == set(OFFSETS.values())

    def test_a_crowded_board_refuses_a_snake(self, scene):
        scene.wall_in(spare=[(x, y) for x in range(4) for y in range(4)])
        assert scene.spawn() is None
        assert scene.drain() == ([], [])


class TestSteering:
    def test_a_snake_moves_one_cell_a_step(self, scene):
        snake = scene.put_snake()
        assert scene.run() == ([Event("update", Snake(snake, ((6, 5), (5, 5), (4, 5))))], [])

    @pytest.mark.parametrize(
        ("head", "heading", "beyond"),
        [
            ((19, 5), "east", (0, 5)),
            ((0, 5), "west", (19, 5)),
            ((5, 0), "north", (5, 29)),
            ((5, 29), "south", (5, 0)),
        ],
    )
    def test_every_edge_wraps(self, head, heading, beyond):
        scene = Scene(20, 30)
        assert scene.path(scene.put_snake(head, heading), 1) == [beyond]

    @pytest.mark.parametrize(
        ("last", "path"), [("south", [(5, 6), (5, 7)]), ("east", [(6, 5), (7, 5)])]
    )
    def test_the_last_command_before_a_step_wins(self, scene, last, path):
        snake = scene.put_snake()
        scene.steer(snake, "north")
        scene.steer(snake, last)
        assert scene.path(snake, 2) == path

    def test_a_reversal_is_judged_against_the_last_real_step(self, scene):
        snake = scene.put_snake()
        scene.steer(snake, "north")
        with pytest.raises(ReversalError):
            scene.steer(snake, "west")
        assert scene.path(snake, 1) == [(5, 4)]
        scene.steer(snake, "west")
        assert scene.path(snake, 1) == [(4, 4)]

    def test_a_queued_double_turn_is_made_over_two_steps(self, scene):
        snake = scene.put_snake()
        scene.queue_turn(snake, "north")
        scene.queue_turn(snake, "west")
        assert scene.path(snake, 3) == [(5, 4), (4, 4), (3, 4)]

    def test_queued_repeats_and_reversals_cost_no_step(self, scene):
        snake = scene.put_snake()
        for direction in ("east", "west", "north", "north", "south", "east"):
            scene.queue_turn(snake, direction)
        assert scene.path(snake, 2) == [(5, 4), (6, 4)]

    def test_a_fourth_queued_turn_is_ignored(self, scene):
        snake = scene.put_snake()
        for direction in ("north", "east", "north", "east"):
            scene.queue_turn(snake, direction)
        assert scene.path(snake, 4) == [(5, 4), (6, 4), (6, 3), (6, 2)]

    def test_commands_for_a_dead_snake_do_nothing(self, scene):
        snake = scene.put_snake(force=9)
        scene.remove(snake)
        scene.drain()
        scene.steer(snake, "west")
        scene.queue_turn(snake, "north")
        scene.remove(snake)
        assert scene.run() == ([], [])
        assert scene.score(snake) == 0


class TestEating:
    @pytest.mark.parametrize(
        ("food", "gain"),
        [
            ((Apple, (6, 5)), 1),
            ((Corpse, ((6, 5), (6, 6))), 2),
            ((Watermelon, ((6, 5), (6, 6))), 5),
            ((Mouse, (6, 5), "north"), 15),
        ],
    )
    def test_each_food_has_its_gain(self, scene, food, gain):
        snake = scene.put_snake()
        scene.put(*food)
        scene.run()
        assert scene.score(snake) == gain

    def test_the_body_grows_a_cell_a_step_from_the_eating_step(self, scene):
        snake = scene.put_snake()
        scene.put(Corpse, ((6, 5),))
        lengths = [len(scene.run()[0][-1].payload.dots) for _ in range(3)]
        assert lengths == [4, 5, 5]
        assert scene.dots(snake)[-1] == (4, 5)

    def test_an_apple_goes_before_the_head_arrives_and_is_replaced_at_once(self, scene):
        scene.put_snake((0, 10))
        scene.put_snake((5, 5))
        events = outline(scene.run()[0])
        bite = events.index(("delete", Apple))
        assert events[bite + 1 : bite + 3] == [("update", Snake), ("create", Apple)]

    @pytest.mark.parametrize("kind", [Corpse, Watermelon])
    def test_big_food_is_eaten_cell_by_cell_and_deleted_with_its_last_dot(self, scene, kind):
        scene.put_snake()
        food = scene.put(kind, ((6, 5), (7, 5)))
        events, _ = scene.run(2)
        rest = kind(food.id, ((7, 5),))
        assert events[::2] == [Event("update", rest), Event("delete", rest)]
        assert outline(events[1::2]) == [("update", Snake)] * 2


class TestDying:
    def test_a_crash_deletes_the_unmoved_snake_and_then_lays_its_corpse(self, scene):
        snake = scene.put_snake(force=9_999)
        wall = scene.put(Wall, ((6, 5),))
        dots = scene.dots(snake)
        events, deaths = scene.run()
        assert events == [
            Event("delete", Snake(snake, dots)),
            Event("create", Corpse(wall.id + 1, dots)),
        ]
        assert deaths == [Death(snake, 9_996, "wall", None, (6, 5))]

    def test_a_force_of_ten_thousand_breaks_walls_for_no_gain(self, scene):
        snake = scene.put_snake(force=10_000)
        scene.put(Wall, ((6, 5), (7, 5)))
        events, _ = scene.run(2)
        assert outline(events[::2]) == [("update", Wall), ("delete", Wall)]
        assert scene.score(snake) == 9_997

    def test_entering_the_cell_that_your_tail_is_about_to_leave_is_fatal(self, scene):
        snake = scene.put_snake(force=4)
        for direction in ("north", "west", "south"):
            scene.queue_turn(snake, direction)
        assert scene.run(3)[1] == [Death(snake, 1, "self", None, (4, 5))]

    @pytest.mark.parametrize(("force", "other_force"), [(3, 3), (8, 3), (15, 4), (99, 10)])
    def test_less_than_the_others_force_squared_kills_the_mover(self, scene, force, other_force):
        mover = scene.put_snake(force=force)
        other = scene.put_snake((6, 4), "north", other_force)
        assert scene.run()[1] == [Death(mover, force - 3, "snake", other, (6, 5))]
        assert scene.dots(other)[:3] == ((6, 3), (6, 4), (6, 5))

    @pytest.mark.parametrize(("force", "other_force"), [(9, 3), (16, 4), (100, 10)])
    def test_the_others_force_squared_kills_it_and_gains_three(self, scene, force, other_force):
        mover = scene.put_snake(force=force)
        victim = scene.put_snake((6, 4), "north", other_force)
        assert scene.run()[1] == [Death(victim, other_force - 3, "eaten", mover, (6, 5))]
        assert scene.score(mover) == force - 3 + 3

    def test_a_kill_frees_the_bitten_cell_first_and_lays_the_corpse_last(self, scene):
        mover = scene.put_snake(force=9)
        victim = scene.put_snake((6, 4), "north")
        bitten, moved, deleted, laid = scene.run()[0][-4:]
        assert (bitten.type, bitten.payload.id, len(bitten.payload.dots)) == ("update", victim, 2)
        assert (moved.type, moved.payload.id, moved.payload.dots[0]) == ("update", mover, (6, 5))
        assert deleted == Event("delete", bitten.payload)
        assert laid == Event("create", Corpse(victim + 1, bitten.payload.dots))

    def test_head_to_head_favours_nobody_and_the_survivor_eats(self):
        elder_deaths = 0
        for seed in range(200):
            scene = Scene(seed=seed)
            elder, younger = scene.put_snake(), scene.put_snake((6, 5), "west")
            _, [death] = scene.run()
            assert scene.score(elder if death.snake_id == younger else younger) == 2
            elder_deaths += death.snake_id == elder
        assert 75 < elder_deaths < 125

    def test_a_player_who_leaves_leaves_a_corpse(self, scene):
        snake = scene.put_snake(force=7)
        scene.remove(snake)
        events, deaths = scene.drain()
        assert outline(events) == [("delete", Snake), ("create", Corpse)]
        assert deaths == [Death(snake, 4, "removed", None)]


class TestFoodSupply:
    @pytest.mark.parametrize(("side", "apples"), [(8, 1), (20, 8), (100, 200)])
    def test_a_new_board_has_an_apple_for_every_fifty_cells_and_no_other_food(self, side, apples):
        pieces = Board(side, side, False, Random(1)).pieces()
        assert [type(piece) for piece in pieces] == [Apple] * apples

    def test_an_apple_that_found_no_room_comes_back_when_there_is_some(self, scene):
        scene.put_snake((0, 10), "east")
        scene.wall_in()
        scene.run(29)
        assert scene.all(Apple) == []
        scene.run(10)
        assert len(scene.all(Apple)) == 8

    @pytest.mark.parametrize("spare", [(0, 0), (19, 19)])
    def test_an_apple_finds_the_only_free_cell(self, scene, spare):
        scene.put_snake((0, 10))
        scene.wall_in(spare=[spare])
        assert scene.run()[0][-1].payload.dot == spare

    @pytest.mark.parametrize(("seconds", "steps"), [(0.5, 30), (0.1, 150), (0.08, 188)])
    def test_a_corpse_lasts_fifteen_seconds_at_any_speed_bitten_or_not(self, seconds, steps):
        scene = Scene(19, 11)
        scene.remove(scene.put_snake((5, 4), "north"))
        [corpse] = scene.all(Corpse)
        scene.run(steps - 1, seconds)
        scene._field.bite(corpse, (5, 5))
        assert scene.all(Corpse)
        events, _ = scene.run(1, seconds)
        assert Event("delete", Corpse(corpse.id, ((5, 4), (5, 6)))) in events

    def test_two_watermelons_grow_every_fifteen_seconds_up_to_the_quota(self):
        scene = Scene(40, 25)
        scene.run(149, 0.1)
        counts = [len(scene.all(Watermelon))]
        for steps in (1, 150, 150, 150):
            scene.run(steps, 0.1)
            counts.append(len(scene.all(Watermelon)))
        assert counts == [0, 2, 4, 5, 5]
        for melon in scene.all(Watermelon):
            x, y = min(melon.dots)
            assert set(melon.dots) == {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}

    def test_a_partly_eaten_watermelon_counts_towards_the_quota(self, scene):
        scene.put(Watermelon, ((0, 0),))
        scene.run(60)
        assert len(scene.all(Watermelon)) == 2

    def test_one_mouse_is_born_a_minute_up_to_the_quota(self):
        scene = Scene(40, 20)
        counts = []
        for steps in (119, 1, 120, 120):
            scene.run(steps)
            counts.append(len(scene.all(Mouse)))
        assert counts == [0, 1, 2, 2]

    @pytest.mark.parametrize("seed", range(4))
    def test_a_mouse_steps_at_its_own_fixed_period_of_one_to_three_seconds(self, seed):
        scene = Scene(seed=seed)
        scene.run(120)
        # Alone on the board, it is never blocked.
        for piece in scene.all(Apple) + scene.all(Watermelon):
            scene._field.delete(piece.id)
        scene._food._apple_quota = scene._food._watermelon_quota = 0
        scene.drain()
        moves = [tenth for tenth in range(300) if scene.run(1, 0.1)[0]]
        gaps = {later - earlier for earlier, later in pairwise(moves)}
        assert 10 <= min(gaps) <= max(gaps) <= min(30, min(gaps) + 1)

    def test_a_mouse_with_nowhere_to_go_sends_nothing(self, scene):
        scene.run(120)
        scene.wall_in()
        assert scene.all(Mouse)
        assert scene.run(40) == ([], [])

    def test_an_eaten_mouse_is_gone_until_the_next_minute(self, scene):
        scene.run(120)
        scene._field.delete(scene.all(Mouse)[0].id)
        scene.drain()
        assert scene.run(119) == ([], [])
        assert outline(scene.run()[0]) == [("create", Mouse)]
