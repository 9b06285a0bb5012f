"""For each game, a new room and the people who will come to it, on pages and plain clients."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from random import Random
from ssl import create_default_context

import httpx

from bench.harness import moves
from bench.harness.servers import Running

# Nothing here uses TLS, but each client would otherwise spend 20 ms on loading certificates.
TLS = create_default_context()


@dataclass
class Guest:
    path: str
    move: Callable[[Random], bytes] | None
    subprotocols: list[str] = field(default_factory=list)
    greeting: list[bytes] = field(default_factory=list)
    # Only a protocol that passes large messages on can fill a stalled reader's backlog.
    may_send_bulk: bool = False


class Party:
    """One room's browsers. The first made the room, and owns it."""

    def __init__(self, server: Running, rng: Random, stack: AsyncExitStack) -> None:
        self.server, self.rng, self.stack = server, rng, stack
        self.guests: list[Guest] = []
        self.room_id = ""

    async def browser(self) -> httpx.AsyncClient:
        url = self.server.http.base_url
        http = httpx.AsyncClient(base_url=url, trust_env=False, timeout=60, verify=TLS)
        await self.stack.enter_async_context(http)
        (await http.get("/join")).raise_for_status()
        http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
        return http

    async def open_room(self, slug: str, **fields: object) -> None:
        self.owner = await self.browser()
        form = {"name": f"Soak {self.rng.getrandbits(40)}", "limit": 8, "visibility": "public"}
        reply = await self.owner.post(f"/new/{slug}", data=form | fields)
        if not reply.is_redirect:
            raise RuntimeError(f"No {slug} room was made: status {reply.status_code}.")
        self.room_id = reply.headers["Location"].split("/")[2]

    async def seat(self, http: httpx.AsyncClient) -> list[str]:
        (await http.get(f"/rooms/{self.room_id}/")).raise_for_status()
        reply = (await http.post(f"/rooms/{self.room_id}/seat")).raise_for_status()
        return ["gamesite", f"seat.{reply.json()['token']}"]

    async def invite(self, guest: Callable[[list[str]], Guest], plain: int) -> None:
        for http in (self.owner, await self.browser()):
            self.guests.append(guest(await self.seat(http)))
        self.guests += [guest([]) for _ in range(plain)]

    async def close_room(self) -> None:
        if (reply := await self.owner.post(f"/rooms/{self.room_id}/close")).is_server_error:
            reply.raise_for_status()


async def snake(party: Party) -> None:
    await party.open_room("snake", size="small", speed="normal", walls="on")
    await party.invite(partial(Guest, f"/ws/games/{party.room_id}", moves.snake), plain=3)


async def relay(party: Party) -> None:
    game = {"game": f"Soak {party.rng.getrandbits(40)}", "version": "1"}
    await party.open_room("relay", **game)
    listed = (await party.owner.get("/relay/api/v1/rooms", params=game)).raise_for_status()
    uid = listed.json()["rooms"][0]["id"]
    change = {"data": {"round": {"number": 1}}, "merge": True}
    (await party.owner.post(f"/relay/api/room/data/{uid}", json=change)).raise_for_status()
    await party.invite(partial(Guest, f"/relay/{uid}", moves.relay, may_send_bulk=True), plain=2)
    for _ in range(2):
        joined = await party.owner.post("/relay/api/v1/join", json=game | {"room": uid})
        offer = ["gamesite.relay.v1", f"seat.{joined.raise_for_status().json()['token']}"]
        move = partial(moves.library, numbers=count(1))
        party.guests.append(Guest(f"/relay/v1/{uid}", move, offer))


async def simplecity(party: Party) -> None:
    await party.open_room("simplecity", size=16)
    await party.invite(partial(Guest, f"/ws/simplecity/{party.room_id}", moves.city), plain=2)
    party.guests.append(Guest("/ws/simplecity", moves.city))


async def buzzar(party: Party) -> None:
    http = await party.browser()
    host = (await http.post("/api/game")).raise_for_status().json()
    code, user_ids = {"gameCode": host["gameCode"]}, list[str]()

    def add(keys: dict[str, str], view: str | None, move: Callable[[Random], bytes]) -> None:
        greeting = [moves.quiz_command("game.subscribe", keys, view=view)]
        party.guests.append(Guest("/ws/buzzar", move, greeting=greeting))

    add(host, "host", partial(moves.quiz_host, credentials=host, user_ids=user_ids))
    for number, view in enumerate(["phone", "phone", "phone", None, None]):
        joined = await http.post("/api/game/join", json=code | {"alias": f"Player {number}"})
        keys = code | joined.raise_for_status().json()
        user_ids.append(keys["userId"])
        add(keys, view, partial(moves.quiz_player, credentials=keys))


async def nightwatch(party: Party) -> None:
    await party.open_room("nightwatch", limit=2, level=moves.LEVEL, role="Thief")
    seat = await party.seat(party.owner)
    party.guests.append(Guest(f"/ws/nightwatch/{party.room_id}", moves.nightwatch, seat))
    codename, referee = str(party.rng.getrandbits(40)), party.rng.random() < 0.5
    for role in ("Thief", "Guard"):
        greeting = moves.nightwatch_greeting(codename, role, referee=referee)
        party.guests.append(Guest("/ws/nightwatch", moves.nightwatch, ["NTP"], greeting))


GAMES: dict[str, Callable[[Party], Awaitable[None]]] = {
    game.__name__: game for game in (snake, relay, buzzar, nightwatch, simplecity)
}


@asynccontextmanager
async def gathered(game: str, server: Running, rng: Random) -> AsyncIterator[Party]:
    async with AsyncExitStack() as stack:
        party = Party(server, rng, stack)
        await GAMES[game](party)
        party.guests.append(Guest("/ws/lobby", None))
        yield party
