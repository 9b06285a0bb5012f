from uuid import uuid4


async def create_room(site, **fields):
    body = {"game": "Test game", "version": "1.0", "name": uuid4().hex} | fields
    reply = (await site.http.post("/relay/api/room", json=body)).json()
    assert reply["status"] == "success", reply
    return reply["data"]


async def join(site, room, **options):
    """A plain client's socket, with its `uid` and the data of its `connected` frame."""
    socket = await site.socket(f"/relay/{room['uid']}", **options)
    first = await socket.next()
    assert first["code"] == "connected", first
    socket.connected, socket.uid = first["data"], first["data"]["uid"]
    return socket


async def call(site, route, body=None):
    url = f"/relay/api/{route}"
    response = await (site.http.get(url) if body is None else site.http.post(url, json=body))
    assert response.status_code == 200
    return response.json()


def room_id(site, room):
    return site.query("select id from rooms_server where uid = ?", room["uid"].replace("-", ""))[0][
        0
    ]
