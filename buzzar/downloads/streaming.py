"""Sends a file as it is made, at the pace of its reader."""

import time
from collections.abc import Iterator
from threading import Lock
from typing import IO, Self, TypeVar
from weakref import WeakSet

from asgiref.sync import sync_to_async
from django.db import connection
from django.utils.translation import gettext as _

from rooms.addresses import address_group
from rooms.ratelimit import rate_limited

T = TypeVar("T")

# A slow reader keeps a download open, with its thread and its temporary file.
MAX_OPEN_PER_ADDRESS = 4
MAX_OPEN = 32
RETRY_SECONDS = 10
WORK_SECONDS, PAUSE_SECONDS = 0.001, 0.0003


class Stream:
    """Under ASGI, Django would read a synchronous iterator to its end before it sent anything."""

    _open: WeakSet["Stream"] = WeakSet()
    _lock = Lock()

    def __init__(
        self, chunks: Iterator[bytes], address: str, file: IO[bytes] | None = None
    ) -> None:
        """`file` is closed with it."""
        self._chunks = chunks
        self._file = file
        self._group = address_group(address)

    @classmethod
    def check_limit(cls, address: str) -> None:
        with cls._lock:
            groups = [stream._group for stream in cls._open]
        if len(groups) >= MAX_OPEN or groups.count(address_group(address)) >= MAX_OPEN_PER_ADDRESS:
            raise rate_limited(_("Too many downloads are under way."), RETRY_SECONDS)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        with self._lock:
            self._open.add(self)
        if chunk := await sync_to_async(self._read)():
            return chunk
        self.close()
        raise StopAsyncIteration

    def close(self) -> None:
        """Django calls it when the response has ended, also if its reader has gone."""
        with self._lock:
            self._open.discard(self)
        self._chunks = iter(())
        if self._file:
            self._file.close()

    def _read(self) -> bytes:
        try:
            return next(self._chunks, b"")
        finally:
            connection.close()  # The reader may be slow, and the pool is small.


def with_pauses(items: Iterator[T]) -> Iterator[T]:
    """Beside a thread that never pauses, the event loop waits 5 ms after each system call."""
    pause_at = time.perf_counter() + WORK_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > pause_at:
            time.sleep(PAUSE_SECONDS)
            pause_at = time.perf_counter() + WORK_SECONDS
