"""Checks on the text that people type. Each returns it tidied, or raises RefusalError(code)."""

from django.conf import settings

from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.names import CHARACTER, is_visible, tidy

# Room for joined emoji and accents, but not for a tower of combining marks.
CODE_POINTS_PER_CHARACTER = 12


def validate_name(text: str, code: str = "invalid_name", max_length: int | None = None) -> str:
    """Length counts characters as a reader would."""
    max_length = max_length or settings.NAME_LENGTH
    too_long = RefusalError(code, cause="too_long", max=max_length)
    if len(text.strip()) > max_length * CODE_POINTS_PER_CHARACTER:
        raise too_long
    name = tidy(text)
    characters = CHARACTER.findall(name)
    if len(characters) > max_length:
        raise too_long
    if any(len(character) > CODE_POINTS_PER_CHARACTER for character in characters):
        raise RefusalError(code, cause="too_many_accents")
    if not is_visible(name):
        raise RefusalError(code, cause="invisible")
    policy.check_words(name)
    return name


def validate_line(text: str, code: str, max_length: int, *, required: bool = False) -> str:
    line = tidy(text)
    if len(line) > max_length:
        raise RefusalError(code, cause="too_long", max=max_length)
    if required and not is_visible(line):
        raise RefusalError(code, cause="invisible")
    return line
