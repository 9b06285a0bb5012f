"""WebSocket frames, built once for any number of sockets."""

import struct
from collections.abc import Iterator
from typing import NewType

import msgspec

# One or more whole frames, ready for the network.
Frames = NewType("Frames", bytes)

TEXT = 0x81
BINARY_OPCODE = 0x82
PING = 0x89
MASKED = 0x80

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
    return (payload for _opcode, payload in unframed(frames))


def unframed(frames: Frames) -> Iterator[tuple[int, bytes]]:
    """Each frame's opcode and payload."""
    at = 0
    while at < len(frames):
        opcode, size, start = frames[at], frames[at + 1], at + 2
        if size >= 126:
            start += 2 if size == 126 else 8
            size = int.from_bytes(frames[at + 2 : start])
        at = start + size
        yield opcode, frames[start:at]


def split_texts(data: bytes, max_bytes: int) -> tuple[list[bytes], bytes]:
    """The whole, valid, single-frame text messages that a client's `data` starts with.

    The rest is for a full parser: control frames, fragments, part of a frame, and any mistake.
    """
    texts, at, end = [], 0, len(data)
    while at + 6 <= end and data[at] == TEXT:
        size, start = data[at + 1] - MASKED, at + 6
        if size == 126:
            size, start = int.from_bytes(data[at + 2 : at + 4]), at + 8
            if size < 126:
                break
        elif not 0 <= size < 126:
            break
        if size > max_bytes or start + size > end:
            break
        mask = (data[start - 4 : start] * (size // 4 + 1))[:size]
        unmasked = int.from_bytes(data[start : start + size]) ^ int.from_bytes(mask)
        text = unmasked.to_bytes(size)
        try:
            text.decode()
        except UnicodeDecodeError:
            break
        texts.append(text)
        at = start + size
    return texts, data[at:]
