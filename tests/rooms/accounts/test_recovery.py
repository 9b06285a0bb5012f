import re

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from rooms.accounts import new_code, recovery
from rooms.accounts.models import RecoveryCode
from rooms.exceptions import RefusalError
from rooms.models import Seat
from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy
from tests.support.accounts import PASSWORD, Browser

pytestmark = pytest.mark.django_db

NEW = "green bus pass"
SHOWN = "/me/recovery-code/new"


def shown_code(browser):
    found = re.search(r'translate="no">([\w-]+)<', browser.get(SHOWN).text)
    return found and found[1]


def recover(code, username="ada", password=NEW, browser=None):
    fields = {"new_password1": password, "new_password2": password}
    return (browser or Browser()).post("/recover", {"username": username, "code": code, **fields})


def error_of(response):
    return response.status_code, re.findall(r'role="alert">([^<]+)', response.text)


@pytest.fixture
def ada():
    browser = Browser().named("Ada")
    assert browser.sign_up("ada").url == SHOWN
    browser.code = shown_code(browser)
    return browser


def test_the_code_is_shown_until_it_is_saved_and_is_stored_nowhere(ada):
    assert shown_code(ada) == ada.code
    assert f"Username: ada\nRecovery code: {ada.code}" in ada.get(f"{SHOWN}?download").text
    data = ada.get("/me/data")
    assert data.json()["account"]["recovery_code_created_at"]
    assert RecoveryCode.objects.get().code_hash not in data.text
    stored = [data.text, RecoveryCode.objects.values().get(), Session.objects.get().get_decoded()]
    assert ada.code.replace("-", "") not in str([stored, ada.cookies]).replace("-", "")

    (phone := Browser()).sign_in("ada")
    phone.cookies[new_code.COOKIE] = ada.cookies[new_code.COOKIE].value
    assert shown_code(phone) is None
    assert ada.post(f"{SHOWN}?next=/join").url == "/join"
    assert shown_code(ada) is None
    ada.post("/me/delete", {"password": PASSWORD})
    assert not RecoveryCode.objects.exists()


def test_a_code_works_once_as_people_type_it_and_ends_sessions_and_seat_keys(ada):
    room = ada.post("/new/relay", {"name": "Den", "visibility": "public"}).url
    seat = Seat.objects.create(server_id=room.split("/")[2], player=ada.player)
    assert "too common" in recover(ada.code, password="password").text
    typed = f" {ada.code.lower().replace('-', ' – ').replace('0', 'o').replace('1', 'l')}\n"
    assert recover(typed, " Ada", browser=(phone := Browser())).url == SHOWN
    assert (phone.player.name, ada.player.pk) == ("Ada", None)
    assert Seat.objects.get(pk=seat.pk).key_revoked
    assert Browser().sign_in("ada", NEW).status_code == 302
    assert recover(ada.code).status_code == 403
    assert recover(shown_code(phone)).status_code == 302


def test_of_two_requests_that_found_one_code_only_one_uses_it(ada):
    recovery.use_code(User.objects.get(), ada.code, NEW)
    with pytest.raises(RefusalError):
        recovery.use_code(User.objects.get(), ada.code, "another password")
    assert User.objects.get().check_password(NEW)


def test_a_new_code_needs_the_password_and_a_new_password_ends_the_code(ada):
    assert "not your password" in ada.post("/me/recovery-code", {"password": "wrong"}).text
    assert shown_code(ada) == ada.code
    ada.post("/me/recovery-code", {"password": PASSWORD})
    second = shown_code(ada)
    ada.post("/me/password", {"password": PASSWORD, "new_password1": NEW, "new_password2": NEW})
    third = shown_code(ada)
    assert len({ada.code, second, third} - {None}) == 3
    assert [recover(each).status_code for each in (ada.code, second)] == [403, 403]
    user = User.objects.get()
    user.set_password(PASSWORD)  # As the admin and `changepassword` do.
    user.save()
    assert recover(third).status_code == 403
    assert "You have no recovery code" in Browser().sign_in("ada").client.get("/me").text


def test_wrong_codes_are_limited_and_tell_nothing_about_usernames(ada, settings):
    settings.WRONG_SIGN_INS = 2
    Browser().sign_in("ada", "wrong"), Browser().sign_in("ada", "wrong")
    for _try in range(2):
        assert error_of(recover("0000", "ada")) == error_of(known := recover(ada.code, "nobody"))
        assert known.status_code == 403
    assert [recover(ada.code, each).status_code for each in ("ADA", "nobody")] == [429, 429]
    assert recover(ada.code, browser=Browser("198.51.100.7")).status_code == 302


@pytest.mark.parametrize(
    "change", [{"is_active": False}, {"is_staff": True}, {"is_superuser": True}, {"password": "!"}]
)
def test_the_code_of_a_staff_or_disabled_account_is_a_wrong_one(ada, change):
    User.objects.update(**change)
    assert error_of(recover(ada.code)) == error_of(recover("0000"))


def test_staff_lose_their_code_and_get_no_other(ada):
    user = User.objects.get()
    user.is_staff = True
    user.save()
    assert ada.post("/me/recovery-code", {"password": PASSWORD}).status_code == 403
    changed = {"password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    assert ada.post("/me/password", changed).url == "/me"
    assert not RecoveryCode.objects.exists()


def test_a_banned_account_keeps_its_code_until_the_ban_ends(ada, monkeypatch):
    ban = Sanction(kind=Sanction.Kind.BAN, player=ada.player, reason="Insults")
    with monkeypatch.context() as patch:
        patch.setattr(policy, "_sanctions", {(ban.kind, "player", ban.player_id): [ban]})
        assert "Insults" in recover(ada.code).text
    assert recover(ada.code).status_code == 302
