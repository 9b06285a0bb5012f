"""Deltas, which our own pages get in place of `simulationTick`: only what has changed.

A layer has one character per tile, where "0" means 0. It is sent as patches, each of the form
[first tile, characters].
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from math import isqrt
from typing import Any

from simplecity import protocol
from simplecity.rules import City
from simplecity.rules.growth import POLLUTION_STEPS
from simplecity.rules.zones import LEVEL_OF_SIZE
from simplecity.session import Session

Message = dict[str, Any]
Patch = tuple[int, str]

CHARACTERS = bytes((ord("0") + value) % 256 for value in range(256))
# Changes close together make one patch, since each patch costs about ten bytes of its own.
CHANGES = re.compile(rb"[^\0]+(?:\0{1,9}[^\0]+)*")
MAX_CROWD = 12
CROWD_GRADES = [isqrt(people) for people in range(MAX_CROWD**2)]
POLLUTION_GRADES = [bisect_right(POLLUTION_STEPS, value) for value in range(POLLUTION_STEPS[-1])]

MAP: dict[str, Callable[[City], bytes]] = {
    "zones": lambda city: bytes(city.zones),
    "levels": lambda city: bytes(city.sizes.translate(LEVEL_OF_SIZE)),
    "served": lambda city: bytes(map(bool, city.district_map.district_of)),
}


def graded(values: Any, grades: list[int]) -> bytes:
    """Looks up each value's grade. A value beyond the table gets the last grade plus one."""
    count, top = len(grades), grades[-1] + 1
    return bytes([grades[value] if value < count else top for value in values])


OVERLAYS: dict[str, Callable[[City], bytes]] = {
    "people": lambda city: graded(city.people, CROWD_GRADES),
    "pollution": lambda city: graded(city.growth.pollution, POLLUTION_GRADES),
}


def patches(before: bytes, after: bytes) -> list[Patch]:
    differences = (int.from_bytes(before) ^ int.from_bytes(after)).to_bytes(len(after))
    text = after.translate(CHARACTERS).decode()
    return [(run.start(), text[run.start() : run.end()]) for run in CHANGES.finditer(differences)]


class DeltaEncoder:
    """Remembers what it has encoded. Its first delta therefore holds the whole state."""

    def __init__(self) -> None:
        self._city: City | None = None
        self._layers: dict[str, bytes] = {}
        self._stats: Message = {}
        self._history = (0, 0)

    def delta(self, session: Session) -> Message:
        city = session.city
        message: Message = {"type": "city"}
        if city is not self._city or city is None:
            self._city, self._layers, self._stats, self._history = city, {}, {}, (0, 0)
            message["side"] = city.side if city else None
        if city is None:
            return message
        stats = protocol.report(city) | {"paused": session.paused, "speed": session.speed}
        known, self._stats = self._stats, stats
        message["stats"] = {
            name: value for name, value in stats.items() if known.get(name, ...) != value
        }
        for name, layer in MAP.items():
            if changes := self._changes(name, layer(city)):
                message[name] = changes
        return message | self._new_history(city)

    def overlay_delta(self, city: City, name: str) -> Message | None:
        fresh = name not in self._layers
        changes = self._changes(name, OVERLAYS[name](city))
        if not (fresh or changes):
            return None
        return {"type": "overlay", "name": name, "fresh": fresh, "patches": changes}

    def reset_overlay(self, name: str) -> None:
        self._layers.pop(name, None)

    def _changes(self, name: str, layer: bytes) -> list[Patch]:
        before, self._layers[name] = self._layers.get(name, b""), layer
        return [] if before == layer else patches(before, layer)

    def _new_history(self, city: City) -> Message:
        history = city.history
        (step, count), self._history = self._history, (history.step, len(history.money))
        first = count if step == history.step else 0
        if first == len(history.money):
            return {}
        return {"history": [history.step, first, history.money[first:], history.population[first:]]}
