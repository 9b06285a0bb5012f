"""Changes to a saved state whose lines are JSON. They can be applied without knowing the game."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Raw

# The number of a line, and then the keys or indexes that lead into it.
Path = tuple[int | str, ...]
# New values for some keys of the object or array at a path. JSON's null deletes an object's key.
Change = tuple[Path, Mapping[str, Raw | int]]

NULL = Raw(b"null")

encode_changes = msgspec.json.Encoder().encode
_decode_changes = msgspec.json.Decoder(list[tuple[list[int | str], dict[str, Raw]]]).decode
_decode_level = msgspec.json.Decoder(dict[str, Raw] | list[Raw]).decode


def apply_changes(state: str, log: Iterable[str]) -> str:
    """Each entry of `log` is an encoded list of changes. Values stay the text that they were."""
    lines: list[Any] = [Raw(line) for line in state.split("\n")]
    for entry in log:
        for path, values in _decode_changes(entry):
            target = _find(lines, path)
            for key, value in values.items():
                if isinstance(target, list):
                    target[int(key)] = value
                elif value == NULL:
                    target.pop(key, None)
                else:
                    target[key] = value
    return b"\n".join(map(msgspec.json.encode, lines)).decode()


def _find(node: Any, path: list[int | str]) -> Any:
    """Decodes only the levels on the way. A key that is missing gets an empty object."""
    for step in path:
        child = node[int(step)] if isinstance(node, list) else node.setdefault(step, {})
        if isinstance(child, Raw):
            child = node[step] = _decode_level(child)
        node = child
    return node
