"""Values of which only the latest matters. They are never stored, numbered or replayed.

Those that changed go out together, in one frame for all readers. Pings tell how far each has
read, which shows a slow reader also behind a proxy or another worker.
"""

import time
from collections.abc import Callable
from math import inf
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from msgspec import Raw

from rooms.exceptions import RefusalError
from rooms.relay.library import protocol
from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection
from rooms.runtime.room import Room

FRAME_SECONDS = 1 / 30
MAX_VALUE_BYTES = 16 * 1024
MAX_TOTAL_BYTES = 256 * 1024
# How far a sender's time may be from the server's.
MAX_SKEW_MS = 1000
# A reader that has this much unread gets nothing until it has read half of it.
WINDOW_BYTES = 512 * 1024
# A small frame counts as this, so that the window is about two seconds at most.
MIN_FRAME_BYTES = 8 * 1024

_encode = msgspec.json.Encoder().encode


def milliseconds() -> int:
    return round(time.time() * 1000)


class LiveValues:
    def __init__(self, room: Room[Any], charge: Callable[[int, int], None]) -> None:
        """`charge` takes the deliveries and the bytes that a timer is going to send."""
        self._room = room
        self._charge = charge
        # By player, and the room's under None. Each is encoded as the frame has it.
        self._values: dict[str | None, Raw] = {}
        self._changed: dict[str | None, Raw] = {}
        self._size = 0
        self._mark = 0
        # The mark that each has read up to.
        self._readers: dict[Connection, int] = {}
        # The last mark that each was sent.
        self._behind: dict[Connection, int] = {}
        self._sent_at = -inf
        self._is_scheduled = False

    def set(self, owner: str | None, data: Raw, at: int | None) -> None:
        now = milliseconds()
        if at is None:
            at = now
        elif abs(at - now) > MAX_SKEW_MS:
            at = now + (MAX_SKEW_MS if at > now else -MAX_SKEW_MS)
        value = Raw(_encode((owner, at, data)))
        size = self._size + len(value) - len(self._values.get(owner, b""))
        if len(data) > MAX_VALUE_BYTES or size > MAX_TOTAL_BYTES:
            message = _("A live value may be %(one)d bytes, and a room’s together %(all)d.")
            limits = {"one": MAX_VALUE_BYTES, "all": MAX_TOTAL_BYTES}
            raise RefusalError("too_big", message % limits)
        self._values[owner] = self._changed[owner] = value
        self._size = size
        readers = len(self._readers)
        if self._is_scheduled:
            self._charge(0, readers * len(value))
        elif (wait := self._sent_at + FRAME_SECONDS - self._room.now()) > 0:
            self._charge(readers, readers * len(value))
            self._is_scheduled = True
            self._room.after(wait, self._send_changed)
        else:
            self._send_changed()

    def forget(self, owner: str | None) -> None:
        self._size -= len(self._values.pop(owner, b""))
        self._changed.pop(owner, None)

    def _send_changed(self) -> None:
        values, self._changed = list(self._changed.values()), {}
        self._is_scheduled, self._sent_at = False, self._room.now()
        if not values:
            return
        mark = self._mark = self._mark + max(sum(map(len, values)), MIN_FRAME_BYTES)
        readers = self._readers
        self._room.broadcast(json_frame(protocol.Live(mark, values)), readers, at_once=True)
        for connection in [each for each, read in readers.items() if mark - read >= WINDOW_BYTES]:
            del readers[connection]
            self._behind[connection] = mark

    def add_reader(self, connection: Connection, unread: int = 0) -> protocol.Live:
        """Returns what it must be sent first."""
        self._behind.pop(connection, None)
        self._readers[connection] = self._mark - unread
        return protocol.Live(self._mark, list(self._values.values()))

    def remove_reader(self, connection: Connection) -> None:
        self._readers.pop(connection, None)
        self._behind.pop(connection, None)

    def confirm(self, connection: Connection, mark: int) -> None:
        if (read := self._readers.get(connection)) is not None:
            self._readers[connection] = max(read, min(mark, self._mark))
        elif (unread := self._behind.get(connection, inf) - mark) < WINDOW_BYTES / 2:
            latest = self.add_reader(connection, max(0, int(unread)))
            self._room.send(connection, json_frame(latest), at_once=True)
