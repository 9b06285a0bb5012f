"""How typed text is matched, in the lobby and in the admin. No database's collation has a say."""

import regex

from rooms.accents import plain_letters
from rooms.names import name_key

MAX_QUERY_LENGTH = 100
MAX_TERMS = 8
APOSTROPHES = regex.compile("['`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032\uff07]")
TERM = regex.compile(r"[^\s\p{P}]+")


def search_key(*texts: str) -> str:
    """Without case, width, accents, apostrophes and invisible characters."""
    text = APOSTROPHES.sub("", " ".join(texts))
    if text.isascii() and text.isprintable():
        return text.lower()
    return plain_letters(name_key(text))


def search_terms(query: str) -> list[str]:
    """A text matches if its `search_key` contains all of these, in any order."""
    key = search_key(query[:MAX_QUERY_LENGTH])
    return list(dict.fromkeys(TERM.findall(key) or key.split()))[:MAX_TERMS]
