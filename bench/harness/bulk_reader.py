"""Takes whole reads of equal-sized frames past picows, whose callback for each costs too much."""

import asyncio
import re
from collections.abc import Callable
from typing import cast

from picows import WSMsgType

FINAL = 0x80


class Sieve(asyncio.BufferedProtocol):
    """Stands between a transport and picows. Any other read goes on to picows, in its turn."""

    def __init__(
        self,
        parser: asyncio.BaseProtocol,
        frame_type: WSMsgType,
        payload_size: int,
        wanted: int,
        ending: bytes,
        on_found: Callable[[bytes], None],
    ) -> None:
        """`on_found` gets the `wanted` bytes before each frame's `ending`, joined."""
        self.parser = cast(asyncio.BufferedProtocol, parser)
        self.on_found = on_found
        self.frame_size = payload_size + (2 if payload_size < 126 else 4)
        start = re.escape(bytes([FINAL | frame_type.value]))
        skipped = self.frame_size - 1 - wanted - len(ending)
        pattern = b"%b.{%d}(.{%d})%b" % (start, skipped, wanted, re.escape(ending))
        self.find_all = re.compile(pattern, re.DOTALL).findall

    def get_buffer(self, sizehint: int) -> memoryview:
        self.buffer = cast(memoryview, self.parser.get_buffer(sizehint))
        return self.buffer

    def buffer_updated(self, nbytes: int) -> None:
        found = self.find_all(self.buffer, 0, nbytes)
        if len(found) * self.frame_size == nbytes:
            self.on_found(b"".join(found))
        else:
            self.parser.buffer_updated(nbytes)

    def connection_lost(self, exc: Exception | None) -> None:
        self.parser.connection_lost(exc)
