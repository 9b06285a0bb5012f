"""Every TCP connection from the moment it is accepted, and the bytes that wait in it.

When something runs short, the address that has the most of it loses a connection.
"""

import sys
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from django.conf import settings

from rooms.addresses import address_group, is_proxy, is_unlimited

T = TypeVar("T", bound=Hashable)

# Python's `select` takes no more on Windows, and the process exits past it.
WINDOWS_MAX_SOCKETS = 512
# For the database, Redis, static files and the listeners.
RESERVED_DESCRIPTORS = 96
# Connections that WebSockets cannot take, so that pages can still say that the site is full.
RESERVED_FOR_HTTP = 48
# Request bodies, and replies and messages that their clients have yet to read.
MAX_BUFFERED_BYTES = 128 * 1024 * 1024


def max_connections() -> int:
    if sys.platform == "win32":
        return WINDOWS_MAX_SOCKETS - RESERVED_DESCRIPTORS
    import resource

    return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - RESERVED_DESCRIPTORS


def max_sockets() -> int:
    return min(int(settings.SOCKETS_PER_WORKER), max_connections() - RESERVED_FOR_HTTP)


class OpenConnections(Generic[T]):
    def __init__(self, close: Callable[[T], None], abort: Callable[[T], None]) -> None:
        """`close` frees a connection's descriptor at once. `abort` may take a turn of the loop."""
        self._close = close
        self._abort = abort
        self._groups: dict[T, str] = {}
        self._counts: Counter[str] = Counter()
        # By address, oldest first: those that wait for their client to send or to read.
        self._idle: dict[str, dict[T, None]] = {}
        self._buffered: dict[T, int] = {}
        self._buffered_total = 0

    def add(self, connection: T, address: str) -> bool:
        """Makes room by closing an idle connection. Returns False if there is none to close."""
        group = sys.intern(address_group(address))
        is_over_own_limit = self._counts[group] >= settings.CONNECTIONS_PER_ADDRESS and not (
            is_proxy(address) or is_unlimited(address)
        )
        if is_over_own_limit or len(self._groups) >= max_connections():
            loser = group if is_over_own_limit else self._most_idle()
            if loser not in self._idle:
                return False
            self.discard(oldest := next(iter(self._idle[loser])))
            self._close(oldest)
        self._groups[connection] = group
        self._counts[group] += 1
        self.set_idle(connection, True)
        return True

    def _most_idle(self) -> str:
        return max(self._idle, key=lambda group: len(self._idle[group]), default="")

    def discard(self, connection: T) -> None:
        if connection in self._groups:
            self.set_idle(connection, False)
            self.set_buffered(connection, 0)
            group = self._groups.pop(connection)
            self._counts[group] -= 1
            if not self._counts[group]:
                del self._counts[group]

    def set_idle(self, connection: T, is_idle: bool) -> None:
        if (group := self._groups.get(connection)) is None:
            return
        idle = self._idle.setdefault(group, {})
        idle.pop(connection, None)
        if is_idle:
            idle[connection] = None
        elif not idle:
            del self._idle[group]

    def set_buffered(self, connection: T, size: int) -> None:
        self._buffered_total -= self._buffered.pop(connection, 0)
        if size and connection in self._groups:
            self._buffered[connection] = size
            self._buffered_total += size
            if self._buffered_total > MAX_BUFFERED_BYTES:
                self._free_buffers()

    def _free_buffers(self) -> None:
        """A tenth at a time, since it looks at all of them."""
        totals: Counter[str] = Counter()
        by_group: dict[str, list[T]] = {}
        for connection in sorted(self._buffered, key=self._buffered.__getitem__):
            totals[group := self._groups[connection]] += self._buffered[connection]
            by_group.setdefault(group, []).append(connection)
        while self._buffered_total > MAX_BUFFERED_BYTES * 0.9:
            group = totals.most_common(1)[0][0]
            largest = by_group[group].pop()
            totals[group] -= self._buffered[largest]
            self.discard(largest)
            self._abort(largest)
