"""The document's exchanges, on standard input, a socket's own city and a shared room alike."""

import json
from uuid import uuid4

import pytest

from tests.support.simplecity import NO_UUID, TOWN, ProcessClient, SocketClient, plain_client

EMPTY_GRID = '{"zones":[' + ",".join("0" * 256) + '],"size":{"x":16,"y":16}}'


@pytest.fixture(params=["standard input", "own city", "shared room"])
async def client(request, site, alice):
    """With no game running."""
    if request.param == "standard input":
        yield (process := await ProcessClient().start())
        await process.stop()
    elif request.param == "own city":
        yield SocketClient(await site.socket("/ws/simplecity"))
    else:
        owner = await plain_client(site, await alice.create("simplecity"), alice)
        assert await owner.ask("quitGame") == "OK quitting game"
        yield owner


async def start_paused(client):
    started = await client.tell("startGame")
    await client.tell("pause")
    assert await client.reply() == (started, "OK starting game")


async def test_each_exchange_of_the_document(client):
    assert await client.ask("gameExists") == "false"
    for early in ("getTime", "getMoney", "getZoneGrid", "setZoneGrid 0 0 1", "pause", "quitGame"):
        assert (await client.ask(early)).startswith("ERR no game is running")
    await start_paused(client)
    assert await client.ask("startGame") == "ERR a game is already running"
    assert [await client.ask(each) for each in ("gameExists", "isPaused")] == ["true", "true"]
    assert [await client.ask(each) for each in ("getTime", "getMoney")] == ["0", "100"]
    for grid in ("getZoneGrid", "getGridData", "getPeopleLocation"):
        assert await client.ask(grid) == EMPTY_GRID
    assert await client.ask("getRCINeed") == '{"residential":0,"commercial":0,"industrial":0}'

    await client.tell("setZoneGrid 3 1 2")
    assert (await client.ask_json("getZoneGrid"))["zones"][16 + 3] == 2
    assert await client.ask("getMoney") == "98"
    assert await client.ask("some badly formed input") == "ERR unknown method"

    assert await client.ask("quitGame") == "OK quitting game"
    await start_paused(client)
    assert await client.ask("getZoneGrid") == EMPTY_GRID
    assert await client.ask("shutdown") == "OK shutting down simulation systems process"
    assert await client.ended_well()


async def test_every_tick_pushes_the_state_until_a_pause(client):
    await start_paused(client)
    await client.build(TOWN)
    await client.tell("setSpeed 1000")
    await client.tell("unpause")
    states = [await client.tick() for _ in range(4)]
    assert [state["time"] for state in states] == [1, 2, 3, 4]
    state = states[-1]
    assert list(state) == ["zoneGrid", "money", "peopleLocation", "time", "RCINeed"]
    assert (state["zoneGrid"][3][12], state["zoneGrid"][12][3]) == (3, 0)
    assert sum(map(sum, state["peopleLocation"])) > 0
    assert len(state["RCINeed"]) == 3

    await client.tell("pause")
    time = await client.ask("getTime")
    await client.tell("unpause")
    assert (await client.tick())["time"] == int(time) + 1


async def test_pipelined_requests_are_answered_in_order_under_their_own_uuids(client):
    await start_paused(client)
    expected = []
    for tile in range(100):
        await client.tell(f"setZoneGrid {tile % 16} {tile // 16} 4")
        expected.append((await client.tell("getMoney"), str(99 - tile)))
        expected.append((await client.tell("nonsense"), "ERR unknown method"))
    expected.append((await client.tell("shutdown"), "OK shutting down simulation systems process"))
    assert [await client.reply() for _ in expected] == expected


async def test_bad_input_gets_err_and_changes_nothing(client):
    await start_paused(client)
    refusals = {
        "setZoneGrid 16 0 1": "off the map",
        "setZoneGrid 0 16 1": "off the map",
        f"setZoneGrid {10**30} 0 1": "off the map",
        f"setZoneGrid {'9' * 5000} 0 1": "at most 1024 bytes",
        "setZoneGrid -1 0 1": "unsigned integers",
        "setZoneGrid 1.5 0 1": "unsigned integers",
        "setZoneGrid ² 0 1": "unsigned integers",
        "setZoneGrid 0 0 5": "unknown zone",
        "setZoneGrid 0 0": "takes x y zone",
        f"setZoneArea 0 0 {10**30} 0 1": "off the map",
        "setZoneArea 0 0 15 15 1": "not enough money",
        "getTile 99 0": "off the map",
        "setSpeed 0": "speed goes from 1",
        f"setSpeed {10**400}": "speed goes from 1",
        "setTaxRate 21": "0 to 20",
        "getMoney now": "no arguments",
        "getmoney": "spelled getMoney",
        "": "method must follow",
    }
    for command, reason in refusals.items():
        reply = await client.ask(command)
        assert (reply[:4], reason in reply) == ("ERR ", True), reply
    for line in ("getMoney", "123 getMoney", f"{uuid4()}getMoney"):
        await client.write(line)
        uuid, reply = await client.reply()
        assert (uuid, reply[:4]) == (NO_UUID, "ERR ")

    await client.write("")
    await client.write(f"\ufeff {(uuid := uuid4())} \t getMoney \r")
    assert await client.reply() == (str(uuid), "100")
    assert await client.ask("getZoneGrid") == EMPTY_GRID
    report = await client.ask("getReport")
    assert (" " in report, json.loads(report)["taxRate"]) == (False, 10)
