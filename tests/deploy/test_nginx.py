import re
from uuid import uuid4

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.moderation import impose, status_is, undo
from tests.support.people import Person
from tests.support.relay import create_room, join
from tests.support.waiting import until


async def test_pages_forms_and_sockets_work_over_tls_with_secure_cookies(behind_nginx, start_site):
    nginx = await behind_nginx(start_site)
    alice = Person(nginx)
    room = await alice.create("relay")
    assert (await alice.enter(room)).member
    page = await alice.get(f"{room.url}?console")
    assert f'value="{nginx.url}/join#' in page.text
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert {cookie.name: cookie.secure for cookie in alice.http.cookies.jar} == {
        "csrftoken": True,
        "gamesite_player": True,
    }
    assert (await alice.get("/static/rooms/site.css")).headers["Content-Encoding"] == "gzip"

    plain = await nginx.http.post(f"http://127.0.0.1:{nginx.plain_port}/join?a=b")
    assert (plain.status_code, plain.headers["Location"]) == (308, "https://127.0.0.1/join?a=b")


async def test_the_clients_address_is_right_whatever_it_claims(behind_nginx, start_site):
    nginx = await behind_nginx(start_site, rooms_per_hour=1, sockets_per_address=1)

    def claim(address):
        return {"X-Forwarded-For": address, "X_Forwarded_For": address, "X-Real-IP": address}

    async def new_room(address, claimed):
        body = {"game": "g", "version": "1", "name": uuid4().hex}
        client = nginx.client(address, headers=claim(claimed))
        return (await client.post("/relay/api/room", json=body)).json()

    room = (await new_room("127.0.0.2", "192.0.2.1"))["data"]
    assert (await new_room("127.0.0.2", "192.0.2.2"))["code"] == "rate_limited"
    assert (await new_room("127.0.0.3", "192.0.2.1"))["status"] == "success"

    def source(address, claimed):
        return {"local_addr": (address, 0), "headers": claim(claimed)}

    await join(nginx, room, **source("127.0.0.2", "192.0.2.1"))
    second = await nginx.socket(f"/relay/{room['uid']}", **source("127.0.0.2", "192.0.2.2"))
    assert await second.close_code() == 4010
    await join(nginx, room, **source("127.0.0.3", "192.0.2.1"))


async def test_a_large_body_is_refused_and_no_log_holds_a_uid(behind_nginx, start_site):
    nginx = await behind_nginx(start_site)
    room = await create_room(nginx)
    route = f"/relay/api/room/data/{room['uid']}"
    assert (await nginx.http.post(route, content=b" " * 1_100_000)).json()["code"] == "too_big"
    assert (await nginx.http.post(route, content=b" " * 2_100_000)).status_code == 413
    await nginx.http.get(f"http://127.0.0.1:{nginx.plain_port}{route}")
    await nginx.http.get(f"/{room['uid']}?q={room['uid']}", headers={"Referer": route})
    await join(nginx, room)
    await nginx.workers[0].kill()
    with pytest.raises(InvalidStatus):
        await nginx.socket(f"/relay/{room['uid']}")

    await until(lambda: "GET /relay 502" in nginx.logs())
    assert room["uid"][:8] not in nginx.logs()


async def test_with_two_upstreams_a_rolling_restart_fails_no_request(behind_nginx, start_cluster):
    nginx = await behind_nginx(start_cluster)
    for worker in nginx.workers:
        await worker.stop()
        for _ in range(2):
            await join(nginx, await create_room(nginx))
        await worker.start()


async def test_a_ban_of_one_address_leaves_a_player_at_another_alone(behind_nginx, start_cluster):
    nginx = await behind_nginx(start_cluster)
    boss = await Person(nginx).sign_in_as_admin()
    troll, player = Person(nginx.seen_from("127.0.0.2")), Person(nginx.seen_from("127.0.0.3"))
    room = await player.create("relay")

    async def on_both_workers(person):
        """nginx takes turns between the workers."""
        tokens = [await person.token(room) for _ in range(2)]
        return [await person.enter(room, token) for token in tokens]

    trolls, players = await on_both_workers(troll), await on_both_workers(player)
    lobbies = [await person.site.socket("/ws/lobby", token="") for person in (troll, player)]
    sanction = await impose(boss, "address", room=room.id, seat=trolls[0].member)

    assert [await each.close_code() for each in (*trolls, lobbies[0])] == [4012] * 3
    await until(lambda: status_is(troll, "/", 403))
    disguise = {"X-Forwarded-For": "127.0.0.3"}
    for _ in nginx.workers:
        assert "banned your network" in (await troll.get("/", headers=disguise)).text
    for _ in nginx.workers:
        socket = await troll.site.socket(room.socket_path, headers=disguise)
        assert await socket.close_code() == 4012

    assert await status_is(player, room.url, 200)
    newcomers = await on_both_workers(Person(player.site))
    await newcomers[0].send("still here")
    for socket in (*players, newcomers[1]):
        await socket.find(data="still here")
    await lobbies[1].send_raw("ping")
    await lobbies[1].find(site="pong")

    await undo(boss, sanction)
    await until(lambda: status_is(troll, "/", 200))
    for socket in (*players, *newcomers):
        await socket.close()
    for address in ("127.0.0.2", "127.0.0.3"):
        line = rf'{address} GET /\S* 101 .*"127.0.0.1:(\d+)"'
        await until(lambda line=line: len(set(re.findall(line, nginx.logs()))) == 2)
