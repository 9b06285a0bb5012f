"""The line protocol of SimpleCity, by non-player-games. docs/simplecity.md describes it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from simplecity.rules import City, Zone, commute
from simplecity.rules.economy import CENTS
from simplecity.rules.zones import CAPACITY, LEVEL_OF_SIZE, LOTS, RANKS, rank_of

NO_UUID = "00000000-0000-0000-0000-000000000000"
MAX_LINE_BYTES = 1024
UUID = re.compile("[0-9a-f-]{36}")

STARTING = "OK starting game"
QUITTING = "OK quitting game"
SHUTTING_DOWN = "OK shutting down simulation systems process"


class Request(NamedTuple):
    uuid: str
    method: str = ""
    arguments: tuple[str, ...] = ()
    # Why the line could not be read. Such a request is still answered, in order.
    problem: str = ""


NOT_TEXT = Request(NO_UUID, problem="send text frames, not binary ones")


def read_request(line: bytes) -> Request | None:
    """None for a blank line."""
    text = line[:MAX_LINE_BYTES].decode("utf-8-sig", "replace").strip()
    if not text and len(line) <= MAX_LINE_BYTES:
        return None
    uuid, *words = text.split() or [""]
    if not UUID.fullmatch(uuid):
        return Request(NO_UUID, problem="a line starts with a uuid in lower case, then a method")
    if len(line) > MAX_LINE_BYTES:
        return Request(uuid, problem=f"a line has at most {MAX_LINE_BYTES} bytes")
    if "\n" in text:
        return Request(uuid, problem="send one line a frame")
    if not words:
        return Request(uuid, problem="a method must follow the uuid")
    return Request(uuid, words[0], tuple(words[1:]))


def error(reason: object) -> str:
    return f"ERR {reason}"


def unsolicited(payload: str) -> str:
    """A line that answers no request. Line breaks in a moderator's text become spaces."""
    return " ".join([NO_UUID, *payload.split()])


def notice(message: str) -> str:
    return unsolicited(f"NOTICE {message}")


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Numbering:
    """The numbers by which a client knows the zones."""

    def __init__(self, *zones: Zone) -> None:
        self.zones = zones
        self._table = bytes.maketrans(bytes(zones), bytes(range(len(zones))))

    def numbers(self, city: City) -> list[int]:
        return list(city.zones.translate(self._table))


DOCUMENT = Numbering(*Zone)
ROADS_FIRST = Numbering(Zone.NONE, Zone.ROAD, Zone.RESIDENTIAL, Zone.COMMERCIAL, Zone.INDUSTRIAL)


def flat_grid(city: City, values: Sequence[int]) -> str:
    return as_json({"zones": values, "size": {"x": city.side, "y": city.side}})


def tick_line(city: City, numbering: Numbering) -> str:
    def rows(values: list[int]) -> list[list[int]]:
        return [values[at : at + city.side] for at in range(0, len(values), city.side)]

    state = {
        "zoneGrid": rows(numbering.numbers(city)),
        "money": city.money,
        "peopleLocation": rows(city.people),
        "time": city.time,
        "RCINeed": city.need,
    }
    return f"simulationTick {as_json(state)}"


def report(city: City) -> dict[str, object]:
    totals, rank = city.totals, rank_of(city.peak)
    day, hour = commute.clock(city.time)
    return {
        "time": city.time,
        "day": day,
        "hour": hour,
        "money": city.money,
        "population": city.population,
        "peak": city.peak,
        "rank": rank,
        "nextRank": RANKS[rank + 1] if rank + 1 < len(RANKS) else None,
        "jobs": totals.overall.jobs,
        "employed": totals.employed,
        "travelling": commute.travellers(totals, city.time),
        "need": city.need,
        "taxRate": city.tax_rate,
        "taxes": city.budget.taxes / CENTS,
        "upkeep": city.budget.upkeep / CENTS,
        "broke": city.treasury.is_broke(city.budget),
        "districts": sum(any(each) for each in totals.districts[1:]),
    }


def tile_report(city: City, tile: int, numbering: Numbering) -> dict[str, object]:
    zone, size, growth = city.zones[tile], city.sizes[tile], city.growth
    return {
        "zone": numbering.zones.index(zone),
        "level": LEVEL_OF_SIZE[size],
        "size": size,
        "capacity": CAPACITY[growth.max_level(tile)[0]] if zone in LOTS else 0,
        "people": city.people[tile],
        "pollution": growth.pollution[tile],
        "hint": growth.hint(tile),
    }
