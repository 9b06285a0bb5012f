"""Tidies names, compares them, and makes them up."""

import unicodedata
from collections.abc import Collection
from random import Random

import regex
from django.conf import settings

INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\u2800]")
# Joiners stay, since emoji and Persian need them. Marks that reverse text do not.
UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\ufeff\u200b]")
VISIBLE = regex.compile(r"[\p{L}\p{N}\p{P}\p{S}]")
CHARACTER = regex.compile(r"\X")

MOODS = "Brave Calm Cheery Clever Daring Eager Fancy Gentle Jolly Lucky Merry Nimble Plucky Swift"
ANIMALS = "Badger Falcon Gecko Heron Koala Lemur Lynx Marmot Newt Otter Panda Puffin Quokka Yak"


def tidy(text: str) -> str:
    """One line, without stray spaces or control characters."""
    printable = UNPRINTABLE.sub("", " ".join(text.split()))
    return unicodedata.normalize("NFC", " ".join(printable.split()))


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing or invisible characters."""
    bare = INVISIBLE.sub("", " ".join(name.split()))
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", bare).casefold())
    return " ".join(folded.split())


def is_visible(text: str) -> bool:
    return VISIBLE.search(name_key(text)) is not None


def distinct_name(name: str, taken_keys: Collection[str]) -> str:
    """`name`, numbered if somebody has it already."""
    candidate, number = name, 1
    while name_key(candidate) in taken_keys:
        number += 1
        suffix = f" {number}"
        candidate = "".join(CHARACTER.findall(name)[: settings.NAME_LENGTH - len(suffix)]) + suffix
    return candidate


def generated_name(seed: str) -> str:
    rng = Random(seed)
    return f"{rng.choice(MOODS.split())} {rng.choice(ANIMALS.split())}"
