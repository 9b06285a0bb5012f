"""For each game, creates a room and describes its clients: pages and plain clients."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from random import Random
from ssl import create_default_context

import httpx

from bench.harness import messages
from bench.harness.servers import RunningServer

# Nothing here uses TLS, but each client would otherwise spend 20 ms on loading certificates.
TLS = create_default_context()


@dataclass
class ClientSpec:
    path: str
    make_message: Callable[[Random], bytes] | None
    subprotocols: list[str] = field(default_factory=list)
    handshake: list[bytes] = field(default_factory=list)
    # Only a protocol that relays large messages can fill a stalled reader's backlog.
    can_send_bulk: bool = False


class RoomSetup:
    """One room and its clients. The first browser creates the room and owns it."""

    def __init__(self, server: RunningServer, rng: Random, stack: AsyncExitStack) -> None:
        self.server, self.rng, self.stack = server, rng, stack
        self.clients: list[ClientSpec] = []
        self.room_id = ""

    async def new_browser(self) -> httpx.AsyncClient:
        url = self.server.http.base_url
        http = httpx.AsyncClient(base_url=url, trust_env=False, timeout=60, verify=TLS)
        await self.stack.enter_async_context(http)
        (await http.get("/join")).raise_for_status()
        http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
        return http

    async def create(self, slug: str, **fields: object) -> None:
        self.owner = await self.new_browser()
        form = {"name": f"Soak {self.rng.getrandbits(40)}", "limit": 8, "visibility": "public"}
        reply = await self.owner.post(f"/new/{slug}", data=form | fields)
        if not reply.is_redirect:
            raise RuntimeError(f"No {slug} room was made: status {reply.status_code}.")
        self.room_id = reply.headers["Location"].split("/")[2]

    async def claim_seat(self, http: httpx.AsyncClient) -> list[str]:
        (await http.get(f"/rooms/{self.room_id}/")).raise_for_status()
        reply = (await http.post(f"/rooms/{self.room_id}/seat")).raise_for_status()
        return ["gamesite", f"seat.{reply.json()['token']}"]

    async def add_clients(self, make_spec: Callable[[list[str]], ClientSpec], plain: int) -> None:
        for http in (self.owner, await self.new_browser()):
            self.clients.append(make_spec(await self.claim_seat(http)))
        self.clients += [make_spec([]) for _ in range(plain)]

    async def close(self) -> None:
        if (reply := await self.owner.post(f"/rooms/{self.room_id}/close")).is_server_error:
            reply.raise_for_status()


async def snake(room: RoomSetup) -> None:
    await room.create("snake", size="small", speed="normal", walls="on")
    await room.add_clients(
        partial(ClientSpec, f"/ws/games/{room.room_id}", messages.snake), plain=3
    )


async def relay(room: RoomSetup) -> None:
    game = {"game": f"Soak {room.rng.getrandbits(40)}", "version": "1"}
    await room.create("relay", **game)
    listed = (await room.owner.get("/relay/api/v1/rooms", params=game)).raise_for_status()
    uid = listed.json()["rooms"][0]["id"]
    change = {"data": {"round": {"number": 1}}, "merge": True}
    (await room.owner.post(f"/relay/api/room/data/{uid}", json=change)).raise_for_status()
    await room.add_clients(
        partial(ClientSpec, f"/relay/{uid}", messages.relay, can_send_bulk=True), plain=2
    )
    for _ in range(2):
        joined = await room.owner.post("/relay/api/v1/join", json=game | {"room": uid})
        offer = ["gamesite.relay.v1", f"seat.{joined.raise_for_status().json()['token']}"]
        make_message = partial(messages.library, sequence=count(1))
        room.clients.append(ClientSpec(f"/relay/v1/{uid}", make_message, offer))


async def simplecity(room: RoomSetup) -> None:
    await room.create("simplecity", size=16)
    await room.add_clients(
        partial(ClientSpec, f"/ws/simplecity/{room.room_id}", messages.city), plain=2
    )
    room.clients.append(ClientSpec("/ws/simplecity", messages.city))


async def buzzar(room: RoomSetup) -> None:
    http = await room.new_browser()
    host = (await http.post("/api/game")).raise_for_status().json()
    code, user_ids = {"gameCode": host["gameCode"]}, list[str]()

    def add(
        keys: dict[str, str], view: str | None, make_message: Callable[[Random], bytes]
    ) -> None:
        handshake = [messages.quiz_command("game.subscribe", keys, view=view)]
        room.clients.append(ClientSpec("/ws/buzzar", make_message, handshake=handshake))

    add(host, "host", partial(messages.quiz_host, credentials=host, user_ids=user_ids))
    for number, view in enumerate(["phone", "phone", "phone", None, None]):
        joined = await http.post("/api/game/join", json=code | {"alias": f"Player {number}"})
        keys = code | joined.raise_for_status().json()
        user_ids.append(keys["userId"])
        add(keys, view, partial(messages.quiz_player, credentials=keys))


async def nightwatch(room: RoomSetup) -> None:
    await room.create("nightwatch", limit=2, level=messages.LEVEL, role="Thief")
    subprotocols = await room.claim_seat(room.owner)
    room.clients.append(
        ClientSpec(f"/ws/nightwatch/{room.room_id}", messages.nightwatch, subprotocols)
    )
    codename, referee = str(room.rng.getrandbits(40)), room.rng.random() < 0.5
    for role in ("Thief", "Guard"):
        handshake = messages.nightwatch_handshake(codename, role, referee=referee)
        room.clients.append(ClientSpec("/ws/nightwatch", messages.nightwatch, ["NTP"], handshake))


GAMES: dict[str, Callable[[RoomSetup], Awaitable[None]]] = {
    game.__name__: game for game in (snake, relay, buzzar, nightwatch, simplecity)
}


@asynccontextmanager
async def set_up_room(game: str, server: RunningServer, rng: Random) -> AsyncIterator[RoomSetup]:
    async with AsyncExitStack() as stack:
        room = RoomSetup(server, rng, stack)
        await GAMES[game](room)
        room.clients.append(ClientSpec("/ws/lobby", None))
        yield room
