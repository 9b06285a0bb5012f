"""When a written answer is right, and when it is nearly right."""

from rapidfuzz import fuzz
from rapidfuzz.distance import DamerauLevenshtein

from rooms.spellings import spellings

MIN_SIMILARITY = 75
MIN_PART_LENGTH = 4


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
