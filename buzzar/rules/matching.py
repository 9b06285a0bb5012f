"""When two written answers are the same, and when one is nearly right."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import DamerauLevenshtein

from rooms.accents import plain_letters

# Only these are folded: the whole of NFKC would also make 10² into 102.
WIDE_OR_NARROW = re.compile("[\uff00-\uffef]+")
ARTICLE = re.compile(
    r"(the|an?|der|die|das|eine?|el|la|los|las|una?|les?|une) (?=\S)|l' ?(?=\w)",
)
# A hyphen between letters is spacing. Before a digit it may be a minus.
SPACING = re.compile(r"\s+|(?<=[^\W\d])[-‐–](?=[^\W\d])")
QUOTES = '"“”„«»「」'
MIN_SIMILARITY = 75
MIN_PART_LENGTH = 4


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


def judge_text(text: str, accepted: list[str]) -> bool | None:
    """None for a near miss, which only a person can judge: Ireland is one letter from Iceland."""
    typed, right = spellings(text), frozenset[str]().union(*map(spellings, accepted))
    if typed & right:
        return True
    return None if any(is_near(one, other) for one in typed for other in right) else False


def is_near(typed: str, right: str) -> bool:
    shorter, longer = sorted((typed, right), key=len)
    if len(shorter) >= MIN_PART_LENGTH and shorter in longer:
        return True
    if len(shorter) > 2 and DamerauLevenshtein.distance(typed, right, score_cutoff=1) <= 1:
        return True
    return bool(fuzz.ratio(typed, right, score_cutoff=MIN_SIMILARITY))
