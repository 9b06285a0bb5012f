"""How a bluff is shown, when two are the same, and when one is the true answer."""

import re
from functools import lru_cache

import regex
from rapidfuzz.distance import DamerauLevenshtein

from buzzar.rules.matching import MIN_PART_LENGTH
from rooms.accents import plain_letters
from rooms.spellings import ARTICLE, answer_key, spellings

# Joiners stay, since emoji and Persian need them.
INVISIBLE = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\u2800]--[\u200c\u200d]]")
JOINERS = re.compile("[\u200c\u200d]")
APOSTROPHES = re.compile("['‘’`´]|(?<=[^\\W\\d])\\.(?=[^\\W\\d](?:\\.|$))")
# Signs that carry meaning stay: those inside a number, a minus, and a few others.
PUNCTUATION = regex.compile(r"(?V1)(?!(?<=\d)[.,:–-]\d|(?<!\S)[.-]\d)[\p{P}--[%#&/@]]")
THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
DIGITS = re.compile(r"-?\d+")
# A short answer has no room for a typing slip: a bear is not beer.
LETTERS_PER_SLIP = 5
MAX_SLIPS = 2


def shown_form(text: str) -> str:
    """In capitals and without punctuation, so that careful writing does not mark the truth."""
    plain = APOSTROPHES.sub("", answer_key(INVISIBLE.sub("", text)))
    return " ".join(PUNCTUATION.sub(" ", plain).upper().split())


@lru_cache(4096)
def bluff_key(text: str) -> str:
    """Equal also whatever the accents, spacing and leading article."""
    return THOUSANDS.sub("", min(spellings(JOINERS.sub("", shown_form(text))), key=len))


def is_true(text: str, accepted: list[str]) -> bool:
    """Also if it is misspelt or has further words, since nobody could tell the two apart."""
    return any(_says(text, answer) for answer in accepted)


def _says(text: str, answer: str) -> bool:
    typed, right = bluff_key(text), bluff_key(answer)
    if typed == right or spellings(text) & spellings(answer):
        return True
    if DIGITS.findall(typed) != DIGITS.findall(right):
        return False  # 1913 is a fine bluff for 1912.
    slips = min(len(right) // LETTERS_PER_SLIP, MAX_SLIPS)
    return (
        DamerauLevenshtein.distance(typed, right, score_cutoff=slips) <= slips
        or (len(right) > 2 and typed.removesuffix("s") == right.removesuffix("s"))
        or (
            len(right) >= MIN_PART_LENGTH and not right.isdigit() and _words(answer) in _words(text)
        )
    )


def _words(text: str) -> str:
    """With a space on both sides of each."""
    plain = plain_letters(shown_form(text).casefold())
    article = ARTICLE.match(plain)
    return f" {plain[article.end() if article else 0 :]} "
