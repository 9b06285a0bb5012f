import pytest

from bench.harness.clock import FakeClock
from rooms import ratelimit
from rooms.exceptions import RefusalError
from rooms.models import RateLimit
from rooms.ratelimit import GuessLimit, Rate
from tests.support.people import Person
from tests.support.relay import call, create_room


@pytest.mark.django_db
def test_a_rate_allows_its_burst_and_refusals_do_not_extend_the_wait():
    clock = FakeClock()
    rate = Rate("test", burst=3, refill=10, clock=clock.time)
    assert [rate.spend("a") for _ in range(5)] == [0, 0, 0, 10, 10]
    assert rate.spend("b") == 0
    clock.advance(9.5)
    assert rate.spend("a") == 1
    clock.advance(0.5)
    assert [rate.spend("a") for _ in range(2)] == [0, 10]
    clock.advance(1000)
    assert [rate.spend("a") for _ in range(4)] == [0, 0, 0, 10]


@pytest.mark.django_db
def test_a_bucket_that_is_purged_just_after_it_was_read_refuses_nobody(monkeypatch):
    rate, read = Rate("test", burst=60, refill=1), ratelimit.rows_with_key
    assert rate.spend("a") == 0

    def read_and_purge(key):
        rows = read(key)
        RateLimit.objects.all().delete()
        return rows

    monkeypatch.setattr(ratelimit, "rows_with_key", read_and_purge)
    assert rate.spend("a") == 0


@pytest.mark.django_db
def test_past_the_limit_only_codes_that_the_address_has_used_still_pass(settings):
    settings.WRONG_GUESSES = 2
    pub = GuessLimit("203.0.113.5")
    assert pub.attempt("USED", lambda: "room") == "room"
    assert [pub.attempt("WRONG", lambda: None) for _ in range(2)] == [None, None]
    for answer in (None, "another room"):
        with pytest.raises(RefusalError, match="rate_limited"):
            pub.attempt("NEW", lambda: answer)  # noqa: B023
    assert pub.attempt("USED", lambda: "room") == "room"
    assert GuessLimit("203.0.113.6").attempt("NEW", lambda: "room") == "room"
    assert not RateLimit.objects.filter(key__contains="203.0").exists()


async def test_rooms_from_one_address_are_counted_across_the_site_and_every_protocol(start_site):
    site = await start_site(rooms_per_hour=2)
    alice = Person(site)
    room = await create_room(site)
    same_name = {key: room[key] for key in ("game", "version", "name")}
    assert (await call(site, "room", same_name))["code"] == "name_already_exists"
    await alice.create("snake")

    assert (await call(site, "room", same_name | {"name": "x"}))["code"] == "rate_limited"
    forged = {"X-Forwarded-For": "203.0.113.5"}
    form = {"limit": 1, "width": 8, "height": 8}
    refused = await site.http.post("/api/games", data=form, headers=forged)
    assert (refused.status_code, "Retry-After" in refused.headers) == (429, True)
    page = await alice.post("/new/relay", name="Kept in the form", visibility="public")
    assert page.status_code == 429
    assert "Too many rooms" in page.text
    assert "Kept in the form" in page.text


async def test_wrong_codes_and_passwords_share_one_limit(start_site):
    site = await start_site(wrong_guesses=2)
    room = await Person(site).create("snake", visibility="password", password="secret")
    guesser = Person(site)
    assert (await guesser.post("/join", code="BBBBBB")).status_code == 404
    assert (await guesser.post(room.url, password="wrong")).status_code == 403
    assert (await guesser.post(room.url, password="secret")).status_code == 429
    assert (await guesser.post("/join", code=room.code)).status_code == 429
