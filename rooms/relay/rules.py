"""A room's data is a JSON object kept as text, so every number stays as it was written."""

import msgspec
from msgspec import Raw

EMPTY = b"{}"

_fields = msgspec.json.Decoder(dict[str, Raw]).decode


def split_saved(saved: str) -> tuple[bytes, str]:
    """A room's saved state is its data, and a second line once library clients have come."""
    data, _, hub = saved.partition("\n")
    return data.encode() or EMPTY, hub


def join_saved(data: bytes, hub: str) -> str:
    return f"{data.decode()}\n{hub}" if hub else data.decode()


def compact(text: bytes) -> bytes:
    return msgspec.json.format(text, indent=-1)


def overwrite(data: bytes, patch: bytes) -> bytes:
    """Replaces the top-level keys that `patch` has, and keeps the rest."""
    return msgspec.json.encode(_fields(data) | _fields(patch))


def merge(data: bytes, patch: bytes) -> bytes:
    """Objects merge at every depth and arrays concatenate. Both texts must be compact."""
    kinds = data[:1] + patch[:1]
    if kinds == b"{{":
        fields = _fields(data)
        for key, value in _fields(patch).items():
            fields[key] = Raw(merge(bytes(fields[key]), bytes(value))) if key in fields else value
        return msgspec.json.encode(fields)
    if kinds == b"[[":
        return b"[%s]" % b",".join(items for items in (data[1:-1], patch[1:-1]) if items)
    return patch
