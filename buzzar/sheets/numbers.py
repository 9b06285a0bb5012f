"""Numbers in cells: with units, as durations, and with a decimal mark that may be in doubt."""

import re
from decimal import Decimal

from buzzar.rules.numbers import MAX_LENGTH, normalize, readings
from buzzar.sheets.words import MINUTES, POINTS, SECONDS, UNITS

WITH_UNIT = re.compile(rf"[$£€¥] ?(.+)|(.+?) ?(?:[$£€¥]|{UNITS})", re.IGNORECASE)
DURATION = re.compile(rf"(?:([\d.,]+) ?(?:{MINUTES})\.?)? ?(?:([\d.,]+) ?(?:{SECONDS})?\.?)?")
SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,15})?[eE][-+]?[0-3]?\d", re.ASCII)
CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d)")


def possible_numbers(text: str, value: float | None = None, mark: str = "") -> list[Decimal]:
    """The cell's stored `value`, or else the sheet's decimal `mark`, decides between two."""
    if SCIENTIFIC.fullmatch(text):
        return [Decimal(text.replace(",", "."))]
    found = readings(text)
    if found and value is not None:
        return [min(found.values(), key=lambda each: abs(float(each) - value))]
    return [found[mark]] if mark in found else sorted(set(found.values()))


def without_unit(text: str) -> str:
    found = len(text) <= MAX_LENGTH and WITH_UNIT.fullmatch(normalize(text))
    return (found[1] or found[2]) if found else text


def whole_number(text: str) -> int | None:
    """Nobody writes one point as 1,000, so the larger reading counts."""
    number = max(possible_numbers(text), default=None)
    return int(number) if number is not None and number == int(number) else None


def read_points(text: str) -> int | None:
    return whole_number(re.sub(rf" ?(?:{POINTS})\.?\Z", "", text.lower()))


def read_seconds(text: str) -> int | None:
    text = normalize(text[:MAX_LENGTH]).lower()
    if clock := CLOCK.fullmatch(text):
        hours, minutes, seconds = (int(part or 0) for part in clock.groups())
        return (hours * 60 + minutes) * 60 + seconds
    if not (found := DURATION.fullmatch(text)):
        return whole_number(text)
    parts = [possible_numbers(part or "0") for part in found.groups()]
    if not all(parts):
        return None
    total = parts[0][0] * 60 + parts[1][-1]
    return int(total) if total == int(total) else None
