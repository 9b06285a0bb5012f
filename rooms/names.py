"""What makes a name acceptable, and when two names are the same."""

import unicodedata
from collections.abc import Collection
from random import Random

import regex
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Room for joined emoji and accents, but not for a tower of combining marks.
CODE_POINTS_PER_CHARACTER = 12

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


def clean_name(text: str, most: int | None = None) -> str:
    """The name as it will be shown. Length counts characters as a reader would."""
    most = most or settings.NAME_LENGTH
    too_long = ValidationError(_("Use at most %(most)d characters.") % {"most": most})
    if len(text.strip()) > most * CODE_POINTS_PER_CHARACTER:
        raise too_long
    name = tidy(text)
    characters = CHARACTER.findall(name)
    if len(characters) > most:
        raise too_long
    if any(len(character) > CODE_POINTS_PER_CHARACTER for character in characters):
        raise ValidationError(_("That has too many accents on one letter."))
    if not is_visible(name):
        raise ValidationError(_("Use at least one visible character."))
    return name


def distinct_name(name: str, taken_keys: Collection[str]) -> str:
    """`name`, numbered if somebody has it already."""
    candidate, number = name, 1
    while name_key(candidate) in taken_keys:
        number += 1
        suffix = f" {number}"
        candidate = "".join(CHARACTER.findall(name)[: settings.NAME_LENGTH - len(suffix)]) + suffix
    return candidate


def made_up_name(seed: str) -> str:
    rng = Random(seed)
    return f"{rng.choice(MOODS.split())} {rng.choice(ANIMALS.split())}"
