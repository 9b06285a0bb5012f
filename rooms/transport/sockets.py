"""Every socket that this worker has open."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Protocol

from django.conf import settings

from rooms.addresses import address_group, is_unlimited
from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.messages import Params
from rooms.transport.close_codes import CloseCode
from rooms.transport.connections import max_sockets
from rooms.transport.send_buffer import SendBuffer

CLOSE_ALL_SECONDS = 3
# Workers tell each other only of addresses that have used this share of their limit.
BUSY_SHARE = 0.02


class Socket(Protocol):
    address: str
    kind: str
    is_page: bool
    buffer: SendBuffer

    def announce(self, notice: Notice) -> None: ...

    def close_with(self, code: CloseCode, params: Params | None = None) -> None: ...


class OpenSockets:
    def __init__(self) -> None:
        # Raises RefusalError for a socket that may not be open. The worker sets it.
        self.check: Callable[[Socket], None] = lambda socket: None
        self._sockets: set[Socket] = set()
        self._by_address: Counter[str] = Counter()
        self._none_left = asyncio.Event()
        self.busy_addresses: dict[str, int] = {}
        self.busy_elsewhere: list[dict[str, int]] = []
        self.busy_changed = asyncio.Event()

    def __len__(self) -> int:
        return len(self._sockets)

    def __contains__(self, socket: Socket) -> bool:
        return socket in self._sockets

    def __iter__(self) -> Iterator[Socket]:
        return iter(list(self._sockets))

    def add(self, socket: Socket) -> None:
        """Raises RefusalError, also if the worker or the socket's address has too many already."""
        self.check(socket)
        group = address_group(socket.address)
        if len(self._sockets) >= max_sockets():
            raise RefusalError("site_full")
        elsewhere = sum(counts.get(group, 0) for counts in self.busy_elsewhere)
        full = self._by_address[group] + elsewhere >= settings.SOCKETS_PER_ADDRESS
        if full and not is_unlimited(socket.address):
            raise RefusalError("too_many_sockets")
        self._sockets.add(socket)
        self._count(group, +1)
        self._none_left.clear()

    def discard(self, socket: Socket) -> None:
        if socket not in self._sockets:
            return
        self._sockets.remove(socket)
        self._count(address_group(socket.address), -1)
        if not self._sockets:
            self._none_left.set()

    def _count(self, group: str, change: int) -> None:
        count = self._by_address[group] = self._by_address[group] + change
        if not count:
            del self._by_address[group]
        if count > settings.SOCKETS_PER_ADDRESS * BUSY_SHARE:
            self.busy_addresses[group] = count
        elif self.busy_addresses.pop(group, None) is None:
            return
        self.busy_changed.set()

    def abort_all(self) -> None:
        """Closes every socket without sending what is waiting for it."""
        for socket in self:
            socket.buffer.discard()
        for socket in self:
            socket.close_with(CloseCode.COME_BACK)

    async def close_all(self) -> None:
        for socket in self:
            socket.close_with(CloseCode.COME_BACK)
        if self._sockets:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._none_left.wait(), CLOSE_ALL_SECONDS)


open_sockets = OpenSockets()
