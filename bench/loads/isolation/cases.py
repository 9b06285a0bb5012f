"""The costly things that one visitor can do."""

import asyncio
import socket
import subprocess
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import cycle
from time import perf_counter
from typing import Any

import httpx
from msgspec.json import encode

from bench.harness.clients import Client
from bench.harness.servers import GAMESITE, gamesite_environment
from bench.harness.stats import Stats
from bench.harness.timing import run_at_rate, wait_until
from bench.loads.buzzar import QuizPage, create_quiz, start_round, subscribe, wait_for_view
from bench.loads.isolation.visitor import Visitor

LIBRARY = "/relay/api/v1"
GAME = {"game": "Isolation"}
REQUEST = b"GET /ws/lobby HTTP/1.1\r\nHost: localhost\r\n"
FILL_SECONDS = 300
BLOCK_WORD = "BlockedWord.objects.create(word='zounds')"

# Quizzes


class LazyPage(QuizPage):
    """Stops parsing, so that the visitor keeps up its rate."""

    is_lazy = history_is_full = False

    def receive(self, text: bytes) -> None:
        self.history_is_full |= b"history_full" in text
        if not self.is_lazy:
            super().receive(text)


async def open_question(visitor: Visitor, players: int = 500) -> tuple[LazyPage, list[LazyPage]]:
    first, others = await create_quiz(visitor.server, [visitor.server.port] * players)
    pages = [LazyPage(page.url, page.view_name, page.credentials) for page in [first, *others]]
    await visitor.connect(pages)
    await subscribe(list(pages))
    await start_round(pages[0], list(pages[1:]), "Question")
    for phone in pages[1:]:
        phone.is_lazy = True
    return pages[0], pages[1:]


async def equal_answers(visitor: Visitor) -> tuple[LazyPage, Callable[[], None]]:
    """Returns the host, and what changes the mark of all 500."""
    host, phones = await open_question(visitor)
    for phone in phones:
        phone.command("participant.answer", text="Paris")
    await wait_for_view([host], lambda view: sum(len(g["ids"]) for g in view["answers"]) == 500)
    host.command("game.disableUserInput")
    host.is_lazy, verdicts = True, cycle([True, False])
    user_id = phones[0].credentials["userId"]
    return host, lambda: host.command("game.mark", userId=user_id, right=next(verdicts))


async def marks(visitor: Visitor) -> Stats:
    """A quiz of 500 with equal answers, whose host flips their mark 180 times a second."""
    host, flip = await equal_answers(visitor)
    return await visitor.flood([host], [flip], 180)


async def exports(visitor: Visitor) -> Stats:
    """That quiz with its history full. Its host downloads tables, four at a time."""
    host, flip = await equal_answers(visitor)
    await run_at_rate([flip], 30, FILL_SECONDS, until=lambda: host.history_is_full)
    if not host.history_is_full:
        raise RuntimeError("The quiz's history did not fill up.")
    wishes = cycle([{"table": "rounds"}, {"table": "ledger"}, {"table": "answers"}])
    http = visitor.server.http

    async def download() -> httpx.Response:
        body = host.credentials | next(wishes)
        async with http.stream("POST", "/api/game/export", json=body) as reply:
            async for _chunk in reply.aiter_raw():
                pass
        return reply

    return await visitor.repeat(4, download)


async def answers(visitor: Visitor) -> Stats:
    """500 phones each change their answer 10 times a second."""
    host, phones = await open_question(visitor)
    host.is_lazy = True

    def change(phone: QuizPage) -> None:
        phone.command("participant.answer", text=f"Answer {phone.commands}")

    return await visitor.flood(phones, [partial(change, phone) for phone in phones], 10)


async def blocked_word(visitor: Visitor) -> Stats:
    """A player sends a blocked word to a game that calls `hear`, 180 times a second."""
    command = [str(GAMESITE), "shell", "--command", BLOCK_WORD]
    env = gamesite_environment(visitor.server.data)
    await asyncio.to_thread(subprocess.run, command, env=env, check=True, capture_output=True)
    _host, phones = await open_question(visitor, 5)
    curse = partial(phones[0].command, "participant.answer", text="Zounds")
    return await visitor.flood(phones, [curse], 180)


# The library


class LibraryClient(Client):
    def __init__(self, visitor: Visitor, ticket: dict[str, Any]) -> None:
        url = visitor.server.socket_url(f"/relay/v1/{ticket['id']}")
        super().__init__(url, ["gamesite.relay.v1", f"seat.{ticket['token']}"])
        self.requests = 0

    def request(self, kind: str, **fields: object) -> None:
        self.requests += 1
        self.send(encode({"t": kind, "n": self.requests, **fields}))
        if self.requests % 20 == 0:
            self.send(b'{"t":"ping"}')


async def library_room(visitor: Visitor, players: int, **wish: object) -> dict[str, Any]:
    reply = await visitor.server.http.post(
        f"{LIBRARY}/rooms", json=GAME | {"limit": players, **wish}
    )
    ticket: dict[str, Any] = reply.raise_for_status().json()
    return ticket


