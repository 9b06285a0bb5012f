"""A quiz in which all players buzz or answer at nearly the same time.

The clients behave like the site's phone and host pages. Some connect through a delaying proxy,
so that the server holds every buzz as long as it would on slow Wi-Fi.
"""

import asyncio
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from secrets import token_hex
from time import perf_counter, time
from typing import Any

import msgspec

from bench.harness.browser import browser, page_subprotocols, redirected_room_id
from bench.harness.clients import Client, connected, count_closed
from bench.harness.messages import merged_view, page_request, quiz_command
from bench.harness.proxy import Proxy
from bench.harness.server_clock import QUICK_SYNC_MS, SYNC_MS, ServerClock
from bench.harness.servers import RunningServer, gamesite
from bench.harness.services import HOST
from bench.harness.stats import Stats, percentiles
from bench.harness.timing import run_at_rate, wait_until

TIMEOUT_SECONDS = 20
QUIET_SECONDS = 0.5

View = dict[str, Any]


class QuizPage(Client):
    """Like quiz-client.js: its key is a subprotocol, and its commands use the page envelope."""

    def __init__(self, url: str, view_name: str, credentials: dict[str, str]) -> None:
        key = credentials["adminKey" if view_name == "host" else "userKey"]
        super().__init__(url, page_subprotocols(key))
        self.view_name = view_name
        self.credentials = credentials
        self.view: View = {}
        self.commands = self.bytes = 0
        self.received_at = 0.0

    def subscribe(self) -> None:
        self.send(quiz_command("game.subscribe", self.credentials, view=self.view_name))

    def command(self, name: str, **payload: object) -> None:
        self.commands += 1
        text = quiz_command(name, self.credentials, round=self.view["round"]["serial"], **payload)
        self.send(page_request(self.commands, token_hex(8), text))

    def receive(self, text: bytes) -> None:
        self.bytes += len(text)
        self.received_at = perf_counter()
        message = msgspec.json.decode(text)
        self.handle(message.get("destination"), message.get("payload"))

    def handle(self, destination: str | None, payload: Any) -> None:
        if destination == "buzzar.game.view":
            self.view = merged_view(self.view, payload)


class SyncedPhone(QuizPage):
    """Also follows the server's clock and stamps its presses, as the phone page does."""

    def __init__(self, page: QuizPage) -> None:
        super().__init__(page.url, "phone", page.credentials)
        self.clock = ServerClock()

    def subscribe(self) -> None:
        self.ask_time()
        super().subscribe()

    def ask_time(self) -> None:
        self.send(quiz_command("game.time", self.credentials, sentAt=perf_counter() * 1000))

    def handle(self, destination: str | None, payload: Any) -> None:
        super().handle(destination, payload)
        if destination == "buzzar.game.view":
            self.clock.add(payload["now"], self.received_at * 1000)
        elif destination == "buzzar.time":
            self.clock.add(payload["now"], self.received_at * 1000, payload["sentAt"])
            pause = QUICK_SYNC_MS if self.clock.needs_samples else SYNC_MS
            asyncio.get_running_loop().call_later(pause / 1000, self.ask_time)

    def opens_at(self) -> float:
        """When its buzzer opens, by `perf_counter`."""
        return float((self.view["round"]["opensAt"] or 0) - self.clock.at(0)) / 1000

    def buzz(self, pressed_at: float) -> None:
        self.command("participant.buzz", pressedAt=round(self.clock.at(pressed_at * 1000)))


async def create_quiz(server: RunningServer, ports: list[int]) -> tuple[QuizPage, list[QuizPage]]:
    """Returns the host's page, and a phone for each port. They are not connected yet."""
    game = (await server.http.post("/api/game")).raise_for_status().json()
    # The REST API does not tell the room's id, but the host's link redirects to it.
    async with browser(server) as http:
        link = {"secret": f"{game['gameCode']}.{game['adminKey']}"}
        room_id = redirected_room_id(await http.post("/buzzar/host", data=link))
    return await join_quiz(server, room_id, game, ports)


