"""A request that is going to be refused hashes no password."""

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher

from rooms.models import Game, Server
from rooms.moderation.models import BlockedWord, SiteSettings
from rooms.moderation.policy import policy
from tests.support.accounts import Browser

ROOM = {"name": "Den", "limit": 2, "visibility": "password", "password": "sesame", "game": "Chess"}


@pytest.fixture
def hashes(db, monkeypatch):
    hashed, encode = [], MD5PasswordHasher.encode
    monkeypatch.setattr(
        MD5PasswordHasher, "encode", lambda *args: hashed.append(1) or encode(*args)
    )
    yield hashed
    policy.__init__()


@pytest.mark.parametrize(
    ("prepare", "status"),
    [
        (lambda: None, 429),
        (lambda: BlockedWord.objects.create(word="chess"), 400),
        (lambda: Game.objects.update(enabled=False), 403),
        (lambda: Game.objects.filter(name="Chess").update(enabled=False), 403),
        (lambda: SiteSettings.objects.update(allow_new_rooms=False), 503),
    ],
    ids=["room limit", "word list", "protocol off", "game off", "maintenance"],
)
def test_a_new_room_is_refused_before_its_password_is_hashed(hashes, settings, prepare, status):
    settings.ROOMS_PER_HOUR, browser = 1, Browser()
    assert browser.post("/new/relay", ROOM).status_code == 302
    prepare()
    policy.__init__()
    policy.reload()
    assert (browser.post("/new/relay", ROOM).status_code, len(hashes)) == (status, 1)


@pytest.mark.parametrize(
    ("columns", "words"), [({"locked": True}, "is locked"), ({"member_count": 2}, "is full")]
)
def test_a_locked_or_full_room_says_so_and_asks_for_no_password(hashes, columns, words):
    url = Browser().post("/new/relay", ROOM).url
    Server.objects.update(**columns)
    stranger = Browser()
    for page in (stranger.get(url), stranger.post(url, {"password": "sesame"})):
        assert (words in page.text, 'name="password"' in page.text) == (True, False)
    assert len(hashes) == 1
