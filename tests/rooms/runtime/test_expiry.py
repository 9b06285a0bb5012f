import asyncio

from websockets.exceptions import InvalidStatus

from tests.support.people import Person
from tests.support.relay import create_room
from tests.support.waiting import until


async def test_abandoned_rooms_leave_the_lobby_and_an_occupied_one_stays(start_site):
    site = await start_site(keep_snake_seconds=3, sweep_seconds=1)
    alice = Person(site)
    occupied = await alice.enter(await alice.create("snake", name="Occupied"))
    await (await alice.enter(await alice.create("snake", name="Abandoned"))).close()
    await alice.create("snake", name="Never used")

    await until(lambda: len(site.query("select id from rooms_server where ended_at is null")) == 1)
    lobby = (await alice.get("/")).text
    assert [name in lobby for name in ("Occupied", "Abandoned", "Never used")] == [
        True,
        False,
        False,
    ]
    await occupied.send_raw("ping")
    await occupied.find(site="pong")


async def test_a_join_during_expiry_either_works_or_is_cleanly_refused(start_site):
    site = await start_site(keep_unowned_relay_seconds=1, sweep_seconds=1)

    async def join_after(seconds):
        room = await create_room(site)
        await asyncio.sleep(seconds)  # Spreads the joins over the moment of expiry.
        try:
            return await site.socket(f"/relay/{room['uid']}")
        except InvalidStatus as refusal:
            assert refusal.response.status_code == 403  # noqa: PT017
            return None

    sockets = await asyncio.gather(*(join_after(step / 30) for step in range(45)))
    joined = [socket for socket in sockets if socket]
    assert 0 < len(joined) < len(sockets)
    live = "select count(*) from rooms_server where ended_at is null"
    await until(lambda: site.query(live) == [(len(joined),)])
    for socket in joined:
        await socket.send({"id": 1, "msg": "still here"})
        assert [(await socket.next())["code"] for _ in range(2)] == ["connected", "msg_sent"]
