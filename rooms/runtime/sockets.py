"""Every socket that this worker has open."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Protocol

from django.conf import settings

from rooms.addresses import address_group, is_unlimited
from rooms.runtime.closing import Close

GOODBYE_SECONDS = 3


class Socket(Protocol):
    address: str

    def shut(self, code: Close, message: str = "") -> None: ...


class OpenSockets:
    def __init__(self) -> None:
        self._sockets: set[Socket] = set()
        self._by_address: Counter[str] = Counter()
        self._none_left = asyncio.Event()

    def __len__(self) -> int:
        return len(self._sockets)

    def add(self, socket: Socket) -> Close | None:
        """Returns why not, if the worker or the socket's address has too many already."""
        group = address_group(socket.address)
        if len(self._sockets) >= settings.SOCKETS_PER_WORKER:
            return Close.SITE_FULL
        full = self._by_address[group] >= settings.SOCKETS_PER_ADDRESS
        if full and not is_unlimited(socket.address):
            return Close.TOO_MANY_SOCKETS
        self._sockets.add(socket)
        self._by_address[group] += 1
        self._none_left.clear()
        return None

    def discard(self, socket: Socket) -> None:
        if socket not in self._sockets:
            return
        self._sockets.remove(socket)
        group = address_group(socket.address)
        self._by_address[group] -= 1
        if not self._by_address[group]:
            del self._by_address[group]
        if not self._sockets:
            self._none_left.set()

    async def send_all_away(self) -> None:
        for socket in list(self._sockets):
            socket.shut(Close.COME_BACK)
        if self._sockets:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._none_left.wait(), GOODBYE_SECONDS)
