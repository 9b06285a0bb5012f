"""The protocol over real sockets, on one worker and on two."""

import asyncio
import json
from collections import Counter
from random import Random
from uuid import uuid4

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.nightwatch import get, level_document, load, meet, seek, upload, upload_cellar
from tests.support.waiting import until

QUEUES = "select id, lease from rooms_server where name = 'Nightwatch queue' and ended_at is null"


@pytest.mark.parametrize("ending", [{"Escaped": True}, {"Caught": True}], ids=str)
@pytest.mark.two_workers
async def test_a_client_written_from_the_document_plays_to_each_ending(site, ending):
    thief, guard = await meet(site, "N_Museum")
    await load(thief, guard)
    await guard.send(init := {"N_Init": {"Positions": [[1, 2], [3, 4], [5, 6]]}})
    assert await thief.next() == init
    for sender, receiver, update in (
        (thief, guard, {"Direction": "N", "Speed": "Run"}),
        (guard, thief, {"Speed": "Walk"}),
        (thief, guard, {"Pickup": 2, "Knockout": 1}),
        (thief, guard, ending) if "Escaped" in ending else (guard, thief, ending),
    ):
        await sender.send({"N_Update": update})
        assert await receiver.next() == {"N_Update": update}
    await thief.send({"N_Quit": True})
    assert [await thief.rest(), await guard.rest()] == [([], 1000)] * 2


@pytest.mark.parametrize(("winner", "claim"), [("Thief", "Escaped"), ("Guard", "Caught")])
@pytest.mark.two_workers
async def test_the_original_demo_plays_directly_at_the_root_path(site, winner, claim):
    demo = {"path": "/", "Codename": "PraiseIt", "Password": "Sun"}
    first, second = [await seek(site, ["N_Fortress"], **demo) for _ in range(2)]
    assert first.connection.subprotocol == "NTP"
    sides = {(await get(socket, "N_Setup"))["Role"]: socket for socket in (first, second)}
    for socket, direction in ((first, "N"), (second, "S")):
        await socket.send({"N_LevelLoad": "Success"})
        await socket.send({"N_Update": {"Direction": direction}})
    assert [await get(socket, "N_Update") for socket in (second, first)] == [
        {"Direction": "N"},
        {"Direction": "S"},
    ]
    await sides.pop(winner).send({"N_Update": {claim: True}})
    assert await sides.popitem()[1].rest() == ([{"N_Update": {claim: True}}], 1000)
    assert "PraiseIt" not in str(site.query("select name, options from rooms_server"))


async def test_the_root_path_is_only_for_those_who_ask_for_ntp(site):
    with pytest.raises(InvalidStatus):
        await site.socket("/")
    assert (await site.socket("/ws/nightwatch")).connection.subprotocol is None


@pytest.mark.two_workers
async def test_the_referee_plays_an_uploaded_level_to_each_ending(site, boss):
    key = await upload_cellar(boss)

    async def play(*directions):
        thief, guard = await meet(site, key, Referee=True)
        await load(thief, guard)
        await guard.send({"N_Init": {"Positions": [[9, 3]]}})
        await get(thief, "N_Init")
        await thief.send({"N_Update": {"Direction": directions[0], "Speed": "Walk"}})
        if directions[1:]:
            await thief.find(lambda m: m.get("N_State", {}).get("Thief", {}).get("Y", 0) > 140)
            await thief.send({"N_Update": {"Direction": directions[1]}})
        return (await thief.rest())[0], (await guard.rest())[0]

    (_, robbed), (caught, _) = await asyncio.gather(play("E"), play("S", "E"))
    assert robbed[-2] == {"N_Update": {"Escaped": True}}
    assert not any("Thief" in message.get("N_State", {}) for message in robbed)
    assert caught[-2] == {"N_Update": {"Caught": True}}
    assert (robbed[-1]["N_Result"]["Winner"], caught[-1]["N_Result"]["Winner"]) == (
        "Thief",
        "Guard",
    )


async def test_a_frame_of_the_wrong_shape_gets_an_error_and_disturbs_nobody(site):
    thief, guard = await meet(site)
    await load(thief, guard)
    for frame in (
        "",
        "[]",
        "{}",
        "{N_Quit: true}",
        '{"N_Dance":1}',
        '{"N_Quit":true,"N_Ping":1}',
        '{"N_Update":[]}',
        '{"N_Update":{"Direction":"Up"}}',
        '{"N_Update":{"Pickup":"1"}}',
        '{"N_Init":{"Positions":[[1]]}}',
        '{"N_Init":{"Positions":[[1e999,1]]}}',
        '{"N_Request":{"Levels":["\\ud800"],"Roles":["Thief"]}}',
        '{"N_Request":{"Levels":["\\u0000"],"Roles":["Thief"]}}',
        '{"N_Quit":' + "[" * 2000 + "]" * 2000 + "}",
        b"\0",
    ):
        await thief.send_raw(frame)
        assert (await thief.next())["N_Error"]["Code"] == 130, frame
    await thief.send({"N_Update": {"Speed": "Run"}})
    assert await guard.next() == {"N_Update": {"Speed": "Run"}}


async def test_any_level_name_can_be_relayed_and_none_is_shown(site):
    thief, _guard = await meet(site, "<b>é/..", Private=False, Referee=True)
    await thief.send({"N_Acknowledgement": {"Connection": "Success"}})
    assert (await get(thief, "N_Error"))["Code"] == 131
    assert "Relayed match" in (await site.http.get("/rooms/?game=nightwatch")).text


