import asyncio

import httpx
import pytest

from tests.support.people import Person
from tests.support.relay import call, create_room, join
from tests.support.snake import create_game, eat_something
from tests.support.waiting import until


async def test_after_kill_9_rooms_data_and_scores_are_there_and_no_ghost_holds_a_seat(start_site):
    site = await start_site()
    alice = Person(site)
    snake_room = await alice.create("snake", limit=1)
    page = await alice.enter(snake_room)
    await eat_something(page)
    await page.close()
    scores = await until(lambda: site.query("select player_id, points from rooms_score"))
    await alice.enter(snake_room)
    room = await create_room(site, limit=1)
    await join(site, room)
    await until(lambda: site.query("select sum(member_count) from rooms_server") == [(2,)])

    route, confirmed = f"room/data/{room['uid']}", []

    async def keep_merging(first):
        with pytest.raises(httpx.TransportError):  # noqa: PT012
            for number in range(first, first + 10_000):
                await call(site, route, {"data": {"list": [number]}, "merge": True})
                confirmed.append(number)

    merging = asyncio.gather(*(keep_merging(first) for first in (0, 10_000, 20_000)))
    await until(lambda: len(confirmed) > 30)
    await site.kill()
    await merging
    await site.start()

    assert site.query("select sum(member_count) from rooms_server") == [(0,)]
    assert site.query("select player_id, points from rooms_score") == scores
    back = (await join(site, room)).connected
    assert back["players"] == []
    assert set(confirmed) <= set(back["room"]["data"]["list"])
    assert len((await Person(site).enter(snake_room)).welcome["members"]) == 1


@pytest.mark.parametrize("daphne", [False, True], ids=["serve", "daphne"])
async def test_sigterm_saves_and_tells_every_socket_to_come_back(start_site, daphne):
    site = await start_site(daphne=daphne)
    alice = Person(site)
    snake_room = await alice.create("snake")
    page = await alice.enter(snake_room)
    eaten = await eat_something(page)
    room = await create_room(site)
    bot = await site.socket(f"/ws/games/{(await create_game(site))['id']}")
    sockets = [page, bot, await join(site, room)]

    assert await site.stop() == 0
    assert [await socket.close_code() for socket in sockets] == [4000] * 3
    assert site.query("select max(points) from rooms_score")[0][0] >= eaten
    await site.start()
    assert (await join(site, room)).connected["room"]["name"] == room["name"]
    assert (await alice.enter(snake_room, page.token)).member == page.member


async def test_state_from_a_newer_release_is_neither_opened_nor_overwritten(start_site):
    site = await start_site()
    room = await create_room(site, data={"from": "the future"})
    site.query("update rooms_server set state_version = 99")
    refusal = await call(site, f"room/data/{room['uid']}", {"data": {"from": "now"}})
    assert refusal["code"] == "unavailable"
    assert site.query("select state from rooms_server") == [('{"from":"the future"}',)]
    assert "cannot read state version 99" in site.new_log()
