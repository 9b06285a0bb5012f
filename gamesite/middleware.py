"""The outermost ASGI middleware: proxy headers, allowed hosts, /healthz, concurrency limits."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings

from gamesite.assets.serving import StaticFiles
from gamesite.health import health
from gamesite.hosts import is_allowed_host
from rooms.addresses import address_group, client_address, header, is_proxy
from rooms.runtime.worker import worker
from rooms.transport.request_queue import FairQueue, Slot, current_slot
from rooms.transport.uploads import in_turns, is_upload

Application = Callable[[Any, Any, Any], Awaitable[None]]

# Django gives each request a thread, and every running thread slows the rooms' event loop.
# With separate limits, slow forms and downloads cannot block the API and the pages.
MAX_CONCURRENCY = {"api": 6, "pages": 4, "forms": 3, "downloads": 2, "uploads": 2, "files": 8}


class SiteMiddleware:
    def __init__(self, application: Application) -> None:
        self.application = application
        self._queues = {kind: FairQueue(limit) for kind, limit in MAX_CONCURRENCY.items()}
        self._http = StaticFiles(self._answer_in_turn)
        self._unanswered: set[asyncio.Future[None]] = set()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return
        scope = normalize_scope(scope)
        await worker.start()
        if scope["type"] == "http" and scope["path"] == f"{settings.SITE_PATH}/healthz":
            # Not subject to the concurrency limit, which a hung database would exhaust.
            await send_text(send, *await health())
        elif not is_allowed_host(scope):
            await refuse_host(scope, send)
        elif scope["type"] == "http":
            await self._http(scope, in_turns(receive), send)
        else:
            await self.application(scope, receive, send)

    async def _answer_in_turn(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        slot = Slot(self._queues[request_kind(scope)], address_group(scope["client"][0]))
        self._unanswered.add(answered := slot.loop.create_future())
        current_slot.set(slot)
        try:
            await slot.enter(slot.home)
            if worker.stopping:
                # The request's thread would wait forever for an event loop that has stopped.
                await send_text(send, 503, "This server is restarting. Try again.")
            else:
                await self.application(scope, receive, send)
        finally:
            slot.close()
            self._unanswered.remove(answered)
            answered.set_result(None)

    async def drain(self) -> None:
        """Waits until all earlier requests have been answered."""
        if self._unanswered:
            await asyncio.wait(self._unanswered)


def request_kind(scope: dict[str, Any]) -> str:
    if scope["path"].startswith((settings.STATIC_URL, f"{settings.SITE_PATH}/catalogue/")):
        return "files"
    if scope["path"].endswith("/export"):
        return "downloads"
    if scope["method"] == "POST" and is_upload(scope["path"]):
        return "uploads"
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
        "headers": [(name, clean_header(name, value)) for name, value in scope["headers"]],
        "path": under_site_path(scope["path"]),
        # Daphne takes this from a header that any client can send.
        "root_path": "",
    }


def under_site_path(path: str) -> str:
    """The site's path may be left out, as a health check of a worker's own port does."""
    prefix = settings.SITE_PATH
    if path == prefix:
        return f"{prefix}/"
    return path if path.startswith(f"{prefix}/") else prefix + path


def clean_header(name: bytes, value: bytes) -> bytes:
    if name == b"cookie" and settings.SITE_PATH:
        # Another site of this host may use our cookies' names. Browsers send the cookie with
        # the longest path first, and Django keeps the last.
        return b"; ".join(reversed(value.split(b"; ")))
    return clean_content_type(value) if name == b"content-type" else value


def clean_content_type(value: bytes) -> bytes:
    """Keeps only the `boundary` parameter. Django would run any codec that `charset` names."""
    kind, *parameters = value.split(b";")
    boundaries = (each for each in parameters if each.strip().lower().startswith(b"boundary="))
    return b";".join([kind, *boundaries])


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