@pytest.mark.two_workers
async def test_50_clients_at_once_each_get_one_compatible_partner(site):
    rng, levels = Random(6), [f"N_{uuid4().hex}" for _ in range(5)]

    async def play(number):
        level, roles = levels[number % 5], rng.choice([["Thief", "Guard"], ["Guard", "Thief"]])
        if number < 10:
            roles = [roles[0]] if number < 5 else roles
        socket = await seek(site, [level, f"N_{number}"], roles, Codename=str(rng.randrange(20)))
        setup = await get(socket, "N_Setup")
        assert (setup["Level"], setup["Role"] in roles) == (level, True)
        await socket.send({"N_LevelLoad": "Success"})
        mark = "Pickup" if setup["Role"] == "Thief" else "Guard"
        await socket.send({"N_Update": {mark: number}})
        return setup, *(await get(socket, "N_Update")).values()

    results = await asyncio.gather(*map(play, range(50)))
    for number, (setup, partner) in enumerate(results):
        assert (results[partner][1], results[partner][0]["Level"]) == (number, setup["Level"])
    assert Counter(setup["Role"] for setup, _ in results) == {"Thief": 25, "Guard": 25}
    assert len(site.query(QUEUES)) == 1


@pytest.mark.two_workers
async def test_a_lost_socket_tells_its_partner(site):
    thief, guard = await meet(site)
    thief.cut()
    [error], code = await guard.rest()
    assert (error["N_Error"]["Code"], code) == (136, 1000)


@pytest.mark.two_workers
async def test_closing_the_queue_loses_no_waiter_and_closing_a_match_says_why(site, boss):
    async def close(server_id):
        await boss.post("/admin/rooms/server/", action="close_rooms", _selected_action=server_id)

    level = f"N_{uuid4().hex}"
    await meet(site)
    waiter = await seek(site, [level])
    await waiter.send({"N_Ping": 1})
    await get(waiter, "N_Error")  # So it has entered the queue.
    [(queue, _lease)] = site.query(QUEUES)
    await close(queue)
    await until(lambda: site.query(QUEUES))
    await seek(site, [level])
    assert (await waiter.next())["N_Setup"]["Level"] == level
    await close(site.query("select max(id) from rooms_server")[0][0])
    assert (await get(waiter, "N_Error"))["Code"] == 140


async def test_a_search_outlives_the_worker_that_held_the_queue(start_cluster):
    cluster = await start_cluster(lease_seconds=3)
    owner, other = cluster.workers
    await meet(owner)
    waiter = await seek(other, ["N_Vault"])
    await waiter.send({"N_Ping": 1})
    await get(waiter, "N_Error")
    await owner.kill()
    partner = await seek(other, ["N_Vault"])
    assert {(await get(each, "N_Setup"))["Role"] for each in (waiter, partner)} == {
        "Thief",
        "Guard",
    }


async def test_hello_has_a_deadline_and_searches_a_limit_of_their_own(start_site):
    site = await start_site(
        nightwatch_hello_seconds=1, nightwatch_searches_per_hour=4, rooms_per_hour=1
    )
    silent = await site.socket("/ws/nightwatch")
    await silent.send({"N_Request": {"Levels": ["N_Park"], "Roles": ["Thief"]}})
    await meet(site), await meet(site)
    assert (await get(await seek(site, ["N_Park"]), "N_Error"))["Code"] == 133
    assert (await get(silent, "N_Error"))["Code"] == 132


async def test_staff_upload_a_level_and_a_bad_one_is_refused_with_the_reason(site, boss, alice):
    key = await upload_cellar(boss)
    assert key in (await alice.get("/nightwatch/")).text
    assert (await alice.get(f"/nightwatch/api/levels/{key}")).json()["Exits"] == [[5, 1]]
    source = (await alice.get(f"/nightwatch/api/levels/{key}.lif")).text
    for text, reason in (
        (source, "there is a level called"),
        (json.dumps(level_document(Name="park")), "there is a level called"),
        (json.dumps(level_document("T.X..<#$")), "the Item at X 7, Y 0 is walled off"),
        (source.replace(",", "", 1), "Line 1, column"),
        (source.replace("Cellar", "Cel\\u0000lar"), "N_Level.Name"),
    ):
        assert reason in (await upload(boss, text)).text
    assert (await upload(alice, source)).headers["Location"].startswith("/admin/login/")
    for missing in ("N_Nowhere", "%00"):
        assert (await alice.get(f"/nightwatch/api/levels/{missing}")).status_code == 404


@pytest.mark.two_workers
async def test_a_level_that_is_withdrawn_sends_the_table_back_to_the_first(site, boss, alice):
    key = await upload_cellar(boss)
    page = await alice.enter(await alice.create("nightwatch", limit=2, level=key, role="Thief"))
    site.query("update nightwatch_uploadedlevel set offered = false where key = ?", key)
    await page.send({"N_Table": {"Computer": True, "Ready": True}})
    assert (await get(page, "N_Error"))["Code"] == 135
    assert (await get(page, "N_Table"))["Level"] == "N_Park"


async def test_play_now_leads_to_the_ways_to_start_a_match(alice):
    assert 'href="/nightwatch/">Play now' in (await alice.get("/")).text
