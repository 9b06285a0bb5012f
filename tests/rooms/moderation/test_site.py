"""Announcements, switches and the word list hold for a whole site, so these have their own."""

from functools import partial

import pytest

from tests.support.moderation import ADMIN, act, announce, block_words, status_is
from tests.support.people import Person
from tests.support.relay import call, create_room, join, room_id
from tests.support.snake import create_game, told
from tests.support.waiting import until


@pytest.fixture(
    params=[pytest.param(name, marks=pytest.mark.slow) for name in ("start_site", "start_cluster")]
)
def start(request):
    return request.getfixturevalue(request.param)


async def test_announcements_reach_a_room_or_the_site_and_latecomers_until_edited_or_deleted(start):
    site = await start()
    boss, alice = await Person(site).sign_in_as_admin(), Person(site)
    relay, own = await create_room(site), await alice.create("snake")
    client, page = await join(site, relay), await alice.enter(own)
    bot = await site.socket(f"/ws/games/{(await create_game(site))['id']}")
    lobby, city = await site.socket("/ws/lobby"), await site.socket("/ws/simplecity")

    await announce(boss, "Only here", room=own.id)
    await announce(boss, "Back <soon>")
    await page.find(site="announcements", announcements=["Only here", "Back <soon>"])
    assert (await client.next())["data"] == {"kind": "announcement", "message": "Back <soon>"}
    await bot.find(type="broadcast", payload="Back <soon>")
    await lobby.find(announcements=["Back <soon>"])
    for own_city in (city, await site.socket("/ws/simplecity")):
        assert (await own_city.text()).endswith(" NOTICE Back <soon>")
    assert "Back &lt;soon&gt;" in (await alice.get("/join")).text
    assert (await (await join(site, relay)).next())["code"] == "notice"

    [(edited,), (deleted,)] = site.query("select id from moderation_announcement order by id desc")
    later = {"expires_at_0": "2999-01-01", "expires_at_1": "00:00"}
    await boss.post(f"{ADMIN}/announcement/{edited}/change/", text="Back at ten", **later)
    await page.find(site="announcements", announcements=["Only here", "Back at ten"])
    await lobby.find(announcements=["Back at ten"])
    await boss.post(f"{ADMIN}/announcement/{deleted}/delete/", post="yes")
    await page.find(site="announcements", announcements=["Back at ten"])
    assert (await alice.enter(own)).welcome["announcements"] == ["Back at ten"]
    await boss.post(f"{ADMIN}/announcement/{edited}/delete/", post="yes")
    for socket in (page, lobby):
        await socket.find(announcements=[])


async def test_the_word_list_covers_names_titles_and_chat(start_site):
    site = await start_site()
    boss, alice = await Person(site).sign_in_as_admin(), Person(site)
    page = await alice.enter(await alice.create("snake"))
    await block_words(boss, "\ufeff Darn \r\nheck, darn,,")
    assert site.query("select word from moderation_blockedword order by 1") == [
        ("darn",),
        ("heck",),
    ]

    new_room = {"game": "g", "version": "1", "name": "Darn"}
    assert (await call(site, "room", new_room))["code"] == "blocked_word"
    assert "does not allow" in (await alice.post("/me", name="ＤＡ\u200bＲＮ it")).text
    await alice.rename("Darning needle")
    await page.send({"type": "broadcast", "payload": "oh HECK"})
    assert "does not allow" in await told(page, "error")


async def test_new_rooms_and_a_whole_game_can_be_switched_off_and_on(start):
    site = await start()
    boss, alice = await Person(site).sign_in_as_admin(), Person(site)
    relay = await create_room(site)
    client = await join(site, relay)

    await boss.post(f"{ADMIN}/sitesettings/1/change/")
    await until(partial(status_is, alice, "/new/snake", 503))
    refusal = await call(site, "room", {"game": "g", "version": "1", "name": "n"})
    assert refusal["code"] == "no_new_rooms"
    assert 'data-new-rooms="true" hidden' in (await alice.get("/")).text
    assert "/new/snake" not in (await alice.get("/leaderboards/snake")).text
    await join(site, relay)
    await boss.post(f"{ADMIN}/sitesettings/1/change/", allow_new_rooms="on")

    [(game,)] = site.query("select id from rooms_game where kind = 'relay' and built_in")
    await boss.post(f"/admin/rooms/game/{game}/change/")
    assert await client.close_code() == 4013
    await until(partial(status_is, alice, "/new/relay", 403))
    assert (await call(site, "ping"))["code"] == "game_off"
    assert relay["name"] not in (await alice.get("/")).text
    await boss.post(f"/admin/rooms/game/{game}/change/", enabled="on")
    await until(partial(status_is, alice, "/new/relay", 200))
    assert (await join(site, relay)).connected["room"]["name"] == relay["name"]


@pytest.mark.parametrize(
    ("action", "words"), [("lock_rooms", "locked this room"), ("unlist_rooms", "off the lobby")]
)
@pytest.mark.two_workers
async def test_an_action_on_a_room_is_explained_to_its_members_and_logged(
    site, boss, action, words
):
    room = await create_room(site, game=action)
    client = await join(site, room)
    await act(boss, "/admin/rooms/server/", action, room_id(site, room), reason="Raid")
    words += ". Reason: Raid"
    assert words in (await client.next())["data"]["message"]
    assert (await call(site, f"room?open=true&game={action}"))["servers"] == []
    log = (await boss.get(f"/admin/admin/logentry/?q={room['name']}")).text
    assert words in log
    assert 'field-user nowrap">boss' in log


@pytest.mark.parametrize("by_editing", [False, True])
async def test_unlisting_does_not_open_a_password_room_to_its_code(boss, alice, bob, by_editing):
    room = await alice.create("snake", visibility="password", password="secret")
    if by_editing:
        fields = {"name": "Den", "limit": 8, "visibility": "unlisted"}
        await boss.post(f"/admin/rooms/server/{room.id}/change/", **fields)
    else:
        await act(boss, "/admin/rooms/server/", "unlist_rooms", room.id)
    assert "locked" in (await bob.post("/join", code=room.code)).text
    assert (await bob.ask(f"{room.url}seat")).status_code == 404
    assert (await alice.enter(room)).member
