from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from rooms.lifecycle import built_in_game
from rooms.models import Best, Player, Score, Server
from rooms.runtime.config import RoomConfig
from rooms.runtime.queries import write_score
from rooms.scores.bests import period_starts, set_voided
from rooms.scores.boards import ENTRIES_SHOWN, Leaderboard
from snake.options import Options
from tests.support.accounts import Browser, score

pytestmark = pytest.mark.django_db

SCORES = "/admin/rooms/score/"


def lines(period="all"):
    top = Leaderboard(built_in_game("snake").pk, period).top()
    return [(line.rank, line.best.player.name, line.best.points) for line in top]


@pytest.fixture
def set_time(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


@pytest.mark.parametrize(
    ("kind", "visibility", "options", "ranked"),
    [
        ("snake", "public", Options(40, 30, False, 150), True),
        ("snake", "public", Options(24, 24, True, 100), True),
        ("snake", "unlisted", Options(40, 30, False, 150), False),
        ("snake", "password", Options(40, 30, False, 150), False),
        ("snake", "public", Options(100, 100, False, 150), False),
        ("snake", "public", Options(40, 30, False, 500), False),
        ("relay", "public", Options(40, 30, False, 150), False),
    ],
)
def test_only_public_rooms_on_standard_settings_are_ranked(kind, visibility, options, ranked):
    server = Server(pk=1, game=built_in_game(kind), visibility=visibility, options=options.stored())
    write_score(RoomConfig.of(server), Player.objects.create(name="Ada").pk, 7)
    assert Score.objects.get().ranked == Best.objects.exists() == ranked


def test_each_player_has_one_line_and_equal_points_share_a_rank():
    for name, points in [("Cy", 5), ("Bo", 9), ("Ada", 3), ("Ada", 9), ("Bo", 9), ("Ada", 4)]:
        score(name, points)
    assert lines() == [(1, "Bo", 9), (1, "Ada", 9), (3, "Cy", 5)]


def test_days_and_weeks_turn_in_the_sites_time_zone(settings, set_time):
    settings.TIME_ZONE = "Europe/Berlin"
    # The Sunday on which clocks went forward ended at 22:00 UTC.
    monday = datetime(2025, 3, 30, 22, tzinfo=UTC)
    set_time(sunday := monday - timedelta(seconds=1))
    score("Ada", 9, created_at=sunday)
    assert lines("today") == lines("week") == [(1, "Ada", 9)]
    set_time(monday)
    assert lines("today") == lines("week") == []
    score("Ada", 2, created_at=monday)
    assert lines("today") == lines("week") == [(1, "Ada", 2)]
    set_time(monday + timedelta(days=6))
    assert (lines("today"), lines("week"), lines()) == ([], [(1, "Ada", 2)], [(1, "Ada", 9)])


@pytest.mark.parametrize("seed", range(3))
def test_boards_equal_a_plain_count_of_the_scores_whatever_happens_to_them(seed, set_time):
    rng, now = Random(seed), datetime(2025, 1, 1, tzinfo=UTC)
    for _ in range(60):
        set_time(now := now + timedelta(hours=rng.choice([1, 1, 1, 30])))
        score(rng.choice("ABCD"), rng.randint(-2, 9), created_at=now, ranked=rng.random() < 0.8)
        victim = rng.choice(Score.objects.order_by("id"))
        match rng.randrange(10):
            case 0:
                Score.objects.filter(pk=victim.pk).delete()
            case 1:
                victim.points = rng.randint(0, 9)
                victim.save()
            case 2 | 3:
                set_voided(Score.objects.filter(pk=victim.pk), not victim.voided)
        for period, start in period_starts().items():
            counted = Score.objects.filter(ranked=True, voided=False, created_at__gte=start)
            bests = dict(counted.order_by("points").values_list("player__name", "points"))
            expected = {
                (1 + sum(other > points for other in bests.values()), name, points)
                for name, points in bests.items()
            }
            assert sorted(lines(period)) == sorted(expected)


def test_somebody_far_down_sees_their_own_rank():
    for number in range(ENTRIES_SHOWN + 5):
        score(f"Rival {number}", 100 + number)
    ada = Browser().named("Ada")
    assert "not on this board yet" in ada.get("/leaderboards/snake").text
    score(ada.player, 1)
    page = ada.get("/leaderboards/snake").text
    assert f"You are number <strong>{ENTRIES_SHOWN + 6}</strong>" in page
    assert page.count('<th scope="row">') == ENTRIES_SHOWN + 1


def test_a_game_that_opts_out_has_no_leaderboard(client):
    lobby = client.get("/").text
    assert "/leaderboards/snake" in lobby
    assert "/leaderboards/relay" not in lobby
    assert client.get("/leaderboards/relay").status_code == 404
    assert client.get("/leaderboards/?period=%00").status_code == 200


def test_voiding_and_undoing_show_at_once_and_are_logged(admin_client):
    score("Ada", 3), score("Bo", 5)
    selected = {"_selected_action": score("Ada", 99).pk}
    admin_client.post(SCORES, selected | {"action": "void_scores"})
    assert lines() == [(1, "Bo", 5), (2, "Ada", 3)]
    admin_client.post(f"{SCORES}?status=voided&q=ada", selected | {"action": "restore_scores"})
    assert lines() == [(1, "Ada", 99), (2, "Bo", 5)]
    log = LogEntry.objects.order_by("id").values_list("user__username", "change_message")
    assert list(log) == [("admin", "Voided."), ("admin", "Restored.")]


def test_editing_and_deleting_in_the_admin_show_at_once(admin_client):
    low, high = score("Ada", 3), score("Ada", 99)
    admin_client.post(f"{SCORES}{high.pk}/change/", {"points": 50})
    assert lines() == [(1, "Ada", 50)]
    admin_client.post(f"{SCORES}{high.pk}/delete/", {"post": "yes"})
    assert lines() == [(1, "Ada", 3)]
    admin_client.post(SCORES, {"action": "delete_selected", "_selected_action": low.pk, "post": 1})
    assert lines() == []
