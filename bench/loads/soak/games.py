"""For each game, creates a room and describes its clients: pages and plain clients."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any

import httpx
from msgspec.json import decode, encode
from websockets.asyncio.client import connect

from bench.harness import messages
from bench.harness.browser import (
    browser,
    join_party,
    library_socket_path,
    page_subprotocols,
    redirected_room_id,
    start_party,
)
from bench.harness.catalogue import ATTACH, SLUG, START
from bench.harness.messages import MessageFactory
from bench.harness.servers import RunningServer

OPEN_GAME_SECONDS = 30


@dataclass
class ClientSpec:
    path: str
    make_message: MessageFactory | None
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
        return await self.stack.enter_async_context(browser(self.server))

    async def create(self, slug: str, **fields: object) -> None:
        self.owner = await self.new_browser()
        form = {"name": f"Soak {self.rng.getrandbits(40)}", "limit": 8, "visibility": "public"}
        self.room_id = redirected_room_id(await self.owner.post(f"/new/{slug}", data=form | fields))

    async def post(self, http: httpx.AsyncClient, action: str, **form: str) -> dict[str, str]:
        """Loads the room's page, and then makes one of the requests that its script makes."""
        (await http.get(f"/rooms/{self.room_id}/")).raise_for_status()
        reply = await http.post(f"/rooms/{self.room_id}/{action}", data=form)
        return dict(reply.raise_for_status().json())

    def add_page(self, spec: ClientSpec, key: str) -> None:
        make_message = spec.make_message and messages.from_page(spec.make_message)
        page = replace(spec, make_message=make_message, subprotocols=page_subprotocols(key))
        self.clients.append(page)

    async def add_clients(self, spec: ClientSpec, plain: int) -> None:
        """Adds two pages, of which one is the owner's, and `plain` plain clients."""
        for http in (self.owner, await self.new_browser()):
            self.add_page(spec, (await self.post(http, "seat"))["token"])
        self.clients += [spec] * plain

    async def close(self) -> None:
        if (reply := await self.owner.post(f"/rooms/{self.room_id}/close")).is_server_error:
            reply.raise_for_status()


async def snake(room: RoomSetup) -> None:
    await room.create("snake", size="small", speed="normal", walls="on")
    await room.add_clients(ClientSpec(f"/ws/games/{room.room_id}", messages.snake), plain=3)


async def relay(room: RoomSetup) -> None:
    game = {"game": f"Soak {room.rng.getrandbits(40)}", "version": "1"}
    await room.create("relay", **game)
    listed = (await room.owner.get("/relay/api/v1/rooms", params=game)).raise_for_status()
    uid = listed.json()["rooms"][0]["id"]
    change = {"data": {"round": {"number": 1}}, "merge": True}
    (await room.owner.post(f"/relay/api/room/data/{uid}", json=change)).raise_for_status()
    await room.add_clients(ClientSpec(f"/relay/{uid}", messages.relay, can_send_bulk=True), plain=2)
    for _ in range(2):
        joined = await room.owner.post("/relay/api/v1/join", json=game | {"room": uid})
        offer = ["gamesite.relay.v1", f"seat.{joined.raise_for_status().json()['token']}"]
        make_message = partial(messages.library, sequence=count(1))
        room.clients.append(ClientSpec(f"/relay/v1/{uid}", make_message, offer))


async def simplecity(room: RoomSetup) -> None:
    await room.create("simplecity", size=16)
    await room.add_clients(ClientSpec(f"/ws/simplecity/{room.room_id}", messages.city), plain=2)
    room.clients.append(ClientSpec("/ws/simplecity", messages.city))


