"""How the clients of a chaos run reach the site: through any worker, and again after a failure."""

import asyncio
import csv
import io
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from random import Random
from time import monotonic
from typing import Any, Protocol

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from bench.harness.browser import browser_at, page_subprotocols
from bench.harness.services import HOST
from bench.harness.stats import Stats

RETRY_SECONDS = 0.3

# Gets an open socket, and the time at which it was requested.
Handler = Callable[[ClientConnection, float], Awaitable[None]]


class Workload(Protocol):
    """A room and its clients."""

    @property
    def all_connected(self) -> bool: ...

    async def play(self) -> None: ...

    async def read_final_state(self) -> None: ...

    def violations(self) -> Iterator[str]: ...

    def counts(self) -> Stats: ...


@dataclass
class Cluster:
    """Sends each socket and request to a random worker, whether it is up or not."""

    ports: list[int]
    http: httpx.AsyncClient
    rng: Random
    database_url: str
    # Once set, clients stay connected but start nothing new.
    draining: asyncio.Event = field(default_factory=asyncio.Event)

    def url(self, scheme: str, path: str) -> str:
        return f"{scheme}://{HOST}:{self.rng.choice(self.ports)}{path}"

    def browser(self) -> AbstractAsyncContextManager[httpx.AsyncClient]:
        """It has a worker of its own for paths. Its cookies are good on every worker."""
        return browser_at(self.url("http", ""))

    async def post(self, path: str, body: object) -> httpx.Response | None:
        with suppress(httpx.TransportError):
            response = await self.http.post(self.url("http", path), json=body)
            return response if response.status_code == 200 else None
        return None

    async def post_with_retry(self, path: str, body: object) -> httpx.Response:
        while (response := await self.post(path, body)) is None:  # noqa: ASYNC110
            await asyncio.sleep(RETRY_SECONDS)
        return response

    async def ask_as(
        self, visitor: httpx.AsyncClient, method: str, path: str, **form: str
    ) -> httpx.Response:
        """Repeats a browser's request until it succeeds."""
        while True:
            with suppress(httpx.TransportError):
                response = await visitor.request(method, self.url("http", path), data=form)
                if response.status_code == 200:
                    return response
            await asyncio.sleep(RETRY_SECONDS)

    async def export(self, host: dict[str, str], table: str) -> list[dict[str, str]]:
        """The rows of one of a quiz's tables."""
        response = await self.post_with_retry("/api/game/export", host | {"table": table})
        return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))

    async def keep_connected(self, path: str, handler: Handler, page_key: str = "") -> None:
        offer: Any = page_subprotocols(page_key) if page_key else None
        while True:
            requested_at, url = monotonic(), self.url("ws", path)
            opening = connect(
                url, subprotocols=offer, proxy=None, open_timeout=None, ping_interval=None
            )
            with suppress(OSError, WebSocketException):
                async with opening as socket:
                    await handler(socket, requested_at)
            await asyncio.sleep(self.rng.uniform(0, 2 * RETRY_SECONDS))


async def send(socket: ClientConnection, message: object) -> None:
    """Ignores a closed socket. The reader sees the close too, after all earlier messages."""
    with suppress(WebSocketException):
        await socket.send(json.dumps(message))


async def command(socket: ClientConnection, name: str, payload: object) -> None:
    await send(socket, {"destination": f"buzzar.{name}", "payload": payload})
