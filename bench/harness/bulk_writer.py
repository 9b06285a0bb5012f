"""Builds a client's numbered frames, any number of them in one step."""

from collections.abc import Sequence
from functools import cache

from picows import WSMsgType

from bench.harness.bulk_reader import FIN_BIT

MASK_BIT = 0x80
# Not zero, since some servers would then skip the unmasking.
MASK = b"\x1f\x8b\x5a\xc3"


def numbered_frames(frame_type: WSMsgType, template: bytes, numbers: Sequence[int]) -> bytes:
    """Each payload is `template % number`. All must have the same size, under 126 bytes."""
    frames, mask = prepare(frame_type, template, len(numbers))
    plain = frames % tuple(numbers)
    return (int.from_bytes(plain) ^ mask).to_bytes(len(plain))


@cache
def prepare(frame_type: WSMsgType, template: bytes, count: int) -> tuple[bytes, int]:
    """A template for `count` frames, and the number that masks all their payloads."""
    size = len(template % 0)
    header = bytes([FIN_BIT | frame_type.value, MASK_BIT | size]) + MASK
    mask = bytes(len(header)) + (MASK * size)[:size]
    return (header + template) * count, int.from_bytes(mask * count)
