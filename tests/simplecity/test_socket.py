import asyncio
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.people import Person
from tests.support.simplecity import NO_UUID, TOWN, SocketClient, plain_client
from tests.support.waiting import until


async def own_city(site):
    client = SocketClient(await site.socket("/ws/simplecity"))
    assert await client.ask("startGame") == "OK starting game"
    return client


async def test_each_socket_has_a_city_of_its_own(site):
    first, second = await own_city(site), await own_city(site)
    await first.tell("setZoneGrid 0 0 1")
    assert [await each.ask("getMoney") for each in (first, second)] == ["98", "100"]
    await first.ask("shutdown")
    assert await second.ask("gameExists") == "true"


async def test_a_binary_frame_or_two_lines_in_one_get_an_error(site, alice):
    room = await alice.create("simplecity")
    for client in (await own_city(site), await plain_client(site, room)):
        await client.write(b"getMoney")
        assert await client.reply() == (NO_UUID, "ERR send text frames, not binary ones")
        assert await client.ask(f"getMoney\n{NO_UUID} getTime") == "ERR send one line a frame"


async def test_ticks_come_out_of_their_sockets_allowance(start_site):
    client = await own_city(await start_site(messages_per_second=1, message_burst=8))
    assert "from 1 to 1000" in await client.ask("setSpeed 1001")
    await client.tell("setSpeed 1000")
    assert await client.reply() == (NO_UUID, "ERR You sent too much, too quickly.")
    assert await client.socket.close_code() == 4007


@pytest.mark.two_workers
async def test_of_two_builders_after_the_last_coins_one_succeeds_and_one_is_told_why(site, alice):
    room = await alice.create("simplecity")
    builders = [await plain_client(site, room), await plain_client(site, room)]
    await builders[0].tell("pause")
    await builders[0].tell("setZoneArea 0 0 6 6 1")
    assert await builders[0].ask("getMoney") == "2"

    async def spend(builder, x):
        uuid = await builder.tell(f"setZoneGrid {x} 10 2")
        await builder.tell("getMoney")
        answered, payload = await builder.reply()
        return payload if answered == uuid else "built"

    outcomes = await asyncio.gather(*map(spend, builders, (0, 1)))
    assert sorted(outcomes) == ["ERR not enough money: that costs 2, and the city has 0", "built"]
    zones = (await builders[outcomes.index("built")].ask_json("getZoneGrid"))["zones"]
    assert zones[160:162] == [2 * (outcome == "built") for outcome in outcomes]


async def test_a_private_city_is_unknown_to_plain_clients(site, alice):
    with pytest.raises(InvalidStatus):
        await plain_client(site, await alice.create("simplecity", visibility="unlisted"))


@pytest.mark.two_workers
async def test_a_city_sleeps_scores_and_is_found_again_by_its_builder(site, alice, bob):
    room = await alice.create("simplecity")
    await (await bob.enter(room)).close()
    builder = await plain_client(site, room, bob)
    await builder.build(TOWN)
    await builder.tell("setSpeed 1000")
    await builder.tick(lambda state: state["time"] >= 6)
    await builder.tell("setSpeed 1")
    before = await builder.ask_json("getReport")
    await builder.ask("shutdown")
    await until(lambda: site.query("select 1 from rooms_server where id=? and lease=''", room.id))
    scores = site.query("select points, ranked from rooms_score where server_id = ?", room.id)
    assert scores == [(before["peak"], True)]

    for path in ("/", "/me"):
        assert f'id="own-{room.id}"' in (await bob.get(path)).text
        assert f'id="own-{room.id}"' not in (await Person(site).get(path)).text
    assert await (await plain_client(site, room)).ask_json("getReport") == before


async def test_an_old_city_stays_within_reach_behind_many_newer_rooms(alice):
    city = await alice.create("simplecity")
    for _ in range(12):
        await alice.create("relay")
    assert "All your rooms" in (await alice.get("/")).text
    assert "?rooms=2" in (await alice.get("/me")).text
    assert f'id="own-{city.id}"' in (await alice.get("/me?rooms=2")).text


async def test_kill_9_loses_no_edit_that_was_shown_and_sigterm_not_even_a_tick(start_site):
    site = await start_site()
    room = await Person(site).create("simplecity", size=64)
    builder, witness = await plain_client(site, room), await plain_client(site, room)

    async def keep_building():
        with suppress(ConnectionClosed):
            await builder.tell("setSpeed 1000")
            for tile in range(100):
                await builder.tell(f"setZoneGrid {tile % 64} {tile // 64} 4")
                await asyncio.sleep(0.005)

    building = asyncio.create_task(keep_building())
    shown = await witness.tick(lambda state: state["zoneGrid"][0][20])
    await site.kill()
    await building
    await site.start()

    builder = await plain_client(site, room)
    zones = (await builder.ask_json("getZoneGrid"))["zones"]
    assert zones.count(4) >= sum(row.count(4) for row in shown["zoneGrid"]) > 20
    last = await builder.tick(lambda state: state["time"] > shown["time"] + 5)
    await site.stop()
    await site.start()
    assert int(await (await plain_client(site, room)).ask("getTime")) >= last["time"]
