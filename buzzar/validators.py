"""Checks on answers, and on lists of names."""

from django.conf import settings

from rooms.exceptions import RefusalError
from rooms.names import name_key
from rooms.validators import validate_line, validate_name

MAX_TEAMS = 100
MAX_TARGET_WORDS = 100


def validate_answer(text: str) -> str:
    answer = validate_line(text, "bad_answer", settings.QUIZ_ANSWER_LENGTH)
    if not answer:
        raise RefusalError("bad_answer", cause="empty_answer")
    return answer


def validate_tags(texts: list[str]) -> list[str]:
    return _names(texts, settings.QUIZ_TAGS, "bad_tags")


def validate_teams(texts: list[str]) -> list[str]:
    names = _names(texts, MAX_TEAMS, "bad_teams")
    if len({name_key(name) for name in names}) < len(names):
        raise RefusalError("bad_teams", cause="same_team_name")
    return names


def validate_target_words(texts: list[str]) -> list[str]:
    return [name_key(word) for word in _names(texts, MAX_TARGET_WORDS, "bad_target_words")]


def _names(texts: list[str], limit: int, code: str) -> list[str]:
    filled = [text for text in texts if text.strip()]
    if len(filled) > limit:
        raise RefusalError(code, cause="too_many_items", max=limit)
    return [validate_name(text, code) for text in filled]
