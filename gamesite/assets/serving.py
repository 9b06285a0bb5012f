"""Answers for /static/VERSION/ from memory, without Django."""

import asyncio
import gzip
import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from django.conf import settings
from django.core.signing import BadSignature
from servestatic.media_types import MediaTypes  # type: ignore[import-untyped]

from gamesite.assets.files import VERSION_PATTERN, contents, version
from gamesite.assets.joining import PARAMETER, digest, read_token
from rooms.addresses import header
from rooms.scripts import NotJoinableError

Application = Callable[[Any, Any, Any], Awaitable[None]]

PATH = re.compile(rf"{re.escape(settings.STATIC_URL)}({VERSION_PATTERN})/(.+)")
CODE_SUFFIXES = (".js", ".mjs", ".css")

media_types = MediaTypes()


class File(NamedTuple):
    headers: dict[str, str]
    content: bytes
    compressed: bytes


class StaticFiles:
    """What it cannot answer goes on without its version, and browsers revalidate that."""

    def __init__(self, application: Application) -> None:
        self.application = application
        self._files: dict[tuple[str, str], File] = {}
        version()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if not (path := PATH.fullmatch(scope["path"])) or scope["method"] not in ("GET", "HEAD"):
            return await self.application(scope, receive, send)
        name, is_current = path[2], path[1] == version()
        if not is_current and name.endswith(CODE_SUFFIXES):
            return await refuse(send)
        if not is_current or name not in contents() or header(scope, "range"):
            return await self.application(
                scope | {"path": settings.STATIC_URL + name}, receive, send
            )
        parameter, _, token = scope["query_string"].decode("latin-1").partition("=")
        key = (name, token if parameter == PARAMETER else "")
        if not (file := self._files.get(key) or await asyncio.to_thread(prepare, *key)):
            return await refuse(send)
        self._files[key] = file
        return await send_file(scope, send, file)


def prepare(name: str, token: str) -> File | None:
    try:
        content = read_token(token, name) if token else contents()[name]
    except (BadSignature, NotJoinableError):
        return None
    if content is None:
        return None
    kind = media_types.get_type(name)
    headers = {
        "content-type": kind + "; charset=utf-8" * kind.startswith("text/"),
        "cache-control": "public, max-age=31536000, immutable",
        "etag": f'W/"{digest(content)}"',
        "vary": "Accept-Encoding",
        "access-control-allow-origin": "*",
        "x-content-type-options": "nosniff",
    }
    return File(headers, content, gzip.compress(content, mtime=0))


async def send_file(scope: dict[str, Any], send: Any, file: File) -> None:
    headers, body = file.headers, file.content
    if header(scope, "if-none-match") == headers["etag"]:
        return await respond(send, 304, headers)
    if "gzip" in header(scope, "accept-encoding") and len(file.compressed) < len(body):
        headers, body = headers | {"content-encoding": "gzip"}, file.compressed
    headers = headers | {"content-length": str(len(body))}
    return await respond(send, 200, headers, body if scope["method"] == "GET" else b"")


async def refuse(send: Any) -> None:
    """A page must not get another release's code. After a 503, nginx asks its next server."""
    headers = {"content-type": "text/plain", "cache-control": "no-store"}
    await respond(send, 503, headers, b"This file is of another release. Reload the page.\n")


async def respond(send: Any, status: int, headers: dict[str, str], body: bytes = b"") -> None:
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})
