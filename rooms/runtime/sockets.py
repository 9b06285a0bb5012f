"""Every socket that this worker has open."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Protocol

from django.conf import settings

from rooms.addresses import address_group, is_unlimited
from rooms.moderation.policy import policy
from rooms.runtime.closing import Close
from rooms.runtime.wire import Wire

GOODBYE_SECONDS = 3
# Workers tell each other only of addresses that have used this share of their limit.
CROWD_SHARE = 0.02


class Socket(Protocol):
    address: str
    kind: str
    wire: Wire

    def shut(self, code: Close, message: str = "") -> None: ...


def refusal_by_policy(socket: Socket) -> tuple[Close, str] | None:
    if ban := policy.address_ban(socket.address):
        return Close.BANNED, ban.explanation
    return (Close.GAME_OFF, "") if socket.kind in policy.kinds_off else None


class OpenSockets:
    def __init__(self) -> None:
        self._sockets: set[Socket] = set()
        self._by_address: Counter[str] = Counter()
        self._none_left = asyncio.Event()
        self.crowds: dict[str, int] = {}
        self.crowds_elsewhere: list[dict[str, int]] = []
        self.crowd_changed = asyncio.Event()

    def __len__(self) -> int:
        return len(self._sockets)

    def add(self, socket: Socket) -> Close | None:
        """Returns why not, if the worker or the socket's address has too many already."""
        group = address_group(socket.address)
        if len(self._sockets) >= settings.SOCKETS_PER_WORKER:
            return Close.SITE_FULL
        elsewhere = sum(crowds.get(group, 0) for crowds in self.crowds_elsewhere)
        full = self._by_address[group] + elsewhere >= settings.SOCKETS_PER_ADDRESS
        if full and not is_unlimited(socket.address):
            return Close.TOO_MANY_SOCKETS
        self._sockets.add(socket)
        self._count(group, +1)
        self._none_left.clear()
        return None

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
        if count > settings.SOCKETS_PER_ADDRESS * CROWD_SHARE:
            self.crowds[group] = count
        elif self.crowds.pop(group, None) is None:
            return
        self.crowd_changed.set()

    def enforce_policy(self) -> None:
        """Rooms see to their own sockets. Some are in none."""
        if policy.has_sanctions or policy.kinds_off:
            for socket in list(self._sockets):
                if refusal := refusal_by_policy(socket):
                    socket.shut(*refusal)

    def silence_all(self) -> None:
        """Closes every socket without sending what is waiting for it."""
        for socket in self._sockets:
            socket.wire.discard()
        for socket in list(self._sockets):
            socket.shut(Close.COME_BACK)

    async def send_all_away(self) -> None:
        for socket in list(self._sockets):
            socket.shut(Close.COME_BACK)
        if self._sockets:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._none_left.wait(), GOODBYE_SECONDS)
