"""The anonymous visitor's connections. They come from an address that no setting exempts."""

import asyncio
import socket
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from time import perf_counter

import httpx

from bench.harness.browser import TLS
from bench.harness.clients import Client, connected, count_closed, raise_open_file_limit
from bench.harness.servers import RunningServer
from bench.harness.services import HOST
from bench.harness.stats import Stats
from bench.harness.timing import run_at_rate

ADDRESS = "127.0.0.2"
SMALL_WINDOW_BYTES = 16 * 1024


@dataclass
class Visitor:
    server: RunningServer
    seconds: float
    _stack: AsyncExitStack
    # When it had its rooms and sockets, and began what the case is about.
    began_at: float = 0.0

    async def connect(self, clients: Sequence[Client]) -> None:
        await self._stack.enter_async_context(connected(clients, local_addr=(ADDRESS, 0)))

    async def flood(
        self, clients: Sequence[Client], actions: Sequence[Callable[[], None]], rate: float
    ) -> Stats:
        self.began_at = perf_counter()
        await run_at_rate(actions, rate, self.seconds)
        return {"visitor's sockets closed": count_closed(clients)}

    async def repeat(self, loops: int, request: Callable[[], Awaitable[httpx.Response]]) -> Stats:
        statuses: Counter[int] = Counter()
        self.began_at = self.began_at or perf_counter()
        deadline = perf_counter() + self.seconds

        async def loop() -> None:
            while perf_counter() < deadline:
                statuses[(await request()).status_code] += 1

        await asyncio.gather(*(loop() for _ in range(loops)))
        return {f"visitor's replies of {status}": count for status, count in statuses.items()}

    async def send_raw(self, data: bytes) -> socket.socket:
        """Opens a connection that sends this much and reads nothing."""
        raw, loop = self._stack.enter_context(socket.socket()), asyncio.get_running_loop()
        raw.setblocking(False)
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SMALL_WINDOW_BYTES)
        raw.bind((ADDRESS, 0))
        with suppress(ConnectionError):
            await loop.sock_connect(raw, (HOST, self.server.port))
            await loop.sock_sendall(raw, data)
        return raw


@asynccontextmanager
async def visitor(port: int, data: str, seconds: float) -> AsyncIterator[Visitor]:
    raise_open_file_limit()
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=None)
    transport = httpx.AsyncHTTPTransport(local_address=ADDRESS, limits=limits, verify=TLS)
    http = httpx.AsyncClient(base_url=f"http://{HOST}:{port}", transport=transport, timeout=120)
    async with http, AsyncExitStack() as stack:
        yield Visitor(RunningServer(0, port, http, data), seconds, stack)
