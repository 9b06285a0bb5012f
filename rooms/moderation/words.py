"""Finds blocked words as they are spelt, and not inside longer ones."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import regex

from rooms.accents import SHARED_MARK, TAKES_ACCENTS, unaccented
from rooms.names import name_key

# These scripts put no spaces between words, so a word can start at any character.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
LETTER = rf"[\p{{L}}--{UNSPACED}]"
# A run of letters, a run of digits, or any other single character but punctuation.
PIECE = regex.compile(rf"(?V1){LETTER}[{LETTER}\p{{M}}]*|\p{{N}}+|[^\s\p{{P}}\p{{M}}]")
STANDS_ALONE = regex.compile(rf"{UNSPACED}|\p{{So}}")


def pieces(text: str) -> list[str]:
    return PIECE.findall(unaccented(name_key(text)))


def decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", name_key(text))


class Word:
    """Text may add accents to it, but must have its own accents and its own punctuation."""

    def __init__(self, word: str) -> None:
        self._word = decomposed(word)

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        parts, accents = [], ""
        bases = regex.sub(r"\p{M}", "", self._word)
        for character in self._word:
            if character in bases:
                accents = r"\p{M}*" if regex.match(TAKES_ACCENTS, character) else f"{SHARED_MARK}*"
            parts += [r"[\s\p{P}]+" if character == " " else regex.escape(character), accents]
        before, after = continuation(bases[0]), continuation(bases[-1])
        # Looking ahead first saves looking behind from every mark of a long run.
        start = rf"(?={parts[0]})(?<!(?:{before})\p{{M}}*)"
        if bases[0].isdigit():
            start += r"(?<!\p{N}[.,:])"
        end = rf"(?!{after}|\p{{M}})" + (r"(?![.,:]\p{N})" if bases[-1].isdigit() else "")
        return regex.compile(f"(?V1){start}{''.join(parts)}{end}")


def continuation(edge: str) -> str:
    """What makes a longer word when it stands next to this first or last character."""
    if STANDS_ALONE.match(edge):
        return "(?!)"
    return r"\p{N}" if edge.isdigit() else f"{LETTER}|{regex.escape(edge)}"


class WordList:
    def __init__(self, words: Iterable[str]) -> None:
        # A line is compared only with the words that share a piece with it, however many there are.
        self._by_piece: dict[str, list[Word]] = defaultdict(list)
        for word in words:
            if found := pieces(word):
                self._by_piece[max(found, key=len)].append(Word(word))

    def occurs_in(self, text: str) -> bool:
        if not self._by_piece or not (shared := self._by_piece.keys() & pieces(text)):
            return False
        spelling = decomposed(text)
        return any(
            word.pattern.search(spelling) for each in shared for word in self._by_piece[each]
        )
