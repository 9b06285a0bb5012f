"""Nonsense on every route gets that route's refusal. The fixture fails on any traceback."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.relay import call, create_room
from tests.support.snake import create_game

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
NEW_ROOM = '{"game":"g","version":"1","name":"n",%s}'
PART = b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--x--\r\n'
BODIES = {
    "empty": (JSON, b""),
    "broken": (JSON, b'{"game":'),
    "array": (JSON, b"[1]"),
    "null": (JSON, b"null"),
    "wrong types": (JSON, b'{"game":1,"version":[],"name":{},"data":5,"close":{},"merge":[]}'),
    "blank name": (JSON, NEW_ROOM % '"name":"  "'),
    "nul": (JSON, NEW_ROOM % r'"name":"a\u0000"'),
    "half an emoji": (JSON, NEW_ROOM % r'"name":"\ud83d"'),
    "negative limit": (JSON, NEW_ROOM % '"limit":-1'),
    "huge limit": (JSON, NEW_ROOM % f'"limit":{"9" * 5000}'),
    "wordy limit": (JSON, NEW_ROOM % '"limit":"four"'),
    "data is a list": (JSON, NEW_ROOM % '"data":[]'),
    "data too deep": (JSON, NEW_ROOM % ('"data":' + '{"a":' * 65 + "1" + "}" * 65)),
    "data too big": (JSON, NEW_ROOM % f'"data":{{"a":"{"x" * 300_000}"}}'),
    "not utf-8": (JSON, b'{"data":{"a":"\xff"}}'),
    "deep": (JSON, b"[" * 500_000),
    "oversized": (JSON, b" " * 5_000_000),
    "oversized form": (FORM, b"limit=1&width=9&height=9&x=" + b"x" * 2_000_000),
    "many fields": (FORM, b"a=1&" * 5000),
    "odd charset": (f"{FORM}; charset=utf-16", b"limit=1"),
    "no charset at all": ("multipart/form-data; boundary=x; charset=base64", PART),
    "encoded parameter": ("text/plain; a*=bogus''%41", b""),
    "encoded file name": (
        "multipart/form-data; boundary=x",
        PART.replace(b'name="a"', b"name=a; filename*=bogus''%41"),
    ),
    "nul fields": (FORM, b"limit=%00&name=%00&code=%00&member=%00&password=%00"),
    "no boundary": ("multipart/form-data", b"--x"),
    "broken parts": ("multipart/form-data; boundary=x", b"--x\r\nnonsense"),
}


@pytest.fixture(params=BODIES)
def post(request):
    content_type, body = BODIES[request.param]

    def send(client, path, **headers):
        return client.post(path, content=body, headers={"Content-Type": content_type, **headers})

    return send


async def test_the_relay_refuses_with_status_200_and_a_code(site, post):
    room = await create_room(site, data={"kept": True})
    for route in ("room", f"room/data/{room['uid']}", f"room/close/{room['uid']}", "room/"):
        response = await post(site.http, f"/relay/api/{route}")
        assert response.status_code == 200
        assert response.json().keys() == {"status", "code", "message"}
    assert (await call(site, f"room/data/{room['uid']}"))["data"] == {"kept": True}


async def test_snake_refuses_with_a_code_and_a_text(site, post):
    game = await create_game(site)
    for route in ("games", f"games/{game['id']}", f"games/{game['id']}/broadcast", "other"):
        response = await post(site.http, f"/api/{route}")
        assert 400 <= response.status_code < 500
        assert response.json()["code"] == response.status_code
        assert response.json()["text"]


async def test_the_sites_own_forms_never_fail(site, alice, post):
    room = await alice.create("snake", visibility="password", password="x")
    token = {"X-CSRFToken": alice.http.cookies["csrftoken"]}
    actions = [room.url + action for action in ("", "seat", "lock", "remove")]
    accounts = ("/sign-up", "/sign-in", "/me/password", "/recover", "/admin/login/")
    for path in ("/nope", "/join", "/me", "/new/snake", "/new/relay", *actions, *accounts):
        assert (await post(alice.http, path, **token)).status_code < 500


@pytest.mark.parametrize(
    "odd", ["%00", "-1", "9" * 30, "%C3%A9", "%FF", "%0A", "%D9%A3", "a" * 5000]
)
async def test_odd_paths_and_queries_are_refused_or_ignored(site, odd):
    for path in (
        f"/api/games/{odd}",
        f"/api/games/{odd}/",
        f"/api/games/{odd}/objects",
        f"/api/games?limit={odd}&sorting={odd}",
        f"/relay/api/room?game={odd}&version={odd}&open={odd}",
        f"/relay/api/room?after={odd}",
        f"/relay/api/room/data/{odd}",
        f"/?q={odd}&game={odd}&page={odd}",
        f"/rooms/{odd}/",
        f"/new/{odd}",
        f"/static/{odd}",
    ):
        response = await site.http.get(path, headers={"Cookie": f"gamesite_player={odd}"})
        assert response.status_code < 500, path
    for path in (f"/ws/games/{odd}", f"/relay/{odd}", f"/{odd}"):
        with pytest.raises(InvalidStatus, match="403"):
            await site.socket(path)
    assert await (await site.socket("/ws/games/1", token=odd)).close_code() == 4006


async def test_an_oversized_body_without_a_length_is_refused(site):
    async def chunks():
        for _ in range(40):
            yield b" " * 100_000

    response = await site.http.post("/relay/api/room", content=chunks())
    assert response.json()["code"] == "too_big"


async def test_headers_that_daphne_would_choke_on_are_refused_or_ignored(site):
    upgrade = {"Upgrade": "websocket", "Sec-WebSocket-Protocol": "é".encode()}
    assert (await site.http.get("/ws/lobby", headers=upgrade)).status_code == 400
    assert (await site.http.get("/", headers={"Daphne-Root-Path": b"\xff"})).status_code == 200
