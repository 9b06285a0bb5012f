"""Frames as they travel. A value arrives as it was sent, or is refused by name."""

import json
import math
from typing import Any

Frame = dict[str, Any]

MAX_SAFE_INTEGER = 2**53 - 1


def check_value(value: object, max_depth: int = 200) -> None:
    if max_depth < 0:
        raise TypeError("A value that is nested so deeply, or in itself, cannot be sent.")
    if isinstance(value, dict):
        for key, each in value.items():
            if not isinstance(key, str):
                raise TypeError(f"The key {key!r} cannot be sent. Keys are strings.")
            check_value(each, max_depth - 1)
    elif isinstance(value, list):
        for each in value:
            check_value(each, max_depth - 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise TypeError(f"The number {value} cannot be sent.")
    elif isinstance(value, int) and abs(value) > MAX_SAFE_INTEGER:
        raise TypeError("An int of 2**53 or more cannot be sent: JavaScript would round it.")
    elif not isinstance(value, str | int | float | None):
        raise TypeError(f"A value of type {type(value).__name__} cannot be sent.")


def to_json(value: object) -> bytes:
    check_value(value)
    try:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise TypeError("Half of a surrogate pair cannot be sent.") from None


def encode(frame: Frame) -> bytes:
    if not is_binary(frame):
        return to_json(frame)
    header = to_json({key: value for key, value in frame.items() if key != "data"})
    return len(header).to_bytes(2) + header + bytes(frame["data"])


def is_binary(frame: Frame) -> bool:
    return frame["t"] == "send" and isinstance(frame["data"], bytes)


def decode(data: str | bytes) -> Frame:
    if isinstance(data, str):
        return dict(json.loads(data))
    end = 2 + int.from_bytes(data[:2])
    return dict(json.loads(data[2:end]), data=data[end:])


def depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else 0
