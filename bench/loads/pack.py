"""Phones answer a pack's choice questions. Measures from the close until each sees its mark."""

from argparse import ArgumentParser, Namespace
from functools import partial
from time import perf_counter

from bench.harness.browser import browser
from bench.harness.clients import connected, count_closed
from bench.harness.packs import add_questions, host_pack, new_pack
from bench.harness.servers import gamesite
from bench.harness.stats import FAILED, Stats, percentiles
from bench.harness.timing import run_at_rate
from bench.loads.buzzar import QuizPage, join_quiz, subscribe, wait_for_view
from buzzar.rules.pack import Question

QUESTION = Question(text="Which?", options=["This", "That", "Both", "Neither"], right=[1])
MAX_MS = 1000


class MarkedPhone(QuizPage):
    marked_at = 0.0

    def receive(self, text: bytes) -> None:
        super().receive(text)
        if not self.view.get("you", {}).get("mark"):
            self.marked_at = 0.0
        elif not self.marked_at:
            self.marked_at = self.received_at


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=int, default=500)
    parser.add_argument("--within", type=float, default=1, help="seconds in which all answer")
    parser.add_argument("--questions", type=int, default=10)


async def run(options: Namespace) -> Stats:
    async with gamesite() as server:
        async with browser(server) as http:
            await add_questions(http, uid := await new_pack(http), [QUESTION] * options.questions)
            room_id, game = await host_pack(http, uid)
        host, pages = await join_quiz(server, room_id, game, [server.port] * options.players)
        phones = [MarkedPhone(page.url, page.view_name, page.credentials) for page in pages]
        async with connected([host, *phones]):
            await subscribe([host, *phones])
            delays = []
            for _ in range(options.questions):
                delays += await play_question(host, phones, options.within)
            closed = count_closed(phones)
    expected = (options.questions * (index % 4 == 1) for index in range(options.players))
    wrong = sum(p.view["you"]["points"] != each for p, each in zip(phones, expected, strict=True))
    stats = percentiles("close to mark", delays) | {"wrong totals": wrong, "sockets closed": closed}
    return stats | {FAILED: wrong + closed + (1000 * max(delays) > MAX_MS)}


async def play_question(host: QuizPage, phones: list[MarkedPhone], within: float) -> list[float]:
    while (action := host.view["guide"]["action"]) != "close":
        host.command("game.advance")
        await wait_for_view([host], lambda view: view["guide"]["action"] != action)
    await wait_for_view(list(phones), lambda view: view["round"]["open"])
    taps = [
        partial(phone.command, "participant.answer", choices=[index % 4])
        for index, phone in enumerate(phones)
    ]
    await run_at_rate(taps, 1 / within, within)
    await wait_for_view([host], lambda view: view["answered"] == len(phones))
    closed_at = perf_counter()
    host.command("game.advance")
    await wait_for_view(list(phones), lambda view: view["you"]["mark"])
    return [phone.marked_at - closed_at for phone in phones]
