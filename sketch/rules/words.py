"""Words in several languages: when a guess names one, and the hints for it."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from random import Random

import regex
from rapidfuzz.distance import DamerauLevenshtein

from rooms.spellings import spellings

FALLBACK_LANGUAGE = "en"
HINT_STAGES = 3
# The share of a word's letters that the last hint shows.
HINT_SHARE = 0.4
LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")
CHARACTER = regex.compile(r"\X")
WITHOUT_SPACES = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}]")
HIRAGANA = {katakana: katakana - 0x60 for katakana in range(ord("ァ"), ord("ヶ") + 1)}
# Shorter words are part of too many others: "ant" of "want".
MIN_PART_LENGTH = 4
MIN_LENGTH_FOR_TYPO = 3
MIN_LENGTH_FOR_TWO_TYPOS = 8


class Verdict(Enum):
    RIGHT = "right"
    # So near that it would give the word away.
    CLOSE = "close"
    WRONG = "wrong"


def keys_of(text: str) -> frozenset[str]:
    """Equal whatever the case, accents, spaces, punctuation, article, width and kind of kana."""
    forms = spellings(unicodedata.normalize("NFKC", text))
    return frozenset("".join(LETTERS.findall(form)).translate(HIRAGANA) for form in forms) - {""}


@dataclass(frozen=True, slots=True)
class Name:
    """What a thing is called in one language."""

    shown: str
    keys: frozenset[str]

    def is_near(self, typed: Collection[str]) -> bool:
        return any(is_typo(guess, key) for guess in typed for key in self.keys)

    def is_within(self, line: str) -> bool:
        if any(self.keys & keys_of(word) for word in LETTERS.findall(line)):
            return True
        parts = [k for k in self.keys if len(k) >= MIN_PART_LENGTH or WITHOUT_SPACES.search(k)]
        return any(part in whole for whole in keys_of(line) for part in parts)


@dataclass(frozen=True, slots=True)
class Word:
    names: Mapping[str, Name]

    @classmethod
    def as_typed(cls, text: str) -> "Word":
        """A room's own word is the same for everybody."""
        return cls({FALLBACK_LANGUAGE: Name(text, keys_of(text))})

    def name(self, language: str) -> Name:
        return self.names.get(language) or self.names[FALLBACK_LANGUAGE]

    def judge(self, line: str, language: str, room_languages: Collection[str] = ()) -> Verdict:
        """Only the guesser's language is right, but another player could read the others."""
        typed = keys_of(line)
        if typed & self.name(language).keys:
            return Verdict.RIGHT
        names = {self.name(each) for each in (language, *room_languages)}
        if any(name.is_near(typed) or name.is_within(line) for name in names):
            return Verdict.CLOSE
        return Verdict.WRONG


def is_typo(guess: str, key: str) -> bool:
    allowed = (len(key) >= MIN_LENGTH_FOR_TYPO) + (len(key) >= MIN_LENGTH_FOR_TWO_TYPOS)
    return DamerauLevenshtein.distance(guess, key, score_cutoff=allowed) <= allowed


def hint(shown: str, stage: int, seed: int) -> list[str]:
    """One item for each character, empty for a hidden letter. Each stage adds to the last."""
    characters = CHARACTER.findall(shown)
    letters = [index for index, each in enumerate(characters) if LETTERS.match(each)]
    Random(seed).shuffle(letters)
    hidden = letters[round(int(len(letters) * HINT_SHARE) * stage / HINT_STAGES) :]
    return ["" if index in hidden else each for index, each in enumerate(characters)]
