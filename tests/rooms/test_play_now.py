import asyncio

from tests.support.people import Person
from tests.support.snake import create_game
from tests.support.waiting import until


async def press(site):
    response = await Person(site).post("/play/snake")
    assert response.status_code == 302, response.text
    return response.headers["Location"]


async def test_play_now_makes_one_room_for_all_and_then_prefers_the_fullest_open_one(start_site):
    site = await start_site()
    host = await Person(site).rename("Host")

    async def room_of(people, **fields):
        room = await host.create("snake", **{"speed": "normal"} | fields)
        for _ in range(people):
            await host.enter(room)
        count = "select member_count from rooms_server where id = ?"
        await until(lambda: site.query(count, room.id) == [(people,)])
        return room

    await site.socket(f"/ws/games/{(await create_game(site))['id']}")
    *unfit, locked = await asyncio.gather(
        room_of(0),
        room_of(1, limit=1),
        room_of(1, visibility="unlisted"),
        room_of(1, visibility="password", password="x"),
        room_of(1, speed="classic"),
        room_of(1),
    )
    await host.ask(f"{locked.url}lock", locked="true")
    [made] = set(await asyncio.gather(*(press(site) for _ in range(4))))
    assert made not in [room.url for room in (*unfit, locked)]
    newest = "select name, owner_id from rooms_server order by id desc limit 1"
    assert site.query(newest) == [("Snake for everybody", None)]

    _, fullest = await asyncio.gather(room_of(1), room_of(2))
    assert await press(site) == fullest.url


async def test_play_now_is_a_post_for_games_that_offer_it(alice):
    assert (await alice.get("/")).text.count('action="/play/snake"') == 1
    assert (await alice.post("/play/snake")).status_code == 302
    assert (await alice.get("/play/snake")).status_code == 405
    assert (await alice.post("/play/relay")).status_code == 404


async def test_play_now_leads_neither_to_the_room_being_left_nor_to_one_that_removed_you(
    site, alice, bob
):
    rooms = [await alice.create("snake", speed="normal") for _ in range(2)]
    for room in rooms:
        await asyncio.gather(*(alice.enter(room) for _ in range(4)))
    page = await bob.enter(rooms[0])
    await alice.ask(f"{rooms[0].url}remove", member=page.member)
    await page.close_code()
    counted = "select count(*) from rooms_server where member_count = 4 and id >= ?"
    await until(lambda: site.query(counted, rooms[0].id) == [(2,)])
    reply = await bob.post("/play/snake", **{"except": rooms[1].id})
    assert reply.headers["Location"] not in [room.url for room in rooms]
