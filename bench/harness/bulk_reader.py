"""Parses a read of equal-sized frames in one step. picows's callback per frame is too slow."""

import asyncio
import re
from collections.abc import Callable
from typing import cast

from picows import WSMsgType

FIN_BIT = 0x80


class BulkReader(asyncio.BufferedProtocol):
    """Wraps the picows protocol, and passes on any read that is not only such frames."""

    def __init__(
        self,
        parser: asyncio.BaseProtocol,
        frame_type: WSMsgType,
        payload_size: int,
        field_size: int,
        suffix: bytes,
        on_fields: Callable[[bytes], None],
    ) -> None:
        """`on_fields` gets the `field_size` bytes before each frame's `suffix`, concatenated."""
        self.parser = cast(asyncio.BufferedProtocol, parser)
        self.on_fields = on_fields
        self.frame_size = payload_size + (2 if payload_size < 126 else 4)
        start = re.escape(bytes([FIN_BIT | frame_type.value]))
        skipped = self.frame_size - 1 - field_size - len(suffix)
        pattern = b"%b.{%d}(.{%d})%b" % (start, skipped, field_size, re.escape(suffix))
        self.find_all = re.compile(pattern, re.DOTALL).findall

    def get_buffer(self, sizehint: int) -> memoryview:
        self.buffer = cast(memoryview, self.parser.get_buffer(sizehint))
        return self.buffer

    def buffer_updated(self, nbytes: int) -> None:
        fields = self.find_all(self.buffer, 0, nbytes)
        if len(fields) * self.frame_size == nbytes:
            self.on_fields(b"".join(fields))
        else:
            self.parser.buffer_updated(nbytes)

    def connection_lost(self, exc: Exception | None) -> None:
        self.parser.connection_lost(exc)
