"""Finds blocked words, but not inside longer ones."""

from collections.abc import Iterable

import regex

from rooms.names import name_key

# These scripts put no spaces between words, so a word can start at any character.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
# Pieces are compared whole: a run of letters, a run of digits, or any other single character.
PIECE = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--{UNSPACED}]+|\p{{N}}+|[^\s\p{{P}}]")


def pieces(text: str) -> tuple[str, ...]:
    return tuple(PIECE.findall(name_key(text)))


class WordList:
    def __init__(self, words: Iterable[str]) -> None:
        self._phrases = {phrase for phrase in map(pieces, words) if phrase}
        self._lengths = {len(phrase) for phrase in self._phrases}

    def occurs_in(self, text: str) -> bool:
        found = pieces(text) if self._phrases else ()
        return any(
            found[start : start + length] in self._phrases
            for length in self._lengths
            for start in range(len(found) - length + 1)
        )
