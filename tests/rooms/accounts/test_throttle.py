import pytest
from django.contrib.auth.models import User
from django.db.models import F

from rooms.models import RateLimit
from tests.support.accounts import PASSWORD, Browser


@pytest.fixture(autouse=True)
def ada(db, settings):
    settings.WRONG_SIGN_INS = 2
    User.objects.create_superuser("ada", password=PASSWORD)


def guess(browser, times, username="ada", **options):
    return [browser.sign_in(username, "wrong", **options).status_code for _ in range(times)]


def pass_time(seconds):
    RateLimit.objects.update(full_at=F("full_at") - seconds)


@pytest.mark.parametrize("path", ["/sign-in", "/admin/login/"])
def test_past_the_limit_even_the_right_password_waits_a_minute(path):
    assert guess(Browser(), 1, "ADA", path=path) + guess(Browser(), 2, path=path) == [200, 200, 429]
    refused = Browser().sign_in("ada", path=path)
    assert (refused.status_code, "Too many wrong passwords" in refused.text) == (429, True)
    assert 0 < int(refused["Retry-After"]) <= 60
    pass_time(60)
    assert Browser().sign_in("ada", path=path).status_code == 302


def test_an_unknown_username_is_limited_like_a_real_one():
    assert guess(Browser(), 3, "nobody") == [200, 200, 429]


def test_right_passwords_use_up_nothing(settings):
    settings.WRONG_GUESSES = 2
    assert [Browser().sign_in("ada").status_code for _ in range(5)] == [302] * 5


def test_one_stranger_locks_out_neither_the_owner_elsewhere_nor_the_rest_of_the_pub():
    User.objects.create_user("bo", password=PASSWORD)
    assert guess(Browser(), 30).count(200) == 2
    assert Browser("203.0.113.2").sign_in("ada").status_code == 302
    assert Browser().sign_in("bo").status_code == 302


def test_many_addresses_share_a_limit_that_spares_a_browser_which_signed_in_before():
    own = Browser()
    own.sign_in("ada"), own.post("/sign-out")
    for number in range(1, 11):
        assert guess(Browser(f"203.0.113.{number}"), 2) == [200, 200]
    assert guess(Browser("203.0.113.99"), 1) == [429]
    assert own.sign_in("ada").status_code == 302
    assert guess(own, 3) == [200, 200, 429]


def test_one_address_cannot_try_a_password_on_every_account(settings):
    settings.WRONG_GUESSES = 3
    browser = Browser()
    browser.sign_up("mine")
    assert [guess(browser, 1, f"user{number}")[0] for number in range(4)] == [200, 200, 200, 429]


@pytest.mark.parametrize("path", ["/me/password", "/me/delete"])
def test_forms_that_ask_for_the_password_again_are_limited_too(path):
    browser = Browser()
    browser.sign_in("ada")
    assert [browser.post(path, {"password": "x"}).status_code for _ in range(3)] == [200, 200, 429]


def test_new_accounts_from_one_address_are_limited(settings):
    settings.ACCOUNTS_PER_HOUR = 1
    assert [Browser().sign_up(name).status_code for name in ("bo", "cy")] == [302, 429]
