from uuid import uuid4

import pytest

from tests.support.relay import call, create_room, join, room_id
from tests.support.snake import create_game
from tests.support.waiting import until

ROOMS = "/admin/rooms/server/"


@pytest.mark.two_workers
async def test_close_rooms_reaches_the_open_sockets_of_every_game(site, boss, alice):
    relay, game, own = await create_room(site), await create_game(site), await alice.create("snake")
    client, bot = await join(site, relay), await site.socket(f"/ws/games/{game['id']}")
    page, spared = await alice.enter(own), await join(site, await create_room(site))

    selected = [room_id(site, relay), game["id"], own.id]
    await boss.post(ROOMS, action="close_rooms", _selected_action=selected)
    messages, code = await client.rest()
    assert (messages[-1]["code"], code) == ("room_ended", 4001)
    messages, code = await bot.rest()
    assert (messages[-1]["payload"], code) == (
        {"type": "error", "payload": "A moderator has closed this room."},
        1000,
    )
    assert await page.close_code() == 4001
    assert (await call(site, f"room/data/{relay['uid']}"))["code"] == "not_found"
    await spared.send({"id": 1, "msg": 1})
    assert (await spared.next())["code"] == "msg_sent"


@pytest.mark.two_workers
async def test_editing_a_running_room_takes_effect_and_leaves_its_state_alone(site, boss):
    room = await create_room(site)
    await join(site, room)
    route = f"room/data/{room['uid']}"
    await call(site, route, {"data": {"kept": 1}})
    form = {"name": uuid4().hex, "limit": 1, "visibility": "public"}
    assert (await boss.post(f"{ROOMS}{room_id(site, room)}/change/", **form)).status_code == 302

    async def renamed_room():
        now = (await call(site, route, {"data": {}}))["data"]
        return now["name"] == form["name"] and now

    now = await until(renamed_room)
    assert (now["open"], now["data"]) == (False, {"kept": 1})


@pytest.mark.two_workers
async def test_deleting_a_room_closes_it(boss, alice):
    room = await alice.create("snake")
    page = await alice.enter(room)
    await boss.post(f"{ROOMS}{room.id}/delete/", post="yes")
    assert await page.close_code() == 4001


@pytest.mark.two_workers
async def test_member_counts_are_live_and_for_staff_only(site, boss, alice):
    room = await alice.create("relay", visibility="unlisted")
    await alice.enter(room)
    path = f"{ROOMS}counts?ids={room.id}"

    async def counted():
        return (await boss.get(path)).json() == {str(room.id): 1}

    await until(counted)
    assert f'data-count-of="{room.id}">1<' in (await boss.get(f"{ROOMS}?status=occupied")).text
    assert (await alice.get(path)).status_code == 302


@pytest.mark.parametrize("model", ["game", "server", "player", "score"])
@pytest.mark.two_workers
async def test_every_model_can_be_searched_and_opened_and_markup_stays_text(
    site, boss, alice, model
):
    word = uuid4().hex[:12]
    await alice.rename(f"<i>{word}")
    room = await alice.create("relay", name=f"<i>{word}", game=f"<i>{word}")
    site.query(
        "insert into rooms_score (game_id, player_id, points, created_at) "
        "select game_id, owner_id, 7, created_at from rooms_server where id = ?",
        room.id,
    )
    [(newest,)] = site.query(f"select max(id) from rooms_{model}")
    for path in (f"/admin/rooms/{model}/?q={word}", f"/admin/rooms/{model}/{newest}/change/"):
        page = (await boss.get(path)).text
        assert f"&lt;i&gt;{word}" in page
        assert f"<i>{word}" not in page