async def library_players(visitor: Visitor, players: int) -> list[LibraryClient]:
    tickets = [await library_room(visitor, players)]
    for _ in range(players - 1):
        wish = GAME | {"room": tickets[0]["id"]}
        reply = await visitor.server.http.post(f"{LIBRARY}/join", json=wish)
        tickets.append(reply.raise_for_status().json())
    return [LibraryClient(visitor, ticket) for ticket in tickets]


async def library(visitor: Visitor) -> Stats:
    """50 rooms of 8 set state 20 times a second."""
    clients = [client for _ in range(50) for client in await library_players(visitor, 8)]
    await visitor.connect(clients)

    def move(number: int, client: LibraryClient) -> None:
        client.request("set", patch={f"player {number % 8}": {"x": perf_counter(), "y": number}})

    return await visitor.flood(clients, [partial(move, *each) for each in enumerate(clients)], 20)


async def chat(visitor: Visitor) -> Stats:
    """A room of 8, in which each sends 180 chat lines a second."""
    await visitor.connect(clients := await library_players(visitor, 8))
    lines = [partial(client.request, "say", text="Hello") for client in clients]
    return await visitor.flood(clients, lines, 180)


# Passwords


async def password_joins(visitor: Visitor) -> Stats:
    """60 loops join a full room with its right password."""
    ticket = await library_room(visitor, 1, password="sesame")
    await visitor.connect([owner := LibraryClient(visitor, ticket)])
    pinging = run_at_rate([partial(owner.send, b'{"t":"ping"}')], 1, visitor.seconds)
    wish = GAME | {"room": ticket["id"], "password": "sesame"}
    join = partial(visitor.server.http.post, f"{LIBRARY}/join", json=wish)
    return (await asyncio.gather(visitor.repeat(60, join), pinging))[0]


async def password_rooms(visitor: Visitor) -> Stats:
    """60 loops create rooms with a password, up to the limit on rooms and past it."""
    create = partial(visitor.server.http.post, f"{LIBRARY}/rooms", json=GAME | {"password": "x"})
    first = await visitor.repeat(60, create)
    return first | await visitor.repeat(60, create)


# Connections


async def hold(visitor: Visitor, connections: list[socket.socket], drip: bytes = b"") -> Stats:
    """Waits for the server to close them all, for at most two deadlines."""
    started, established = perf_counter(), b"\x01"

    def count_open() -> int:
        states = (raw.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1) for raw in connections)
        return sum(state == established for state in states)

    for _ in range(3):
        if await wait_until(lambda: not count_open(), 20):
            break
        for raw in connections:
            with suppress(OSError):
                raw.send(drip)
    return {"visitor's connections left": count_open(), "closed after, s": perf_counter() - started}


async def unread_replies(visitor: Visitor) -> Stats:
    """20 connections each pipeline 600 requests for 250 KB, and read nothing."""
    http, room = visitor.server.http, GAME | {"version": "1", "name": "Large"}
    uid = (await http.post("/relay/api/room", json=room)).json()["data"]["uid"]
    path = f"/relay/api/room/data/{uid}"
    (await http.post(path, json={"data": {"x": "x" * 250_000}})).raise_for_status()
    requests = f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 600
    return await hold(visitor, [await visitor.send_raw(requests) for _ in range(20)])


async def handshakes(visitor: Visitor) -> Stats:
    """3,000 unfinished handshakes."""
    return await hold(
        visitor, [await visitor.send_raw(REQUEST + b"X: ") for _ in range(3000)], b"x"
    )


async def bodies(visitor: Visitor) -> Stats:
    """500 unfinished bodies of 1 MB, each fed a byte every 20 s."""
    start = b"POST /api/game HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1040000\r\n\r\n"
    return await hold(
        visitor, [await visitor.send_raw(start + b"x" * 10**6) for _ in range(500)], b"x"
    )


async def bad_upgrades(visitor: Visitor) -> Stats:
    """100 upgrade requests a second that have no key."""
    deadline, sent = perf_counter() + visitor.seconds, 0
    while perf_counter() < deadline:
        await visitor.send_raw(REQUEST + b"Upgrade: websocket\r\nConnection: Upgrade\r\n\r\n")
        sent += 1
        await asyncio.sleep(0.01)
    return {"visitor's requests": sent}


CASES: dict[str, Callable[[Visitor], Awaitable[Stats]]] = {
    "marks": marks,
    "exports": exports,
    "unread-replies": unread_replies,
    "answers": answers,
    "password-joins": password_joins,
    "password-rooms": password_rooms,
    "library": library,
    "handshakes": handshakes,
    "handshakes-1024": handshakes,
    "bodies": bodies,
    "blocked-word": blocked_word,
    "chat": chat,
    "bad-upgrades": bad_upgrades,
}
# The server's limit on open files, where a case lowers it.
FEW_DESCRIPTORS = {"handshakes-1024": 1024}
