"""The routes whose request bodies may be larger, and take longer to arrive."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from rooms.exceptions import RefusalError

# An upload gets this much time beyond an ordinary request's, for what has arrived.
MIN_UPLOAD_BYTES_PER_SECOND = 32 * 1024
BYTES_PER_TURN = 512 * 1024

Receive = Callable[[], Awaitable[dict[str, Any]]]


def is_upload(path: str) -> bool:
    return re.match(settings.UPLOAD_URLS_REGEX, path) is not None


def in_turns(receive: Receive) -> Receive:
    """The whole body is waiting, so Django would write it to disk without letting rooms run."""
    received = 0

    async def receive_in_turns() -> dict[str, Any]:
        nonlocal received
        if received >= BYTES_PER_TURN:
            received = 0
            await asyncio.sleep(0)
        message = await receive()
        received += len(message.get("body", b""))
        return message

    return receive_in_turns


def check_upload_size(request: HttpRequest) -> None:
    """Django does not limit a form's files, and one past the limit arrives cut short."""
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > settings.UPLOAD_BYTES:
        raise RefusalError("too_big", cause="request_too_big", max=settings.UPLOAD_BYTES)
