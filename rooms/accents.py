"""Takes the accents off letters, in every script that has any."""

import unicodedata

import regex

# On these, any mark is an accent. In other scripts, such as Devanagari, marks are vowels.
TAKES_ACCENTS = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Han}\p{Common}]"
# Marks that belong to no script. The two that voice kana make another letter.
SHARED_MARK = r"[\p{Inherited}--[\u3099\u309a]]"
ACCENTS = regex.compile(rf"(?V1)(?<={TAKES_ACCENTS})\p{{M}}+|{SHARED_MARK}")
# Unicode does not split these into a plain letter and an accent.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"}
)


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def plain_letters(lower_case: str) -> str:
    """Also without strokes and ligatures."""
    return unaccented(lower_case).translate(PLAIN_LETTERS)
