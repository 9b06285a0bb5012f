from datetime import timedelta

import pytest
from django.utils import timezone

from buzzar.leagues.models import League
from rooms import players
from rooms.accounts import purging
from rooms.lifecycle import sweep
from rooms.models import Player, Seat, Server
from rooms.moderation.models import Report, Sanction
from tests.support.accounts import Browser, score

pytestmark = pytest.mark.django_db


def let_pass(days):
    Player.objects.update(played_at=timezone.now() - timedelta(days=days))


def names():
    return set(Player.objects.values_list("name", flat=True))


def guest(name):
    return Player.objects.create(name=name)


def test_only_a_guest_with_nothing_in_any_table_is_purged():
    Browser().named("account").sign_up("ada")
    Browser().named("creator").post("/new/relay", {"name": "Den", "visibility": "public"})
    Seat.objects.create(server=Server.objects.get(), player=guest("seated"))
    score("scorer", 1)
    League.objects.create(owner=guest("organiser"))
    Report.objects.create(reporter=guest("reporter"))
    Sanction.objects.create(kind="ban", player=guest("banned"))
    Sanction.objects.create(kind="mute").guests.add(guest("muted, then signed out"))
    kept = names()
    guest("idle")

    let_pass(days=89)
    sweep()
    assert "idle" in names()
    let_pass(days=91)
    sweep()
    assert names() == kept


def test_playing_keeps_a_guest_also_on_a_plain_socket():
    page, socket = Browser().named("page"), Browser().named("socket")
    let_pass(days=91)
    page.post("/me", {"name": "page", "avatar": "owl"})
    players.player_from_cookie(socket.cookies[players.COOKIE].value)
    sweep()
    assert names() == {"page", "socket"}


def test_a_purged_guests_cookie_still_works_even_in_the_middle_of_a_request():
    browser = Browser().named("Ada")
    loaded = browser.player
    let_pass(days=91)
    loaded.refresh_from_db()
    sweep()
    assert (browser.player.pk, browser.player.uid) == (None, loaded.uid)
    assert players.save_guest(loaded, "203.0.113.1").name == browser.player.name == "Ada"


def test_each_sweep_goes_on_where_the_last_one_stopped(monkeypatch):
    monkeypatch.setattr(purging, "WINDOW", 12)
    monkeypatch.setattr(purging, "_last_id", 0)
    for number in range(12):
        score(f"scorer {number}", 1)
    for number in range(13):
        guest(f"idle {number}")
    let_pass(days=91)
    left = []
    for _ in range(3):
        sweep()
        left.append(Player.objects.count())
    assert left == [25, 13, 12]
