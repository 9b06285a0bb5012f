"""Which options a right-answer cell names: by position, by letter or by their text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from buzzar.rules.numbers import readings
from buzzar.sheets.words import AND, NUMBERED_HEADER_WORDS, TRUTH_WORDS, fold

# A row's options by their place among the option columns, from 0. Some places may be empty.
Options = dict[int, str]
Places = tuple[int, ...]

MAX_CELL_LENGTH = 1300
SEPARATOR = re.compile(rf"\b(?:{AND})\b|[\s,.;|/&+、・()>→]+")
TEXT_SEPARATORS = [
    re.compile(each) for each in (r"[|\n]", ";", "[,、]", r"[>→]", rf",|&| (?:{AND}) ")
]
LETTER_AND_TEXT = re.compile(r"\(?([a-i])\s?[).:-]\s*(.+)")
NAMED = re.compile(r"(\D+?) ?\b([1-9a-i])")
QUOTES = str.maketrans("‘’“”", "''\"\"")


@lru_cache(maxsize=64)
def comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(QUOTES).casefold().split())


def possible_places(cell: str, options: Options) -> dict[str, Places]:
    """By style: `position`, `letter`, `name` or `text`. A style that does not fit is left out."""
    if len(cell) > MAX_CELL_LENGTH:
        return {}
    found = {
        "position": by_position(cell),
        "letter": by_letter(cell, options),
        "name": by_name(cell),
        "text": by_text(cell, options),
    }
    return {
        style: places
        for style, places in found.items()
        if places and len(set(places)) == len(places) and set(places) <= set(options)
    }


def labels(cell: str) -> list[str]:
    return [label for label in SEPARATOR.split(comparable(cell)) if label]


def by_position(cell: str) -> Places:
    """A German Excel stores 1,3 as the number 1.3, so a point separates too."""
    found = labels(re.sub(r"[.,]0+\Z", "", cell))
    is_positions = all(re.fullmatch("[1-9]", label) for label in found)
    return tuple(int(label) - 1 for label in found) if is_positions else ()


def by_letter(cell: str, options: Options) -> Places:
    found = list(cell.lower()) if re.fullmatch("[A-F]+", cell) else labels(cell)
    if all(re.fullmatch("[a-i]", label) for label in found):
        return tuple(map(place_of, found))
    both = LETTER_AND_TEXT.fullmatch(comparable(cell))
    if both and comparable(options.get(place_of(both[1]), "")) == both[2]:
        return (place_of(both[1]),)
    return ()


def by_name(cell: str) -> Places:
    """As in "Option 2" or "Antwort B"."""
    names = [NAMED.fullmatch(part.strip()) for part in comparable(cell).split(",")]
    places = tuple(
        place_of(name[2]) for name in names if name and fold(name[1]) in NUMBERED_HEADER_WORDS
    )
    return places if len(places) == len(names) else ()


def place_of(label: str) -> int:
    return int(label) - 1 if label.isdigit() else ord(label) - ord("a")


def by_text(cell: str, options: Options) -> Places:
    splits = (separator.split(cell) for separator in TEXT_SEPARATORS if separator.search(cell))
    for parts in ([cell], *splits):
        if len(parts) <= len(options):
            places = [place_with_text(part.strip(), options) for part in parts]
            if None not in places:
                return tuple(place for place in places if place is not None)
    return ()


def place_with_text(text: str, options: Options) -> int | None:
    """The strictest comparison that finds any option decides, since options may differ by case."""
    for key in (str, comparable, same_meaning):
        wanted = key(text)
        if places := [place for place, option in options.items() if key(option) == wanted]:
            return places[0] if len(places) == 1 else None
    return None


def same_meaning(text: str) -> object:
    """3.0 is 3, and Excel shows a typed "wahr" as TRUE."""
    plain = comparable(text).rstrip(".")
    numbers = readings(text) if text[-1:].isdigit() else {}
    return set(numbers.values()) or TRUTH_WORDS.get(plain, plain)


def usual_style(rows: Iterable[tuple[str, Options]]) -> str:
    """The style of all the cells that fit only one, or "" if they disagree."""
    styles: set[str] = set()
    has_stray_position = False
    for cell, options in rows:
        found = possible_places(cell, options)
        if len(found) == 1:
            styles |= found.keys()
        elif not found and by_position(cell):
            has_stray_position = True
    if len(styles) != 1 or (has_stray_position and styles != {"position"}):
        return ""
    return styles.pop()


def may_count_from_zero(rows: Iterable[tuple[str, Options]]) -> bool:
    """Sheets that a program wrote may."""
    cells = [
        (cell, options) for cell, options in rows if cell.isdigit() and not by_text(cell, options)
    ]
    has_last = any(cell == str(max(options) + 1) for cell, options in cells)
    return not has_last and any(cell == "0" for cell, _options in cells)
