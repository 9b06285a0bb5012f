import re
from uuid import uuid4

import pytest

from tests.support.relay import create_room


def names(response):
    return re.findall(r"<strong><bdi>(.*?)</bdi>", response.text)


@pytest.mark.two_workers
async def test_rooms_are_searched_filtered_and_paged(site, alice, bob):
    word = uuid4().hex
    await alice.create("snake", name="Pit", description=f"about {word}")
    for number in range(13):
        await create_room(site, name=f"{word} {number}")
    assert len(names(await bob.get(f"/?q=+{word.upper()}+"))) == 12
    assert names(await bob.get(f"/?q={word}&page=2")) == [f"{word} 0", "Pit"]
    assert names(await bob.get(f"/rooms/?q={word}&game=snake")) == ["Pit"]
    assert "No room matches" in (await bob.get(f"/?q={word}x")).text


async def test_an_unlisted_room_shows_only_to_those_who_were_let_in(alice, bob):
    name = uuid4().hex
    room = await alice.create("snake", name=name, visibility="unlisted")
    assert names(await alice.get("/?q=nothing+public")) == [name]
    assert name not in (await bob.get("/")).text
    await bob.post("/join", code=room.code)
    assert names(await bob.get("/?q=nothing+public")) == [name]


async def test_a_game_that_clients_brought_is_a_filter_only_once_featured(site, bob):
    game = uuid4().hex
    await create_room(site, game=game, name="Table one")
    assert f"> {game} 1.0</label>" not in (await bob.get("/")).text
    [(game_id,)] = site.query(
        "update rooms_game set featured = true where name = ? returning id", game
    )
    page = await bob.get(f"/?game={game_id}")
    assert f"> {game} 1.0</label>" in page.text
    assert names(page) == ["Table one"]


@pytest.mark.two_workers
async def test_the_lobbys_socket_tells_of_new_rooms_and_counts_but_not_of_unlisted_ones(
    site, alice
):
    lobby = await site.socket("/ws/lobby")
    hidden = await alice.create("relay", visibility="unlisted")
    await alice.enter(hidden)
    room = await alice.create("relay")
    await lobby.find(changed=True)
    page = await alice.enter(room)
    await lobby.find(lambda message: message.get("counts", {}).get(str(room.id)) == 1)
    await page.close()
    await lobby.find(lambda message: message.get("counts", {}).get(str(room.id)) == 0)
    assert not any(f'"{hidden.id}"' in text for text in lobby.texts)


async def test_looking_around_stores_nothing_and_a_guest_keeps_their_name(site, alice):
    def shown_name(page):
        return re.search(r'class="me".*?<bdi>(.*?)</bdi>', page.text, re.DOTALL)[1]

    players_before = site.query("select count(*) from rooms_player")
    first = await alice.get("/")
    assert "Max-Age=31536000" in first.headers["Set-Cookie"]
    assert shown_name(await alice.get("/")) == shown_name(first)
    assert site.query("select count(*) from rooms_player") == players_before
    await alice.rename("  Ada  ")
    assert shown_name(await alice.get("/")) == "Ada"


async def test_another_sites_form_cannot_replace_a_guests_cookie(site):
    response = await site.client().post("/me", data={"name": "Mallory"})
    assert response.status_code == 403
    assert "gamesite_player" not in response.cookies