async def join_quiz(
    server: RunningServer, room_id: str, game: dict[str, str], ports: list[int]
) -> tuple[QuizPage, list[QuizPage]]:
    path = f"/ws/buzzar/{room_id}"
    code, phones = {"gameCode": game["gameCode"]}, []
    for number, port in enumerate(ports):
        joining = code | {"alias": f"Player {number}"}
        seat = (await server.http.post("/api/game/join", json=joining)).raise_for_status().json()
        phones.append(QuizPage(f"ws://{HOST}:{port}{path}", "phone", code | seat))
    return QuizPage(server.socket_url(path), "host", game), phones


async def wait_for_view(pages: Sequence[QuizPage], condition: Callable[[View], object]) -> None:
    if not await wait_until(lambda: all(condition(page.view) for page in pages), TIMEOUT_SECONDS):
        raise RuntimeError("Some pages did not receive the expected view.")


async def subscribe(pages: list[QuizPage]) -> None:
    for page in pages:
        page.subscribe()
    await wait_for_view(pages, bool)


async def wait_for_clocks(phones: list[SyncedPhone]) -> None:
    if not await wait_until(
        lambda: not any(each.clock.needs_samples for each in phones), TIMEOUT_SECONDS
    ):
        raise RuntimeError("Some phones did not learn the server's time.")


async def start_round(host: QuizPage, phones: Sequence[QuizPage], kind: str) -> None:
    serial = host.view["round"]["serial"] + 1
    host.command("game.nextRound", questionType=kind)
    await wait_for_view([host, *phones], lambda view: view["round"]["serial"] == serial)
    # The server is on this machine, and its clock is the time of day.
    await asyncio.sleep((host.view["round"]["opensAt"] or 0) / 1000 - time())


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--slow", type=int, default=10, help="players with a 200 ms round trip")
    parser.add_argument("--within", type=float, default=0.1, help="seconds in which all act")
    parser.add_argument("--rounds", type=int, default=5, help="of each type")


async def run(options: Namespace) -> Stats:
    async with gamesite() as server, Proxy(server.port, delay=0.1) as proxy:
        ports = [proxy.port if n < options.slow else server.port for n in range(options.players)]
        host, phones = await create_quiz(server, ports)
        async with connected([host, *phones]):
            await subscribe([host, *phones])
            buzzing = await measure(host, phones, "Buzz", options)
            writing = await measure(host, phones, "Question", options)
            return buzzing | writing | {"sockets closed": count_closed(phones)}


async def measure(host: QuizPage, phones: list[QuizPage], kind: str, options: Namespace) -> Stats:
    label, part = ("buzz", "place") if kind == "Buzz" else ("answer", "answer")
    # Each command's text is its sender's id, which an answer stores and a buzz ignores.
    actions = [
        partial(phone.command, f"participant.{label}", text=phone.credentials["userId"])
        for phone in phones
    ]
    latencies, max_bytes, mismatches = [], 0, 0
    for _ in range(options.rounds):
        for phone in phones:
            phone.bytes = 0
        await start_round(host, phones, kind)
        await run_at_rate(actions, 1 / options.within, options.within)
        last_press = perf_counter()
        await wait_for_view(phones, lambda view: view["you"][part])
        await asyncio.sleep(QUIET_SECONDS)
        latencies += [max(0, page.received_at - last_press) for page in phones]
        max_bytes = max(max_bytes, *(phone.bytes for phone in phones))
        mismatches += count_mismatches(host, phones)
    return {
        **percentiles(f"last {label} to a phone's last news", latencies),
        f"most that a phone got in one {label} round, KB": max_bytes / 1000,
        f"phones that differ from the host on their {label}": mismatches,
    }


def count_mismatches(host: QuizPage, phones: list[QuizPage]) -> int:
    at_host = {buzz["id"]: buzz["place"] for buzz in host.view["buzzes"]}
    at_host |= {each: group["text"] for group in host.view["answers"] for each in group["ids"]}

    def at_phone(you: View) -> object:
        return you["answer"] or you["place"]["number"]

    return sum(at_host.get(p.credentials["userId"]) != at_phone(p.view["you"]) for p in phones)
