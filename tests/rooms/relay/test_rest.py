import asyncio
from uuid import UUID, uuid4

import pytest

from tests.support.people import RoomLink
from tests.support.relay import call, create_room, join, room_id
from tests.support.waiting import until


async def test_ping_answers_the_string_pong(site):
    assert (await site.http.get("/relay/api/ping")).text == '"pong"'


async def test_a_new_room_is_described_in_full(site):
    name = f"Eve's table | #1 {uuid4()} " + "long " * 50
    room = await create_room(site, game="Kobbo cards", name=name, limit="4", data={"a": [1]})
    assert UUID(room.pop("uid")).version == 4
    assert room == {
        "game": "Kobbo cards",
        "version": "1.0",
        "name": name,
        "open": True,
        "limit": 4,
        "clients": [],
        "data": {"a": [1]},
    }


@pytest.mark.parametrize(("given", "limit"), [(None, 0), ("", 0), (" 7 ", 7), (3.0, 3), (0, 0)])
async def test_a_limit_comes_in_many_forms(site, given, limit):
    assert (await create_room(site, limit=given))["limit"] == limit


@pytest.mark.two_workers
async def test_a_name_is_taken_only_within_its_game_and_version(site):
    room = await create_room(site)
    same = {key: room[key] for key in ("game", "version", "name")}
    assert (await call(site, "room", same))["code"] == "name_already_exists"
    assert (await call(site, "room", same | {"version": "2"}))["status"] == "success"


@pytest.mark.two_workers
async def test_of_ten_rooms_made_at_once_under_one_name_one_is_made(site):
    body = {"game": uuid4().hex, "version": "1", "name": "race"}
    replies = await asyncio.gather(*(call(site, "room", body) for _ in range(10)))
    codes = sorted(reply.get("code", "made") for reply in replies)
    assert codes == ["made"] + ["name_already_exists"] * 9


@pytest.mark.two_workers
async def test_rooms_are_listed_oldest_first_and_filtered(site):
    game = f"game {uuid4()}"
    first = await create_room(site, game=game, limit=1)
    second = await create_room(site, game=game)
    third = await create_room(site, game=game, version="2.0")
    client = await join(site, first)

    async def listed(query=""):
        return (await call(site, f"room?game={game}{query}"))["servers"]

    assert await listed() == [
        first | {"open": False, "clients": [{"uid": client.uid}]},
        second,
        third,
    ]
    assert await listed("&version=2.0") == [third]
    assert await listed("&open=true") == [second, third]
    assert [room["uid"] for room in await listed("&open=false")] == [first["uid"]]


@pytest.mark.parametrize(("count", "size", "first_page"), [(203, 1, 200), (6, 250_000, 4)])
async def test_a_long_list_is_cut_and_says_where_to_go_on(site, count, size, first_page):
    game = uuid4().hex
    rooms = [await create_room(site, game=game, data={"x": "x" * size}) for _ in range(count)]
    first = await call(site, f"room?game={game}")
    second = (await site.http.get(first["next"])).json()
    assert len(first["servers"]) == first_page
    assert first["servers"] + second["servers"] == rooms
    assert "next" not in second


@pytest.mark.two_workers
async def test_data_is_merged_or_overwritten(site):
    route = f"room/data/{(await create_room(site, data={'a': {'x': [1]}, 'b': 1}))['uid']}"
    merged = await call(site, route, {"data": {"a": {"x": [2], "y": 3}}, "merge": True})
    assert merged["data"]["data"] == {"a": {"x": [1, 2], "y": 3}, "b": 1}
    await call(site, route, {"data": {"a": {"z": 0}}, "merge": False})
    assert await call(site, route) == {"status": "success", "data": {"a": {"z": 0}, "b": 1}}


@pytest.mark.two_workers
async def test_joiners_who_add_themselves_at_once_are_all_kept(site):
    route = f"room/data/{(await create_room(site))['uid']}"
    changes = ({"data": {"players": [n]}, "merge": True} for n in range(40))
    await asyncio.gather(*(call(site, route, change) for change in changes))
    assert sorted((await call(site, route))["data"]["players"]) == list(range(40))