async def buzzar(room: RoomSetup) -> None:
    """A host, a projector, three phones and two plain clients."""
    await room.create("buzzar")
    page = (await room.owner.get(f"/rooms/{room.room_id}/")).raise_for_status()
    code, user_ids = {"gameCode": re.findall(r'data-code="(\w+)"', page.text)[0]}, list[str]()

    def spec(keys: dict[str, str], view: str | None) -> ClientSpec:
        path = f"/ws/buzzar/{room.room_id}" if view else "/ws/buzzar"
        handshake = [messages.quiz_command("game.subscribe", code | keys, view=view)]
        make_message: MessageFactory | None = None
        if "adminKey" in keys:
            make_message = partial(messages.quiz_host, credentials=code | keys, user_ids=user_ids)
        elif keys:
            user_ids.append(keys["userId"])
            make_message = partial(messages.quiz_player, credentials=code | keys)
        return ClientSpec(path, make_message, handshake=handshake)

    host = await room.post(room.owner, "quiz/host-key")
    room.add_page(spec(host, "host"), host["adminKey"])
    room.add_page(spec({}, "projector"), (await room.post(room.owner, "seat", watch="1"))["token"])
    for number in range(3):
        keys = await room.post(await room.new_browser(), "quiz/seat", alias=f"Phone {number}")
        room.add_page(spec(keys, "phone"), keys["userKey"])
    for number in range(2):
        joined = await room.owner.post("/api/game/join", json=code | {"alias": f"Plain {number}"})
        room.clients.append(spec(joined.raise_for_status().json(), None))


async def nightwatch(room: RoomSetup) -> None:
    await room.create("nightwatch", limit=2, level=messages.LEVEL, role="Thief")
    key = (await room.post(room.owner, "seat"))["token"]
    room.add_page(ClientSpec(f"/ws/nightwatch/{room.room_id}", messages.nightwatch), key)
    codename, referee = str(room.rng.getrandbits(40)), room.rng.random() < 0.5
    for role in ("Thief", "Guard"):
        handshake = messages.nightwatch_handshake(codename, role, referee=referee)
        room.clients.append(ClientSpec("/ws/nightwatch", messages.nightwatch, ["NTP"], handshake))


async def sketch(room: RoomSetup) -> None:
    await room.create("sketch", rounds=1, drawing_seconds=30)
    await room.add_clients(ClientSpec(f"/ws/sketch/{room.room_id}", messages.sketch), plain=0)


async def add_game_page(room: RoomSetup, http: httpx.AsyncClient, room_id: str) -> None:
    """A page of the catalogued game, with the library in its frame."""
    page = (await http.get(f"/rooms/{room_id}/")).raise_for_status()
    path = library_socket_path(page.text)
    key = (await http.post(f"/rooms/{room_id}/seat")).raise_for_status().json()["token"]
    sequence, attach = count(1), encode(ATTACH)

    def make_message(rng: Random) -> bytes:
        if rng.random() < 0.1:
            return attach  # As after a reload of the frame. The first may come before the start.
        return rng.choice([messages.library, messages.library_game])(rng, sequence)

    room.add_page(ClientSpec(path, make_message, handshake=[encode(START), attach]), key)


async def catalogued(room: RoomSetup) -> None:
    await room.create(SLUG)
    for http in (room.owner, await room.new_browser(), await room.new_browser()):
        await add_game_page(room, http, room.room_id)


async def party(room: RoomSetup) -> None:
    """Its members follow it into its first game. Nobody comes to the games that it opens later."""
    people = [await room.new_browser() for _ in range(3)]
    room.owner = people[0]
    room.room_id, code = await start_party(room.owner)
    make_message = partial(messages.party, games=[SLUG, "snake", "sketch", "buzzar"])
    spec = ClientSpec(f"/ws/party/{room.room_id}", make_message)
    async with AsyncExitStack() as sockets:
        pages = []
        for number, http in enumerate(people):
            room.add_page(spec, key := await join_party(http, room.room_id, code, f"P{number}"))
            offer: Any = page_subprotocols(key)
            opening = connect(room.server.socket_url(spec.path), subprotocols=offer, proxy=None)
            pages.append(page := await sockets.enter_async_context(opening))
            await page.recv()
        await pages[0].send(encode({"type": "play", "game": SLUG}), text=True)
        async with asyncio.timeout(OPEN_GAME_SECONDS):
            while not (game := decode(await pages[0].recv()).get("current")):
                pass
    for http in people:
        await add_game_page(room, http, game["rooms"][0]["id"])


GAMES: dict[str, Callable[[RoomSetup], Awaitable[None]]] = {
    game.__name__: game
    for game in (snake, relay, buzzar, nightwatch, simplecity, sketch, catalogued, party)
}


@asynccontextmanager
async def set_up_room(game: str, server: RunningServer, rng: Random) -> AsyncIterator[RoomSetup]:
    async with AsyncExitStack() as stack:
        room = RoomSetup(server, rng, stack)
        await GAMES[game](room)
        room.clients.append(ClientSpec("/ws/lobby", None))
        yield room
