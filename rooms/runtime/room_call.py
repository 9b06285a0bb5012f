"""A call of a running room's method, in a form that can travel to another worker."""

from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

import msgspec
from msgspec import Raw, Struct


@cache
def signature(method: Callable[..., Any]) -> tuple[list[Any], Any]:
    """The annotated types of its arguments and of its result, by which they are decoded."""
    hints = get_type_hints(method)
    result = hints.pop("return")
    return list(hints.values()), result


class RoomCall(Struct):
    # An attribute of `RoomRunner`, and a method of it.
    target: str
    method: str
    # Arguments and results are JSON, which `msgspec.Raw` can carry unchanged.
    args: bytes

    def run(self, target: object) -> bytes:
        method = getattr(type(target), self.method)
        typed = zip(
            msgspec.json.decode(self.args, type=list[Raw]), signature(method)[0], strict=False
        )
        args = [msgspec.json.decode(arg, type=kind) for arg, kind in typed]
        return msgspec.json.encode(method(target, *args))
