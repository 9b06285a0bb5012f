"""The outermost ASGI middleware: proxy headers, allowed hosts, /healthz, concurrency limits."""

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
# With separate limits, many slow sign-ins cannot block the API and the pages.
MAX_CONCURRENCY = {"api": 6, "pages": 4, "forms": 3}


class SiteMiddleware:
    def __init__(self, application: Application) -> None:
        self.application = application
        self.semaphores = {
            kind: asyncio.Semaphore(limit) for kind, limit in MAX_CONCURRENCY.items()
        }

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return
        scope = normalize_scope(scope)
        await worker.start()
        if scope["type"] == "http" and scope["path"] == "/healthz":
            # Not subject to the concurrency limit, which a hung database would exhaust.
            await send_text(send, *await health())
        elif not is_allowed_host(header(scope, "host")):
            await refuse_host(scope, send)
        elif scope["type"] == "http" and not scope["path"].startswith(settings.STATIC_URL):
            async with self.semaphores[request_kind(scope)]:
                if worker.stopping:
                    # The request's thread would wait forever for an event loop that has stopped.
                    await send_text(send, 503, "This server is restarting. Try again.")
                else:
                    await self.application(scope, receive, send)
        else:
            await self.application(scope, receive, send)

    async def drain(self) -> None:
        """Waits until all earlier requests have been answered."""
        async with AsyncExitStack() as stack:
            for kind, limit in MAX_CONCURRENCY.items():
                for _ in range(limit):
                    await stack.enter_async_context(self.semaphores[kind])


def request_kind(scope: dict[str, Any]) -> str:
    if re.match(settings.CORS_URLS_REGEX, scope["path"]):
        return "api"
    return "pages" if scope["method"] == "GET" else "forms"


def normalize_scope(scope: dict[str, Any]) -> dict[str, Any]:
    """Takes the client's address and scheme from the headers of a trusted proxy."""
    # A Unix socket has no peer address; only this machine can reach it.
    peer = scope["client"][0] if scope.get("client") else "127.0.0.1"
    if is_proxy(peer) and (forwarded := header(scope, "x-forwarded-proto")):
        secure = forwarded.lower().endswith(("https", "wss"))
    else:
        # If the proxy sends no X-Forwarded-Proto, a redirect to HTTPS would loop forever.
        secure = scope.get("scheme") in ("https", "wss") or settings.SECURE_SSL_REDIRECT
    scheme = "http" if scope["type"] == "http" else "ws"
    return scope | {
        "client": (client_address(peer, header(scope, "x-forwarded-for")), 0),
        "scheme": f"{scheme}s" if secure else scheme,
        "headers": [
            (name, clean_content_type(value) if name == b"content-type" else value)
            for name, value in scope["headers"]
        ],
    }


def clean_content_type(value: bytes) -> bytes:
    """Keeps only the `boundary` parameter. Django would run any codec that `charset` names."""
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
        await send_text(send, 400, reason)


async def send_text(send: Any, status: int, text: str) -> None:
    headers = [(b"content-type", b"text/plain"), (b"cache-control", b"no-store")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": f"{text}\n".encode()})
