"""The innocent quiz. Its phones change their answers, and somebody keeps loading the lobby."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from time import perf_counter

import httpx

from bench.harness.clients import connected, count_closed
from bench.harness.servers import METRICS_TOKEN, RunningServer
from bench.harness.stats import Stats, percentiles
from bench.harness.timing import run_at_rate, wait_until
from bench.loads.buzzar import QuizPage, create_quiz, start_round, subscribe

PHONES = 20
ANSWERS_PER_SECOND = 2
MAX_SECONDS = 600
PROBE_SECONDS = 0.5
ACK_P99 = "acknowledgement p99, ms"
ERRORS = "quiz's errors"


class TimedPhone(QuizPage):
    def __init__(self, page: QuizPage) -> None:
        super().__init__(page.url, page.view_name, page.credentials)
        self.unanswered: deque[float] = deque()
        # When each answer was sent, and how long its acknowledgement took.
        self.delays: list[tuple[float, float]] = []

    def answer(self) -> None:
        self.unanswered.append(perf_counter())
        self.command("participant.answer", text=f"Answer {self.commands}")

    def receive(self, text: bytes) -> None:
        super().receive(text)
        if text.startswith(b'{"site":"ack"'):
            sent_at = self.unanswered.popleft()
            self.delays.append((sent_at, self.received_at - sent_at))


class Bystander:
    def __init__(self, server: RunningServer, phones: list[TimedPhone]) -> None:
        self.overloaded_seconds = 0.0
        self._http = server.http
        self._phones = phones
        self._lobby_delays: list[float] = []
        self._failed_requests = 0

    async def play(self, until: Callable[[], bool]) -> Stats:
        phones = self._phones
        answers = [phone.answer for phone in phones]
        await asyncio.gather(
            run_at_rate(answers, ANSWERS_PER_SECOND, MAX_SECONDS, until), self._browse(until)
        )
        await wait_until(lambda: not any(phone.unanswered for phone in phones), 10)
        unanswered = sum(len(phone.unanswered) for phone in phones)
        return {
            **percentiles("lobby", self._lobby_delays),
            ERRORS: unanswered + count_closed(phones) + self._failed_requests,
        }

    def acknowledgements(self, began_at: float = 0.0) -> Stats:
        delays = [each for phone in self._phones for each in phone.delays]
        stats = percentiles("acknowledgement", (delay for at, delay in delays if at >= began_at))
        if setup := [delay for at, delay in delays if at < began_at]:
            stats["acknowledgement p99 during the setup, ms"] = percentiles("", setup)[" p99, ms"]
        return stats

    async def _browse(self, until: Callable[[], bool]) -> None:
        while not until():
            started = perf_counter()
            await self._get("/")
            self._lobby_delays.append(perf_counter() - started)
            await self._get("/healthz")
            metrics = await self._get("/metrics", Authorization=f"Bearer {METRICS_TOKEN}")
            await asyncio.sleep(PROBE_SECONDS)
            if re.search(r"^gamesite_overloaded\S* 1", metrics, re.MULTILINE):
                self.overloaded_seconds += perf_counter() - started

    async def _get(self, path: str, **headers: str) -> str:
        try:
            reply = await self._http.get(path, headers=headers | {"Connection": "close"})
            return reply.raise_for_status().text
        except httpx.HTTPError:
            self._failed_requests += 1
            return ""


@asynccontextmanager
async def bystander(server: RunningServer) -> AsyncIterator[Bystander]:
    host, pages = await create_quiz(server, [server.port] * PHONES)
    phones = [TimedPhone(page) for page in pages]
    async with connected([host, *phones]):
        await subscribe([host, *phones])
        await start_round(host, list(phones), "Question")
        yield Bystander(server, phones)
