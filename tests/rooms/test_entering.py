import re

import pytest

from tests.support.moderation import impose
from tests.support.people import Person
from tests.support.sockets import worded
from tests.support.waiting import until


@pytest.mark.parametrize(
    "typed",
    [
        lambda code: code.lower(),
        lambda code: f" {code[:3]} {code[3:]}\r\n",
        lambda code: f"\ufeff{code[:3]}-{code[3:]}",
        lambda code: "".join(chr(ord(letter) + 0xFEE0) for letter in code),
    ],
    ids=["lower case", "spaces", "dash", "full width"],
)
async def test_a_code_opens_an_unlisted_room_however_it_is_typed(alice, bob, typed):
    room = await alice.create("snake", visibility="unlisted")
    assert (await bob.post("/join", code=typed(room.code))).headers["Location"] == room.url
    assert (await bob.enter(room)).member


async def test_an_unlisted_room_does_not_exist_for_a_stranger(alice, bob):
    room = await alice.create("snake", visibility="unlisted")
    assert (await bob.get(room.url)).status_code == 404
    assert (await bob.ask(f"{room.url}seat")).json() == (await bob.ask("/rooms/0/seat")).json()


async def test_a_password_room_shows_nothing_and_gives_no_seat_before_the_password(
    site, alice, bob
):
    room = await alice.create("relay", visibility="password", password="open sesame")
    await bob.post("/join", code=room.code)
    door = (await bob.get(room.url)).text
    assert room.code not in door
    assert room.socket_path not in door
    assert (await bob.ask(f"{room.url}seat")).json()["code"] == "password_needed"
    assert "Capital letters matter" in (await bob.post(room.url, password="Open sesame")).text
    assert (await bob.post(room.url, password=" open sesame ")).status_code == 302
    assert (await bob.enter(room)).member
    assert (
        "sesame" not in site.query("select password from rooms_server where id = ?", room.id)[0][0]
    )


async def test_a_password_room_needs_a_password(alice):
    page = await alice.post("/new/relay", name="Secret", visibility="password", password=" ")
    assert "Choose a password" in page.text


@pytest.mark.two_workers
async def test_a_locked_room_lets_its_people_back_but_nobody_new(site, alice, bob):
    room = await alice.create("relay")
    page = await bob.enter(room)
    await until(
        lambda: site.query("select 1 from rooms_seat where held and server_id = ?", room.id)
    )
    await alice.ask(f"{room.url}lock", locked="true")
    await page.find(site="details", locked=True)

    stranger = Person(site)
    assert (await stranger.ask(f"{room.url}seat")).json()["code"] == "room_locked"
    assert (await (await site.socket(room.socket_path)).next())["code"] == "room_full"
    assert (await bob.enter(room, page.token)).member == page.member
    await alice.ask(f"{room.url}lock", locked="false")
    assert (await stranger.enter(room)).member


@pytest.mark.two_workers
async def test_a_removed_player_loses_every_seat_and_token_but_may_return(site, alice, bob):
    room = await alice.create("snake")
    tabs = [await bob.enter(room), await bob.enter(room)]
    await alice.ask(f"{room.url}remove", member=tabs[0].member)
    for tab in tabs:
        messages, code = await tab.rest()
        assert (worded(messages[-1]), code) == ("The room’s creator removed you.", 4004)
        assert await (await site.socket(room.socket_path, token=tab.token)).close_code() == 4006
    assert len((await bob.enter(room)).welcome["members"]) == 1


@pytest.mark.two_workers
async def test_a_plain_client_can_be_removed_too(site, alice):
    room = await alice.create("relay")
    client = await site.socket(room.socket_path)
    await alice.ask(f"{room.url}remove", member=(await client.next())["data"]["uid"])
    messages, code = await client.rest()
    assert (messages[0]["code"], code) == ("removed", 4004)


async def test_only_the_creator_can_lock_remove_and_close(alice, bob):
    room = await alice.create("snake")
    page = await bob.enter(room)
    for action in ("lock", "remove", "close"):
        refusal = await bob.ask(room.url + action, locked="true", member=page.member)
        assert refusal.json()["code"] == "not_owner"
    await alice.post(f"{room.url}close")
    assert await page.close_code() == 4001
    assert (await bob.get(room.url)).status_code == 404
    assert (await bob.post("/join", code=room.code)).status_code == 404


@pytest.mark.two_workers
async def test_somebody_who_only_found_the_room_full_gets_no_seat_past_its_lock(alice, bob):
    room = await alice.create("snake", limit=1)
    page, token = await alice.enter(room), await bob.token(room)
    assert (await bob.enter(room, token)).member is None
    await alice.ask(f"{room.url}lock", locked="true")
    await page.close()
    assert (await bob.enter(room, token)).member is None  # They may go on watching.
    assert (await bob.ask(f"{room.url}seat")).json()["code"] == "room_locked"


@pytest.mark.two_workers
async def test_the_creator_of_a_full_room_gets_in_to_watch(alice, bob):
    room = await alice.create("relay", limit=1)
    seated = await bob.enter(room)
    page = await alice.enter(room)
    assert (page.member, page.welcome["members"][0]["id"]) == (None, seated.member)


async def test_a_password_is_the_same_however_a_keyboard_writes_its_accents(alice, bob):
    room = await alice.create("relay", visibility="password", password="caf\u00e9")
    assert (await bob.post(room.url, password="cafe\u0301")).status_code == 302


async def test_a_stranger_is_asked_for_the_code_in_the_words_of_a_room_that_never_was(alice, bob):
    room = await alice.create("relay", visibility="unlisted")
    pages = [(await bob.get(url)).text.replace(url, "") for url in (room.url, "/rooms/0/")]
    unlisted, missing = (re.sub(r'"\w{64}"', "", page) for page in pages)
    assert unlisted == missing
    assert 'name="code"' in unlisted


@pytest.mark.parametrize("by_moderator", [True, False], ids=["kicked", "removed"])
async def test_somebody_who_was_sent_out_of_an_unlisted_room_may_return(
    boss, alice, bob, by_moderator
):
    room = await alice.create("snake", visibility="unlisted")
    await bob.post("/join", code=room.code)
    page = await bob.enter(room)
    if by_moderator:
        await impose(boss, "kick", room=room.id, seat=page.member)
    else:
        await alice.ask(f"{room.url}remove", member=page.member)
    assert await page.close_code() == 4004
    assert (await bob.get(room.url)).status_code == 200
    assert (await bob.enter(room)).member


async def test_a_watchers_page_learns_whether_a_lock_would_let_it_take_a_seat(alice, bob):
    room = await alice.create("snake")
    tickets = [(await each.ask(f"{room.url}seat", watch="true")).json() for each in (alice, bob)]
    assert [ticket["passes_lock"] for ticket in tickets] == [True, False]
