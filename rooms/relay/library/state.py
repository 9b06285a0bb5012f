"""Shared state: a JSON object that changes key by key. Values stay the text they came as."""

from functools import cached_property

import msgspec
from msgspec import Raw

from rooms.relay.rules import EMPTY

# In a patch, this value deletes its key.
NULL = Raw(b"null")

Patch = dict[str, Raw]

_fields = msgspec.json.Decoder(Patch).decode


def plain_number(number: float) -> float:
    return int(number) if number.is_integer() else number


_value = msgspec.json.Decoder(float_hook=lambda text: plain_number(float(text))).decode


def canonical(text: bytes) -> bytes:
    """The same for equal values, however their keys are ordered and their numbers are written."""
    try:
        return msgspec.json.encode(_value(text), order="sorted")
    except msgspec.ValidationError:  # An integer with thousands of digits.
        return text


class State:
    def __init__(self, text: bytes = EMPTY) -> None:
        """`text` must be compact."""
        self._text: bytes | None = text
        self.size = len(text)

    @property
    def text(self) -> bytes:
        self._text = self._text or msgspec.json.encode(self.fields)
        return self._text

    @cached_property
    def fields(self) -> Patch:
        # Copies, or one small value would keep the whole of an old text in memory.
        return {key: value.copy() for key, value in _fields(self.text).items()}

    def measure(self, patch: Patch) -> tuple[int, int]:
        """The keys and bytes that there would be after `patch`."""
        fields = self.fields
        keys = len(fields)
        # Each key is counted with a comma, which the last one lacks.
        size = self.size - 1 + bool(keys)
        for key, value in patch.items():
            old, new = len(fields.get(key, b"")), 0 if value == NULL else len(value)
            size += new - old
            if added := (new > 0) - (old > 0):
                keys += added
                size += added * (len(msgspec.json.encode(key)) + 2)
        return keys, size + 1 - bool(keys)

    def apply(self, patch: Patch, size: int | None = None) -> None:
        """`size` is from `measure`, if the caller has it."""
        self.size = size or self.measure(patch)[1]
        for key, value in patch.items():
            if value == NULL:
                self.fields.pop(key, None)
            else:
                self.fields[key] = value.copy()
        self._text = None

    def changes_to(self, other: "State") -> Patch:
        gone = dict.fromkeys(self.fields.keys() - other.fields.keys(), NULL)
        return gone | {k: value for k, value in other.fields.items() if self.fields.get(k) != value}
