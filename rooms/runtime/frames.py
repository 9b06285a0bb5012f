"""WebSocket frames, built once for any number of sockets."""

import struct
from collections.abc import Iterator
from typing import NewType

import msgspec

# One or more whole frames, ready for the network.
Frames = NewType("Frames", bytes)

TEXT = 0x81
PING = 0x89

_encode = msgspec.json.Encoder().encode


def frame(payload: bytes, opcode: int = TEXT) -> Frames:
    size = len(payload)
    if size < 126:
        return Frames(bytes((opcode, size)) + payload)
    if size < 65536:
        return Frames(struct.pack("!BBH", opcode, 126, size) + payload)
    return Frames(struct.pack("!BBQ", opcode, 127, size) + payload)


def json_frame(message: object) -> Frames:
    return frame(_encode(message))


def joined(frames: list[Frames]) -> Frames:
    return Frames(b"".join(frames))


def payloads(frames: Frames) -> Iterator[bytes]:
    at = 0
    while at < len(frames):
        size, start = frames[at + 1], at + 2
        if size >= 126:
            start += 2 if size == 126 else 8
            size = int.from_bytes(frames[at + 2 : start])
        at = start + size
        yield frames[start:at]
