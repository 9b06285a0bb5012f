from functools import cache
from pathlib import Path

from sketch.rules.word_table import read_table
from sketch.rules.words import FALLBACK_LANGUAGE, Word


@cache
def built_in_words() -> dict[str, Word]:
    return read_table(Path(__file__).with_name("words.txt").read_text(encoding="utf-8"))


def word_language(tag: str) -> str:
    """The column for a page's language, such as "de" for "de-AT"."""
    language = tag.lower().partition("-")[0]
    columns = next(iter(built_in_words().values())).names
    return language if language in columns else FALLBACK_LANGUAGE
