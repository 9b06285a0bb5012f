"""Square maps, as flat rows: a tile's number is y * side + x.

A loop over 4,096 tiles takes milliseconds. These functions treat a whole map as one long integer
instead, and take microseconds.
"""

import struct
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

MIN_SIDE = 16
MAX_SIDE = 64

Layer = bytes | bytearray


class Area(NamedTuple):
    """A rectangle, by two opposite corners, which belong to it."""

    x1: int
    y1: int
    x2: int
    y2: int

    def tiles(self, side: int) -> list[int]:
        columns = range(min(self.x1, self.x2), max(self.x1, self.x2) + 1)
        rows = range(min(self.y1, self.y2), max(self.y1, self.y2) + 1)
        return [y * side + x for y in rows for x in columns]


@cache
def neighbours(side: int) -> list[tuple[int, ...]]:
    """For each tile, those that share an edge with it."""
    return [
        tuple(
            (y + dy) * side + x + dx
            for dx, dy in ((0, -1), (-1, 0), (1, 0), (0, 1))
            if 0 <= x + dx < side and 0 <= y + dy < side
        )
        for y in range(side)
        for x in range(side)
    ]


def only(zone: int, zones: Layer, values: Layer) -> bytes:
    """The values on tiles of one zone, and 0 elsewhere."""
    mask = zones.translate(bytes(zone) + b"\xff" + bytes(255 - zone))
    return (int.from_bytes(mask) & int.from_bytes(values)).to_bytes(len(values))


def sums_within(values: Layer, side: int, *reaches: int) -> Sequence[int]:
    """For each tile, the sum of the values in the square that reaches so many tiles from it.

    With several reaches the squares add up, so near tiles count more. Sums must fit 16 bits.
    """
    margin = max(reaches)
    # Zeros between the rows keep one row's end from counting toward the next one's start.
    padded = bytes(margin).join([values[at : at + side] for at in range(0, side * side, side)])
    lanes = bytearray(2 * len(padded))
    lanes[::2] = padded
    whole, row_bits, total = int.from_bytes(lanes, "little"), 16 * (side + margin), 0
    for reach in reaches:
        steps = range(margin - reach, margin + reach + 1)
        across = sum(whole << 16 * step for step in steps)
        total += sum(across << row_bits * step for step in steps)
    total >>= (row_bits + 16) * margin
    summed = total.to_bytes(row_bits // 8 * (side + margin + 1), "little")
    return struct.unpack_from("<" + f"{side}H{2 * margin}x" * side, summed)
