from collections import Counter
from random import Random

import pytest

from nightwatch import assets
from nightwatch.rules import scoring
from nightwatch.rules.actors import HALF_WIDTH
from nightwatch.rules.computer import simulate
from nightwatch.rules.heist import KNOCKOUT_TICKS, SMOKE_TICKS, Heist
from nightwatch.rules.orders import Order, apply_order
from nightwatch.rules.tilemap import STEPS, STOPS_GUARD, STOPS_THIEF, UNIT, centre
from nightwatch.rules.views import guard_view, thief_view
from tests.support.nightwatch import level_of

LEVELS = list(assets.BUILT_IN_FILES)


def heist_on(plan, **settings):
    level = level_of(plan, **settings)
    return Heist(level, level.guards)


def run(heist, ticks, direction=None, speed=None, role="Thief"):
    """Returns what the defender was shown."""
    heist.steer(role, direction, speed)
    shown = []
    while len(shown) < ticks and not heist.outcome:
        heist.step()
        shown.append(guard_view(heist))
    return shown


def test_the_thief_wins_with_every_item_at_an_exit_and_not_before():
    heist = heist_on("TX.$.#...>")
    run(heist, 25, "E", "Walk")
    assert (list(heist.taken), heist.outcome) == ([0], None)
    run(heist, 25, "W")
    assert heist.outcome == ("Thief", "Escaped")
    assert scoring.points(heist, "Thief")["Thief"] > 1950


def test_the_clock_ends_a_stalemate_for_the_guards():
    heist = heist_on("TX.$.#...>", Seconds=10)
    run(heist, 1000)
    assert (heist.outcome, heist.tick) == (("Guard", "Time"), 200)
    assert scoring.points(heist, "Guard") == {"Guard": 1400, "Thief": 0}


@pytest.mark.parametrize(
    ("plan", "caught"),
    [
        ("X$T...<", True),
        ("X$T.+.<", True),
        ("X$T.#.<", False),
        ("X$T.=.<", False),
        ("X$T...>", False),
        ("X$T...^", False),
        ("X$T.....<", False),
    ],
)
def test_a_beam_catches_within_its_cone_unless_a_wall_is_in_the_way(plan, caught):
    heist = heist_on(plan)
    shown = run(heist, 60)
    assert (heist.outcome == ("Guard", "Caught")) is caught
    assert any(view.thief for view in shown) is caught


def test_a_glimpse_is_forgiven_and_a_near_beam_is_quicker_than_a_far_one():
    far, near = heist_on("X$.T....<"), heist_on("X$.T..<")
    run(far, 5), run(near, 5)
    assert 0 < far.exposure < near.exposure
    run(far, 30, "W", "Walk")
    assert far.exposure == 0


@pytest.mark.parametrize(("gap", "seen"), [("..", False), ("", True)])
def test_cover_hides_from_all_but_the_nearest_eyes(gap, seen):
    heist = heist_on(f"X$T...,{gap}<")
    heist.thief.x, heist.thief.y = centre((6, 0))
    assert bool(run(heist, 1)[0].thief) is seen


@pytest.mark.parametrize(
    ("floor", "speed", "heard"), [(".", "Walk", False), (".", "Run", True), (":", "Walk", True)]
)
def test_running_and_loud_floors_are_heard_through_walls(floor, speed, heard):
    heist = heist_on(f"X$T{floor * 3}#.>")
    assert any(view.noises for view in run(heist, 18, "E", speed)) is heard


def test_running_is_faster_but_less_so_with_a_full_sack():
    paces = []
    for plan, speed in (("T.....$", "Walk"), ("T$.....", "Run"), ("T.....$", "Run")):
        heist = heist_on(f"X.{plan}#>")
        run(heist, 5, "E", speed)
        before = heist.thief.x
        run(heist, 1)
        paces.append(heist.thief.x - before)
    assert paces == [6, 9, 11]


def test_a_guard_who_is_not_steered_sweeps_and_turns_to_a_noise():
    heist = heist_on("X$T....#.>..........>")
    heist.select(1)
    gazes = {view.guards[0].gaze for view in run(heist, 120)}
    assert {50, 310} <= {round(gaze, -1) for gaze in gazes}
    guard = run(heist, 40, "E", "Run")[-1].guards[0]
    assert (guard.gaze, guard.mood) == (180, "Curious")


def test_only_the_steered_guard_moves():
    heist = heist_on("X$T#..>....>......")
    apply_order(heist, "Guard", Order("E", "Walk"))
    run(heist, 5)
    apply_order(heist, "Guard", Order("E", "Run", guard=1))
    run(heist, 5)
    assert [guard.x for guard in heist.guards] == [6 * UNIT + 20 + 30, 11 * UNIT + 20 + 50]