async def test_a_merge_past_the_size_limit_changes_nothing(site):
    data = {"list": ["x" * 200_000]}
    route = f"room/data/{(await create_room(site, data=data))['uid']}"
    refusal = await call(site, route, {"data": data, "merge": True})
    assert refusal["code"] == "invalid_data"
    assert "262144" in refusal["message"]
    assert (await call(site, route))["data"] == data


@pytest.mark.two_workers
async def test_a_room_closed_by_hand_stays_closed_when_somebody_leaves(site):
    room = await create_room(site, limit=2)
    stayer, leaver = await join(site, room), await join(site, room)
    assert (await call(site, f"room/close/{room['uid']}", {"close": "true"}))["data"][
        "open"
    ] is False
    await leaver.close()
    await stayer.find(code="player_leave")
    assert (await (await site.socket(f"/relay/{room['uid']}")).next())["code"] == "room_full"
    assert (await call(site, f"room/close/{room['uid']}", {"close": False}))["data"]["open"] is True
    assert (await join(site, room)).connected["players"] == [stayer.uid]


@pytest.mark.two_workers
async def test_the_last_to_leave_ends_the_room_and_frees_its_name_and_its_game(site):
    game = uuid4().hex
    room = await create_room(site, game=game)
    await (await join(site, room)).close()
    await until(lambda: not site.query("select id from rooms_game where name = ?", game))
    assert (await call(site, f"room/data/{room['uid']}"))["code"] == "not_found"
    assert (await create_room(site, game=game, name=room["name"]))["uid"] != room["uid"]


async def test_a_room_with_an_owner_can_be_read_but_not_changed(site, alice):
    uid = (await alice.create("relay")).socket_path.removeprefix("/relay/")
    assert (await call(site, f"room/data/{uid}"))["data"] == {}
    assert (await call(site, f"room/data/{uid}", {"data": {"a": 1}}))["code"] == "forbidden"
    assert (await call(site, f"room/close/{uid}", {"close": True}))["code"] == "forbidden"


async def test_only_public_rooms_are_listed_and_a_password_room_is_unknown(site, alice):
    game = uuid4().hex
    await alice.create("relay", game=game, name="open")
    unlisted = await alice.create("relay", game=game, visibility="unlisted")
    secret = await alice.create("relay", game=game, visibility="password", password="x")
    assert [room["name"] for room in (await call(site, f"room?game={game}"))["servers"]] == ["open"]
    assert (await (await site.socket(unlisted.socket_path)).next())["code"] == "connected"
    unknown = await call(site, f"room/data/{uuid4()}")
    assert await call(site, f"room/data{secret.socket_path.removeprefix('/relay')}") == unknown


async def test_any_origin_may_call_without_credentials(site):
    preflight = await site.http.options(
        "/relay/api/room",
        headers={
            "Origin": "https://game.example",
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "content-type,rejectunauthorized",
        },
    )
    assert preflight.status_code == 200
    assert preflight.headers["Access-Control-Allow-Origin"] == "*"
    assert "rejectunauthorized" in preflight.headers["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in preflight.headers


async def test_a_body_saved_by_notepad_is_read(site):
    body = f'\ufeff{{"game": "g",\r\n"version": "1", "name": "{uuid4()}"}}\r\n'
    assert (await site.http.post("/relay/api/room", content=body)).json()["status"] == "success"


@pytest.mark.two_workers
async def test_a_visitor_from_the_lobby_does_not_end_a_room_that_waits_for_its_game(site, alice):
    room = await create_room(site, data={"kept": 1})
    link = RoomLink(room_id(site, room), "", f"/relay/{room['uid']}")
    await (await alice.enter(link)).close()
    assert (await join(site, room)).connected["room"]["data"] == {"kept": 1}


@pytest.mark.parametrize(
    ("name", "cause"),
    [(r"\u200b", "visible"), (r"a\tb", "tab"), (r"\ud83d", "half of a surrogate pair")],
)
async def test_a_bad_name_is_refused_with_its_cause(site, name, cause):
    body = f'{{"game":"g","version":"1","name":"{name}"}}'
    assert cause in (await site.http.post("/relay/api/room", content=body)).json()["message"]
