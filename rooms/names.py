"""Tidies names, compares them, and makes them up."""

import unicodedata
from collections.abc import Collection
from random import Random

import regex
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _

INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\u2800]")
# Joiners stay, since emoji and Persian need them. Marks that reverse text do not.
UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\ufeff\u200b]")
VISIBLE = regex.compile(r"[\p{L}\p{N}\p{P}\p{S}]")
CHARACTER = regex.compile(r"\X")
LIST_SEPARATOR = regex.compile(r"[,，、､;；\t\r\n]")

# Translators: For guests' made-up names. Any words will do, with spaces between them.
MOODS = _(
    "Brave Calm Cheery Clever Daring Eager Fancy Gentle Jolly Lucky Merry Nimble Plucky Swift"
)
# Translators: For guests' made-up names. Each must agree with every adjective above.
ANIMALS = _("Badger Falcon Gecko Heron Koala Lemur Lynx Marmot Newt Otter Panda Puffin Quokka Yak")
# Translators: A guest's made-up name, such as "Brave Badger".
GENERATED_NAME = _("%(mood)s %(animal)s")


def tidy(text: str) -> str:
    """One line, without stray spaces or control characters."""
    printable = UNPRINTABLE.sub("", " ".join(text.split()))
    return unicodedata.normalize("NFC", " ".join(printable.split()))


def split_list(text: str) -> list[str]:
    """The items of a typed list, whichever keyboard its commas came from."""
    return [item for item in map(tidy, LIST_SEPARATOR.split(text)) if item]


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
    """In the current language."""
    rng = Random(seed)
    mood, animal = rng.choice(MOODS.split()), rng.choice(ANIMALS.split())
    return GENERATED_NAME % {"mood": mood, "animal": animal}


def is_generated_name(name: str, seed: str) -> bool:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            if name == generated_name(seed):
                return True
    return False
