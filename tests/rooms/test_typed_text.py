from uuid import uuid4

import pytest
from django.contrib.auth.models import User

from rooms.admin import base
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Player, Server
from rooms.search import MAX_TERMS, search_key, search_terms
from tests.support.accounts import score

FOUND_BY = {
    "Otter’s room": ["Otter's room", "otters", "OTTER´S"],
    "Школа Змей": ["школа", "ЗМЕЙ ШКОЛА"],
    "École Friday night": ["ecole", "night friday", "E\u0301COLE,  night"],
}


@pytest.mark.two_workers
async def test_the_lobby_finds_rooms_whatever_the_apostrophe_case_accents_or_word_order(alice, bob):
    own = uuid4().hex[:8]
    for name in FOUND_BY:
        await alice.create("relay", name=name, description=own)
    for name, queries in FOUND_BY.items():
        for query in queries:
            page = (await bob.get("/rooms/", params={"q": f"{query} {own}"})).text
            assert [each for each in FOUND_BY if each in page] == [name], query


@pytest.mark.parametrize(
    ("query", "text", "is_found"),
    [
        ("strasse", "Straße", True),
        ("lodz", "Łódź", True),
        ("istanbul", "İSTANBUL", True),
        ("οδος", "ΟΔΌΣ", True),
        ("ｓｎａｋｅ", "Snake", True),
        ("蛇", "大蛇の部屋", True),
        ("🐍", "Team 🐍", True),
        ("???", "Quiz???", True),
        ("%", "Quiz", False),
        ("하", "한국", False),
        ("friday quiz", "Friday night", False),
    ],
)
def test_what_a_search_matches(query, text, is_found):
    assert all(term in search_key(text) for term in search_terms(query)) is is_found


def test_a_long_search_has_few_terms():
    assert len(search_terms(" ".join(map(str, range(1000))))) == MAX_TERMS


def test_a_renamed_room_is_found_by_its_new_name_only(admin_client):
    room = open_room(Server(game=built_in_game("relay"), name="Before"), "127.0.0.1")
    fields = {"name": "Après", "limit": 0, "visibility": "public"}
    admin_client.post(f"/admin/rooms/server/{room.pk}/change/", fields)
    assert [Server.objects.matching(query).count() for query in ("apres", "before")] == [1, 0]


@pytest.mark.parametrize("path", ["rooms/server", "rooms/player", "rooms/score", "auth/user"])
def test_the_admin_searches_as_the_lobby_does(admin_client, path):
    for name in ("École d’Змей", "Other"):
        User.objects.create(username=name)
        score(name, 1)
        open_room(Server(game=built_in_game("relay"), name=name), "127.0.0.1")
    found = admin_client.get(f"/admin/{path}/", {"q": "d'змей ecole"}).context["cl"].result_list
    assert [str(each)[:5] for each in found] == ["École"]


def test_the_admin_says_when_it_lists_only_the_newest_matches(admin_client, monkeypatch):
    monkeypatch.setattr(base, "MAX_MATCHES", 2)
    Player.objects.bulk_create(Player(name=f"Zed {number}") for number in range(3))
    page = admin_client.get("/admin/rooms/player/", {"q": "zed"}).text
    assert ["Zed 0" in page, "Zed 2" in page, "newest 2 matches" in page] == [False, True, True]


async def test_an_invite_link_or_a_rooms_address_opens_when_pasted_as_a_code(site, alice, bob):
    room = await alice.create("relay", visibility="unlisted")
    host = site.url.removeprefix("http://")
    pasted = [f"{site.url}/join#{room.code}", f"Come! http://192.168.1.9:8000/join#{room.code} :)"]
    pasted += [site.url + room.url, f" {host}{room.url[:-1]}"]
    for text in pasted:
        assert (await bob.post("/join", code=text)).headers["Location"] == room.url, text
    host_link = "/buzzar/host#123456.key"
    assert (await bob.post("/join", code=site.url + host_link)).headers["Location"] == host_link
    for text in (f"https://example.org{room.url}", f"{site.url}//example.org/", f"{host}/nowhere"):
        assert "No room has that code" in (await bob.post("/join", code=text)).text, text
