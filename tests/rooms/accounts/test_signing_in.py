import pytest
from django.contrib.auth.models import User

from rooms.models import Admission, Best, Player, Server
from rooms.players import COOKIE, player_from_cookie
from tests.support.accounts import PASSWORD, Browser, score

pytestmark = pytest.mark.django_db


def make_room(browser, name):
    browser.post("/new/relay", {"name": name, "visibility": "unlisted"})
    return Server.objects.get(name=name)


def test_signing_up_keeps_the_guest_and_their_old_cookie_opens_nothing():
    ada, copy = Browser().named("Ada"), Browser()
    guest, guest_cookie = ada.player, ada.cookies[COOKIE].value
    assert ada.sign_up("ada").status_code == 302
    assert (ada.player, ada.player.user.username) == (guest, "ada")
    copy.cookies[COOKIE] = guest_cookie
    assert copy.player.pk is None
    assert copy.named("Copy").player != guest
    assert player_from_cookie(guest_cookie).pk is None


def test_signing_in_brings_the_guests_scores_rooms_and_admissions():
    laptop, phone = Browser().named("Ada"), Browser().named("Guest")
    laptop.sign_up("ada")
    shared, own = make_room(laptop, "Shared"), make_room(phone, "Own")
    phone.post("/join", {"code": shared.code})
    ada = laptop.player
    score(ada, 5), score(phone.player, 9)
    seat = shared.seats.create(player=phone.player, name="Guest")

    assert phone.sign_in("ada").status_code == 302
    assert phone.player == ada == Player.objects.get()
    assert sorted(ada.scores.values_list("points", flat=True)) == [5, 9]
    assert list(Best.objects.values_list("player", "points")) == [(ada.pk, 9)] * 3
    assert set(ada.rooms.all()) == {shared, own}
    assert Admission.objects.filter(player=ada).count() == 2
    assert list(ada.seats.values_list("pk", "name")) == [(seat.pk, "Ada")]


def test_signing_in_to_another_account_takes_nothing_from_the_first():
    Browser().named("Bo").sign_up("bo")
    browser = Browser().named("Ada")
    browser.sign_up("ada")
    kept = score(browser.player, 5)
    browser.sign_in("bo")
    assert player_from_cookie(browser.cookies[COOKIE].value).name == "Bo"
    assert Player.objects.get(scores=kept).name == "Ada"


@pytest.mark.parametrize("path", ["/sign-out", "/admin/logout/"])
def test_signing_out_leaves_a_fresh_guest_and_a_dead_cookie(path):
    User.objects.create_superuser("ada", password=PASSWORD)
    browser = Browser().named("Ada")
    browser.sign_in("ada", path="/admin/login/")
    cookie = browser.cookies[COOKIE].value
    assert player_from_cookie(cookie).name == "Ada"
    browser.post(path)
    assert browser.player.pk is None
    assert player_from_cookie(cookie).pk is None


def test_a_guest_who_posts_to_sign_out_stays_who_they_are():
    browser = Browser().named("Ada")
    browser.post("/sign-out")
    assert browser.player.name == "Ada"


@pytest.mark.parametrize("typed", ["Émile", " ÉMILE ", "éｍile", "e\u0301mile"])
def test_a_username_is_the_same_however_it_is_typed(typed):
    Browser().sign_up("Émile")
    assert Browser().sign_in(typed).status_code == 302
    assert "already exists" in Browser().sign_up(typed).text


def test_a_new_password_needs_the_old_one_and_signs_other_devices_out():
    laptop, phone = Browser().named("Ada"), Browser()
    laptop.sign_up("ada"), phone.sign_in("ada")
    phones_cookie = phone.cookies[COOKIE].value
    new = {"new_password1": "green bus pass", "new_password2": "green bus pass"}
    assert "not your password" in laptop.post("/me/password", new | {"password": "no"}).text
    assert laptop.post("/me/password", new | {"password": PASSWORD}).status_code == 302
    assert laptop.player.name == player_from_cookie(laptop.cookies[COOKIE].value).name == "Ada"
    assert player_from_cookie(phones_cookie).pk is phone.player.pk is None
    assert phone.sign_in("ada", "green bus pass").status_code == 302


def test_a_deactivated_account_plays_as_nobody():
    browser = Browser()
    browser.sign_up("ada")
    User.objects.update(is_active=False)
    assert player_from_cookie(browser.cookies[COOKIE].value).pk is browser.player.pk is None


@pytest.mark.parametrize(("back", "goes_to"), [("/join", "/join"), ("//example.org", "/me")])
def test_signing_in_returns_only_to_a_page_of_this_site(back, goes_to):
    Browser().sign_up("ada")
    assert Browser().sign_in("ada", path=f"/sign-in?next={back}").url == goes_to
