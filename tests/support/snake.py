async def create_game(site, **fields):
    form = {"limit": 5, "width": 30, "height": 30, "enable_walls": "false"} | fields
    response = await site.http.post("/api/games", data=form)
    assert response.status_code == 201, response.text
    return response.json()


async def told(socket, kind):
    """The payload of the next `player` message of that kind."""
    message = await socket.find(lambda m: m["payload"]["type"] == kind, type="player")
    return message["payload"]["payload"]


async def eat_something(socket):
    """Steers toward apples until the ranking shows a score. Returns the score."""
    apples = {each["id"]: each["dot"] for each in await told(socket, "objects") if "dot" in each}
    own = None
    while True:
        message = await socket.next()
        if message.get("type") not in ("game", "player"):
            continue
        kind, payload = message["payload"]["type"], message["payload"]["payload"]
        if kind == "snake":
            own = payload
        elif kind == "ranking":
            if score := sum(each["score"] for each in payload if each["member"] == socket.member):
                return score
        elif message["type"] == "player":
            continue
        elif payload["type"] == "apple" and kind == "delete":
            del apples[payload["id"]]
        elif payload["type"] == "apple":
            apples[payload["id"]] = payload["dot"]
        elif payload["id"] == own and kind == "update":
            # The edges wrap, so going straight reaches any apple in the same row or column.
            head, neck = payload["dots"][:2]
            axis = 1 if head[1] == neck[1] else 0
            if not any(dot[axis] == head[axis] for dot in apples.values()):
                await socket.send({"type": "snake", "payload": "south" if axis else "east"})
