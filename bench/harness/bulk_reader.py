"""Parses a read of equal-sized frames in one step. picows's callback per frame is too slow."""

import asyncio
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import cast

from picows import WSMsgType

FIN_BIT = 0x80
# Of a frame whose payload is under 126 bytes.
HEADER_BYTES = 2
# All sockets share it, since each read is handled before the next.
BUFFER = memoryview(bytearray(256 * 1024))


@lru_cache(maxsize=1000)
def layout(before: int, field_size: int, after: int, frames: int) -> struct.Struct:
    return struct.Struct(f"{before}x{field_size}s{after}x" * frames)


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
        self.frame_size = payload_size + (HEADER_BYTES if payload_size < 126 else 4)
        self.suffix_at = self.frame_size - len(suffix)
        self.shape = self.suffix_at - field_size, field_size, len(suffix)
        self.first_byte, self.marker = bytes([FIN_BIT | frame_type.value]), suffix[:1]
        # The start of a frame, with which the last read ended.
        self.unfinished = b""

    def get_buffer(self, sizehint: int) -> memoryview:
        return BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        size, data = self.frame_size, self.unfinished + BUFFER[:nbytes]
        frames = len(data) // size
        end = frames * size
        self.unfinished = b""
        if not (
            frames
            and data[:end:size] == self.first_byte * frames
            and data[self.suffix_at : end : size] == self.marker * frames
        ):
            self.pass_on(data)
            return
        self.on_fields(b"".join(layout(*self.shape, frames).unpack_from(data)))
        if rest := data[end:]:
            if data.startswith(rest[:HEADER_BYTES]):
                self.unfinished = rest
            else:
                self.pass_on(rest)

    def pass_on(self, data: bytes) -> None:
        while data:
            buffer = cast(memoryview, self.parser.get_buffer(len(data)))
            size = min(len(buffer), len(data))
            buffer[:size], data = data[:size], data[size:]
            self.parser.buffer_updated(size)

    def connection_lost(self, exc: Exception | None) -> None:
        self.parser.connection_lost(exc)
