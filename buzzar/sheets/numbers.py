"""Numbers as people write them, with either a point or a comma before the decimals."""

import re
import unicodedata
from decimal import Decimal

from buzzar.sheets.words import MINUTES, POINTS, SECONDS, UNITS

MAX_LENGTH = 40
# By decimal mark. The thousands are grouped by the other mark, a space or an apostrophe.
FORMS = {
    mark: re.compile(
        rf"[-+]?(?=.*\d)(?:\d*|[1-9]\d{{0,2}}(?P<group>[{other} '’])\d{{3}}(?:(?P=group)\d{{3}})*)"
        rf"(?:[{mark}]\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
WITH_UNIT = re.compile(rf"[$£€¥] ?(.+)|(.+?) ?(?:[$£€¥]|{UNITS})", re.IGNORECASE)
DURATION = re.compile(rf"(?:([\d.,]+) ?(?:{MINUTES})\.?)? ?(?:([\d.,]+) ?(?:{SECONDS})?\.?)?")
CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d)")


def normalize(text: str) -> str:
    """Full-width digits and narrow spaces become plain ones. Powers and fractions stay."""
    narrow = (
        unicodedata.normalize("NFKC", each)
        if unicodedata.decomposition(each).startswith(("<wide>", "<noBreak>", "<compat> 0020"))
        else each
        for each in text
    )
    return "".join(narrow).replace("−", "-").replace("–", "-").strip()


def readings(text: str) -> dict[str, Decimal]:
    """By decimal mark. `1.234` has two different ones, and what is no number has none."""
    if len(text) > MAX_LENGTH:
        return {}
    text = normalize(text)
    return {
        mark: Decimal(re.sub(rf"[^-\d{mark}]", "", text).replace(",", "."))
        for mark, form in FORMS.items()
        if form.fullmatch(text)
    }


def possible_numbers(text: str, value: float | None = None, mark: str = "") -> list[Decimal]:
    """The cell's stored `value`, or else the sheet's decimal `mark`, decides between two."""
    found = readings(text)
    if found and value is not None:
        return [min(found.values(), key=lambda each: abs(float(each) - value))]
    return [found[mark]] if mark in found else sorted(set(found.values()))


def without_unit(text: str) -> str:
    found = len(text) <= MAX_LENGTH and WITH_UNIT.fullmatch(normalize(text))
    return (found[1] or found[2]) if found else text


def stored_form(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def whole_number(text: str) -> int | None:
    """Nobody writes one point as 1,000, so the larger reading counts."""
    number = max(possible_numbers(text), default=None)
    return int(number) if number is not None and number == int(number) else None


def read_points(text: str) -> int | None:
    return whole_number(re.sub(rf"(?:{POINTS})\.?\Z", "", text.lower()))


def read_seconds(text: str) -> int | None:
    text = normalize(text[:MAX_LENGTH]).lower()
    if clock := CLOCK.fullmatch(text):
        hours, minutes, seconds = (int(part or 0) for part in clock.groups())
        return (hours * 60 + minutes) * 60 + seconds
    if not (found := DURATION.fullmatch(text)):
        return None
    parts = [possible_numbers(part or "0") for part in found.groups()]
    if not all(parts):
        return None
    total = parts[0][0] * 60 + parts[1][-1]
    return int(total) if total == int(total) else None