def test_a_guard_is_knocked_out_only_from_close_behind_and_wakes_later():
    heist = heist_on("X$T..>")
    assert not heist.knock_out(0)
    run(heist, 12, "E", "Walk")
    assert thief_view(heist).victim == 0
    assert heist.knock_out(0)
    assert not heist.knock_out(0)
    assert run(heist, KNOCKOUT_TICKS - 1, speed="Idle")[-1].guards[0].mood == "Down"
    assert run(heist, 1)[0].guards[0].mood == "Calm"

    facing = heist_on("X$T..<")
    run(facing, 12, "E", "Walk")
    assert not facing.knock_out(0)


def test_a_colleague_wakes_a_fallen_guard():
    heist = heist_on("X$T..>.....<")
    run(heist, 12, "E", "Walk")
    heist.knock_out(0)
    heist.thief.x = UNIT // 2
    heist.steer("Thief", None, "Idle")
    heist.select(1)
    run(heist, 36, "W", "Walk", role="Guard")
    moods = [view.guards[0].mood for view in run(heist, 30, speed="Idle", role="Guard")]
    assert (moods[0], moods[-1]) == ("Down", "Calm")


def test_smoke_hides_the_thief_until_it_clears_and_runs_out():
    heist = heist_on("X$T...<", SmokeBombs=1)
    assert heist.throw_smoke()
    assert not heist.throw_smoke()
    assert not any(view.thief for view in run(heist, SMOKE_TICKS - 1))
    assert run(heist, 1)[0].thief


def test_only_the_thief_fits_a_vent():
    heist = heist_on("T=X$..=.<")
    heist.steer("Guard", "W", "Run")
    run(heist, 14, "E", "Walk")
    assert (heist.thief.tile, heist.guards[0].tile) == ((2, 0), (7, 0))


def test_a_camera_shows_the_thief_but_catches_nobody():
    heist = heist_on("X$T..C#.>")
    assert any(view.thief for view in run(heist, 200))
    assert heist.exposure == 0


def test_a_theft_is_unknown_until_its_alarm_or_a_beam_finds_the_empty_place():
    unseen = heist_on("X.T$#..>", AlarmSeconds=2)
    run(unseen, 4, "E", "Walk")
    assert [view.taken for view in run(unseen, 40, speed="Idle")][37:] == [[], [0], [0]]
    watched = heist_on("X.T$....<")
    assert run(watched, 4, "E", "Walk")[-1].taken == [0]


def test_the_thief_knows_of_guards_in_sight_or_earshot_only():
    heist = heist_on("<.......#<.X$T.#.......> .............................")
    assert [guard.number for guard in thief_view(heist).guards] == [1]


def test_an_actor_slides_round_a_corner_into_a_doorway():
    heist = heist_on("T....> ##.### X.$...")
    heist.thief.x = 2 * UNIT - 5
    run(heist, 20, "S", "Walk")
    assert heist.thief.tile == (2, 2)


@pytest.mark.parametrize("key", LEVELS)
def test_nobody_ever_touches_a_wall_and_an_unnoticed_thief_leaves_no_trace(key):
    level, rng = assets.built_in_levels()[key], Random(key)
    heist = Heist(level, level.guards)
    for _ in range(2000):
        if rng.random() < 0.2:
            order = Order(
                rng.choice(list(STEPS)), rng.choice(["Walk", "Run"]), guard=rng.randrange(3)
            )
            apply_order(heist, rng.choice(["Thief", "Guard"]), order)
        heist.step()
        for actor in (heist.thief, *heist.guards):
            barrier = STOPS_THIEF if actor is heist.thief else STOPS_GUARD
            for dx, dy in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
                corner = (actor.x + dx * HALF_WIDTH) // UNIT, (actor.y + dy * HALF_WIDTH) // UNIT
                assert not level.tilemap.at(*corner) & barrier
        view = guard_view(heist)
        if view.thief:
            x, y = view.thief.x, view.thief.y
            detectors = (*heist.guards, *heist.cameras)
            assert any(
                w.lights(level.tilemap, x, y, w.reach) or w.distance_to(x, y) < UNIT
                for w in detectors
            )
        for noise in view.noises:
            assert any(g.distance_to(noise.x, noise.y) <= noise.radius + 10 for g in heist.guards)


@pytest.mark.parametrize("key", LEVELS)
@pytest.mark.slow
def test_between_computer_players_each_side_wins_a_fair_share(key):
    matches = 40
    level = assets.built_in_levels()[key]
    wins = Counter(simulate(level, seed).outcome.winner for seed in range(matches))
    assert 0.25 <= wins["Thief"] / matches <= 0.75
