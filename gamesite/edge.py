"""The first thing that every request and socket meets: who is asking, and for which host."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port

from gamesite.health import health
from rooms.addresses import client_address, header, is_proxy, parse_address
from rooms.runtime.worker import worker

Application = Callable[[Any, Any, Any], Awaitable[None]]

# Django gives each request a thread, and every running thread slows the rooms' event loop.
# Separate queues keep a crowd that is hashing passwords from holding up games and pages.
REQUESTS_AT_ONCE = {"api": 6, "pages": 4, "forms": 3}


class Edge:
    def __init__(self, application: Application) -> None:
        self.application = application
        self.turns = {kind: asyncio.Semaphore(most) for kind, most in REQUESTS_AT_ONCE.items()}

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return
        scope = as_the_client_sent_it(scope)
        await worker.start()
        if scope["type"] == "http" and scope["path"] == "/healthz":
            # Before the queue for turns, which a database that hangs would fill.
            await answer(send, *await health())
        elif not is_allowed_host(header(scope, "host")):
            await refuse_host(scope, send)
        elif scope["type"] == "http" and not scope["path"].startswith(settings.STATIC_URL):
            async with self.turns[kind_of_request(scope)]:
                if worker.stopping:  # Its thread would be left waiting for a loop that has ended.
                    await answer(send, 503, "This server is restarting. Try again.")
                else:
                    await self.application(scope, receive, send)
        else:
            await self.application(scope, receive, send)

    async def finish_requests(self) -> None:
        """Returns once those that came before have been answered."""
        async with AsyncExitStack() as all_turns:
            for kind, most in REQUESTS_AT_ONCE.items():
                for _ in range(most):
                    await all_turns.enter_async_context(self.turns[kind])


def kind_of_request(scope: dict[str, Any]) -> str:
    if re.match(settings.CORS_URLS_REGEX, scope["path"]):
        return "api"
    return "pages" if scope["method"] == "GET" else "forms"


def as_the_client_sent_it(scope: dict[str, Any]) -> dict[str, Any]:
    # A Unix socket has no peer address; only this machine can reach it.
    peer = scope["client"][0] if scope.get("client") else "127.0.0.1"
    if is_proxy(peer) and (forwarded := header(scope, "x-forwarded-proto")):
        secure = forwarded.lower().endswith(("https", "wss"))
    else:
        # With a proxy that does not say, a redirect to HTTPS would never end.
        secure = scope.get("scheme") in ("https", "wss") or settings.SECURE_SSL_REDIRECT
    scheme = "http" if scope["type"] == "http" else "ws"
    return scope | {
        "client": (client_address(peer, header(scope, "x-forwarded-for")), 0),
        "scheme": f"{scheme}s" if secure else scheme,
        "headers": [
            (name, plain_content_type(value) if name == b"content-type" else value)
            for name, value in scope["headers"]
        ],
    }


def plain_content_type(value: bytes) -> bytes:
    """The site reads UTF-8 only. Django would run any codec that a parameter names."""
    kind, *parameters = value.split(b";")
    boundaries = (each for each in parameters if each.strip().lower().startswith(b"boundary="))
    return b";".join([kind, *boundaries])


def is_allowed_host(host: str) -> bool:
    name = split_domain_port(host)[0].strip("[]")
    address = parse_address(name)
    if name == "localhost" or (address and address.is_loopback):
        return True
    if settings.SITE_URL:
        return name == urlsplit(settings.SITE_URL).hostname
    machine = socket.gethostname().lower()
    return address is not None or name in (machine, f"{machine}.local")


async def refuse_host(scope: dict[str, Any], send: Any) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
    else:
        reason = "This site does not answer to that host name. Its operator can set GAMESITE_URL."
        await answer(send, 400, reason)


async def answer(send: Any, status: int, text: str) -> None:
    headers = [(b"content-type", b"text/plain"), (b"cache-control", b"no-store")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": f"{text}\n".encode()})
