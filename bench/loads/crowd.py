"""Many phones scan a quiz's code at once, while another quiz runs on the same worker.

Chromium joins first. Each phone then repeats its requests, and opens the socket. All share one
address, as behind one router, and its limits are on.
"""

import asyncio
from argparse import ArgumentParser, Namespace
from time import perf_counter

import msgspec

from bench.harness.clients import connected, count_closed, raise_open_file_limit
from bench.harness.phone import Request, phone
from bench.harness.replay import Replay
from bench.harness.servers import gamesite
from bench.harness.stats import CPU_STEAL, Stats, UsageMeter, percentiles
from bench.loads.buzzar import QuizPage, create_quiz, start_round, subscribe
from bench.loads.join import invite_link

ROUND_SECONDS = 0.1
# Phones get an update at most every 100 ms, and the quiz has just told them who is there.
SETTLING_SECONDS = 1
TIMEOUT_SECONDS = 180


class JoiningPage(QuizPage):
    def __init__(self, url: str, credentials: dict[str, str]) -> None:
        super().__init__(url, "phone", credentials)
        self.is_seated = asyncio.Event()

    def receive(self, text: bytes) -> None:
        # Decoding what follows would take the generator's time from those who still join.
        if not self.is_seated.is_set() and b"buzzar.game.view" in text:
            self.is_seated.set()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--phones", type=int, default=200)
    parser.add_argument("--playing", type=int, default=20, help="phones in the running quiz")
    parser.add_argument("--language", default="en")


async def run(options: Namespace) -> Stats:
    raise_open_file_limit()
    async with asyncio.timeout(TIMEOUT_SECONDS), gamesite(GAMESITE_UNLIMITED_IPS="") as server:
        quiz, _phones = await create_quiz(server, [])
        async with phone(options.language) as first:
            await first.join(invite_link(server, quiz))
            requests = first.take_requests()
        files, meter = [each for each in requests if each.is_file], UsageMeter(server.pid)
        await asyncio.gather(*(Replay(server.port).run(files) for _ in range(options.phones)))
        stats: Stats = {
            "requests a phone": len(requests),
            "files a phone": len(files),
            "server CPU for the files alone, s": meter.server_seconds() - meter.server_before,
        }
        host, playing = await create_quiz(server, [server.port] * options.playing)
        async with connected([quiz, host, *playing]):
            await subscribe([quiz, host, *playing])
            await asyncio.sleep(SETTLING_SECONDS)
            meter = UsageMeter(server.pid)
            joins = asyncio.gather(
                *(join(server.port, quiz, requests) for _ in range(options.phones))
            )
            delays = []
            while not joins.done():
                delays.append(await time_round(host, playing))
                await asyncio.wait([joins], timeout=ROUND_SECONDS)
            pages, seated_at = zip(*joins.result(), strict=True)
            return stats | {
                "all seated after, s": max(seated_at) - meter.started,
                "server CPU until then, s": meter.server_seconds() - meter.server_before,
                **percentiles("running quiz, next round to the last phone", delays),
                CPU_STEAL: meter.read(0)[CPU_STEAL],
                "sockets closed": count_closed([*pages, *playing]),
            }


async def join(port: int, quiz: QuizPage, requests: list[Request]) -> tuple[QuizPage, float]:
    seat = msgspec.json.decode(await Replay(port).run(requests))
    page = JoiningPage(quiz.url, {"gameCode": quiz.credentials["gameCode"], **seat})
    await page.connect()
    page.subscribe()
    await page.is_seated.wait()
    return page, perf_counter()


async def time_round(host: QuizPage, phones: list[QuizPage]) -> float:
    started = perf_counter()
    await start_round(host, phones, "Buzz")
    return max(each.received_at for each in phones) - started
