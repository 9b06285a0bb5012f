"""The forms in which a typed answer or guess is compared."""

import re
import unicodedata
from functools import lru_cache

from rooms.accents import plain_letters

# Only these are folded: the whole of NFKC would also make 10² into 102.
WIDE_OR_NARROW = re.compile("[\uff00-\uffef]+")
ARTICLE = re.compile(
    r"(the|an?|der|die|das|eine?|el|la|los|las|una?|les?|une) (?=\S)|l' ?(?=\w)",
)
# A hyphen between letters is spacing. Before a digit it may be a minus.
SPACING = re.compile(r"\s+|(?<=[^\W\d])[-‐–](?=[^\W\d])")
QUOTES = '"“”„«»「」'


@lru_cache(4096)
def answer_key(text: str) -> str:
    """Equal whatever the case, width, spacing or closing punctuation. Signs and accents count."""
    plain = WIDE_OR_NARROW.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    folded = " ".join(unicodedata.normalize("NFC", plain.casefold()).replace("’", "'").split())
    return folded.rstrip(".!?…。 ") or folded


@lru_cache(4096)
def spellings(text: str) -> frozenset[str]:
    """Without accents, quotes and spaces, and both with and without a leading article."""
    key = answer_key(answer_key(text).strip(QUOTES).rstrip(",;:") or text)
    key = plain_letters(key)
    article = ARTICLE.match(key := key.replace("−", "-"))
    forms = [key, key[article.end() :]] if article else [key]
    return frozenset(SPACING.sub("", form) for form in forms)
