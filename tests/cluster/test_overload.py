from uuid import uuid4

from tests.support import library, nightwatch, overloadable
from tests.support.overloadable import overload
from tests.support.people import Person


async def test_an_overloaded_worker_still_lets_in_whoever_belongs(start_site):
    site = await start_site(**overloadable.SETTINGS)
    owner, boss, newcomer = Person(site), await Person(site).sign_in_as_admin(), Person(site)
    room = await owner.create("snake")
    watching = (await boss.ask(f"{room.url}seat", watch="1")).json()["token"]
    # With different passwords they are paired only after a wait, by when the worker is overloaded.
    seekers = [
        await nightwatch.seek(site, ["N_X"], [role], Codename=role, Password=role)
        for role in ("Thief", "Guard")
    ]
    for seeker in seekers:  # Frames are taken in turn, so the answer shows that it is in the queue.
        await seeker.send({"N_LevelLoad": "Success"})
        await nightwatch.get(seeker, "N_Error")
    overload(site)

    assert (await newcomer.ask(f"{room.url}seat")).json()["code"] == "site_full"
    for token in (await owner.token(room), watching):
        socket = await site.socket(room.socket_path, token=token)
        assert await socket.find(site="welcome")
    for seeker in seekers:
        assert "N_Setup" in await seeker.next()


async def test_play_goes_on_beside_an_overloaded_worker_and_moves_to_it(start_cluster):
    busy, idle = (await start_cluster(**overloadable.SETTINGS)).workers
    game = uuid4().hex
    first = await library.ticket(busy, "quick-join", game=game)
    await library.connect(busy, first)
    room = await Person(idle).create("snake")
    seated = await Person(idle).enter(room)
    overload(busy)

    assert (await library.ticket(idle, "quick-join", game=game))["id"] != first["id"]
    await idle.stop()
    assert await seated.close_code() == 4000
    back = await busy.socket(room.socket_path, token=seated.token)
    assert await back.find(site="welcome")
