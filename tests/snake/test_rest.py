import pytest

from tests.support.snake import create_game, told


async def test_a_game_is_made_from_a_multipart_form_as_the_browser_client_does(site):
    form = {"width": "40", "height": "28", "limit": "11", "enable_walls": "true"}
    response = await site.http.post("/api/games", files={k: (None, v) for k, v in form.items()})
    game = response.json()
    assert response.status_code == 201
    assert response.headers["Content-Type"] == "application/json; charset=utf-8"
    assert (
        response.text
        == f'{{"id":{game["id"]},"limit":11,"count":0,"width":40,"height":28,"rate":0}}'
    )
    assert (await site.http.get(f"/api/games/{game['id']}")).json() == game


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ({}, "invalid limit"),
        ({"limit": 0, "width": 1}, "invalid limit"),
        ({"limit": 1, "width": 256}, "invalid width"),
        ({"limit": 1, "width": 7}, "map width less than 8"),
        ({"limit": 1, "width": 8, "height": "1_0"}, "invalid height"),
        ({"limit": 1, "width": 8, "height": 0}, "map height less than 8"),
    ],
)
async def test_a_bad_form_gets_the_first_thing_that_is_wrong(site, form, text):
    response = await site.http.post("/api/games", data=form)
    assert (response.status_code, response.json()) == (400, {"code": 400, "text": text})


@pytest.mark.parametrize(("flag", "walls"), [("F", False), ("0", False), ("no", True), ("", True)])
async def test_walls_are_off_only_for_the_protocols_words(site, flag, walls):
    game = await create_game(site, enable_walls=flag)
    board = (await site.http.get(f"/api/games/{game['id']}/objects")).json()
    assert board["map"] == {"width": 30, "height": 30}
    assert any(each["type"] == "wall" for each in board["objects"]) is walls


@pytest.mark.two_workers
async def test_objects_can_be_asked_for_once_in_ten_seconds(site):
    path = f"/api/games/{(await create_game(site))['id']}/objects"
    await site.http.get(path)
    again = await site.http.get(path)
    assert again.status_code == 429
    assert again.json()["text"] == f"retry after {again.headers['Retry-After']} second(s)"


@pytest.mark.two_workers
async def test_smart_sorting_puts_partly_filled_games_before_empty_and_full_ones(site):
    full, empty, partly = [(await create_game(site, limit=n))["id"] for n in (1, 2, 2)]
    for game_id in (full, partly):
        await site.socket(f"/ws/games/{game_id}")
    listing = (await site.http.get("/api/games?sorting=smart")).json()
    ours = [(g["id"], g["count"]) for g in listing["games"] if g["id"] in (full, empty, partly)]
    assert ours == [(partly, 1), (empty, 0), (full, 1)]
    cut = (await site.http.get("/api/games?limit=1")).json()
    assert len(cut["games"]) == 1
    assert 3 <= cut["count"] < cut["limit"]


@pytest.mark.two_workers
async def test_only_an_empty_game_made_through_the_api_can_be_deleted(site, alice):
    busy, empty = [(await create_game(site))["id"] for _ in range(2)]
    await site.socket(f"/ws/games/{busy}")
    refusal = (await site.http.delete(f"/api/games/{busy}")).json()
    assert refusal == {"code": 503, "text": "cannot delete not empty game", "id": busy}
    owned = await alice.create("snake")
    assert (await site.http.delete(f"/api/games/{owned.id}")).status_code == 403
    assert (await site.http.delete(f"/api/games/{empty}")).json() == {"id": empty}
    gone = (await site.http.get(f"/api/games/{empty}")).json()
    assert gone == {"code": 404, "text": "game not found", "id": empty}
    assert (await create_game(site))["id"] > owned.id


@pytest.mark.parametrize("visibility", ["unlisted", "password"])
async def test_a_private_room_answers_as_an_unknown_one(site, alice, visibility):
    room = await alice.create("snake", visibility=visibility, password="secret")
    for path in (f"/api/games/{room.id}", f"/api/games/{room.id}/objects", room.socket_path):
        assert (await site.http.get(path)).json()["text"] == "game not found"
    assert room.id not in [g["id"] for g in (await site.http.get("/api/games")).json()["games"]]


@pytest.mark.two_workers
async def test_only_staff_can_broadcast_and_not_from_another_sites_page(site, boss):
    game_id = (await create_game(site))["id"]
    path, form = f"/api/games/{game_id}/broadcast", {"message": "Back in five"}
    assert (await boss.http.post(path, data=form)).json()["text"] == "group is empty"
    socket = await site.socket(f"/ws/games/{game_id}")
    await told(socket, "countdown")
    assert (await site.http.post(path, data=form)).status_code == 403
    foreign = await boss.http.post(path, data=form, headers={"Origin": "http://127.0.0.1:1"})
    assert foreign.status_code == 403
    assert (await boss.http.post(path, data={"message": ""})).json()["text"] == "message is empty"
    assert (await boss.http.post(path, data=form)).json() == {"success": True}
    await socket.find(type="broadcast", payload="Back in five")


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/ping", {"pong": 1}),
        ("/api/nothing", {"code": 404, "text": "not found"}),
        ("/api/games/x", {"code": 400, "text": "invalid game id", "id": 0}),
        ("/api/games/x/objects", {"code": 400, "text": "invalid game id"}),
        ("/api/games?limit=-1", {"code": 400, "text": "invalid limit value"}),
        ("/api/games?sorting=best", {"code": 400, "text": "invalid sorting"}),
    ],
)
async def test_small_routes_answer_as_the_original(site, path, body):
    assert (await site.http.get(path)).json() == body


@pytest.mark.two_workers
async def test_info_and_capacity_have_the_types_that_the_client_needs(site):
    info = (await site.http.get("/api/info")).json()
    assert {key: type(value) for key, value in info.items()} == dict.fromkeys(
        ["author", "license", "version", "build"], str
    )
    assert (info["author"], info["license"]) == ("the Gamesite contributors", "MIT")
    assert 0 <= (await site.http.get("/api/capacity")).json()["capacity"] < 1


async def test_a_trailing_slash_leads_to_the_bare_path(site):
    response = await site.http.get("/api/games/?limit=1")
    assert (response.status_code, response.headers["Location"]) == (301, "/api/games?limit=1")


async def test_the_browser_clients_preflight_passes(site):
    headers = {
        "Origin": "https://snake.example",
        "Access-Control-Request-Method": "DELETE",
        "Access-Control-Request-Headers": "x-snake-client",
    }
    response = await site.http.options("/api/games/1", headers=headers)
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert "DELETE" in response.headers["Access-Control-Allow-Methods"]
    assert "x-snake-client" in response.headers["Access-Control-Allow-Headers"]
