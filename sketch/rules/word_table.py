"""Reads the table of built-in words, and adds their regular plurals."""

from collections.abc import Iterator, Sequence

import regex

from sketch.rules.words import FALLBACK_LANGUAGE, Name, Word, keys_of

# By language: the end of a singular, and what it can become. Keys have no umlauts to change.
PLURAL_ENDINGS: dict[str, dict[str, Sequence[str]]] = {
    "en": {"": ["s", "es"], "y": ["ies"], "f": ["ves"]},
    "de": {"": ["e", "n", "en", "er", "s", "se"], "in": ["innen"]},
    "es": {"": ["s", "es"], "z": ["ces"]},
    "fr": {"": ["s", "x"], "al": ["aux"]},
}
# "Pommes de terre": in these the noun comes first.
NOUN_FIRST = {"es", "fr"}
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def read_table(text: str) -> dict[str, Word]:
    """By English name. Raises ValueError for a row that lacks a column."""
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    header, *rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    columns = [read_column(*column) for column in zip(header, *rows, strict=True)]
    words = [Word(dict(zip(header, names, strict=True))) for names in zip(*columns, strict=True)]
    return {word.names[FALLBACK_LANGUAGE].shown: word for word in words}


def read_column(language: str, *cells: str) -> list[Name]:
    rows = [[form.strip() for form in cell.split(",")] for cell in cells]
    listed = [frozenset[str]().union(*map(keys_of, forms)) for forms in rows]
    # "Glasses" is a thing of its own, and no plural of "glass".
    taken = frozenset[str]().union(*listed)
    names = []
    for forms, keys in zip(rows, listed, strict=True):
        regular = (keys_of(each) for form in forms for each in regular_forms(form, language))
        names.append(Name(forms[0], keys | (frozenset[str]().union(*regular) - taken)))
    return names


def regular_forms(text: str, language: str) -> Iterator[str]:
    """Plurals, and German without its umlauts. Some are no real words, which does no harm."""
    text = text.lower()
    yield from plurals(text, language)
    if language == "de":
        yield text.translate(UMLAUTS)
        yield from plurals(text.translate(UMLAUTS), language)
    if language in NOUN_FIRST and (parts := regex.fullmatch(r"(\w+)[ -](.+)", text)):
        for noun in plurals(parts[1], language):
            yield from (f"{noun} {rest}" for rest in (parts[2], *plurals(parts[2], language)))


def plurals(text: str, language: str) -> Iterator[str]:
    for end, endings in PLURAL_ENDINGS.get(language, {}).items():
        if text.endswith(end):
            yield from (text.removesuffix(end) + ending for ending in endings)
