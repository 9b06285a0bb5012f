"""Where each kind of text that people type is accepted, or refused."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from rooms.moderation.policy import policy
from rooms.names import clean_name, name_key, tidy
from rooms.refusals import RefusalError

TITLE_LENGTH = 200
DESCRIPTION_LENGTH = 500
QUESTION_LENGTH = 500
MOST_TEAMS = 100
MOST_TARGET_WORDS = 100


def accept_alias(text: str) -> str:
    return _name(text, "bad_alias")


def accept_title(text: str) -> str:
    return _line(text, TITLE_LENGTH, "bad_title") or _("Quiz")


def accept_description(text: str) -> str:
    return _line(text, DESCRIPTION_LENGTH, "bad_description")


def accept_question(text: str) -> str:
    return _line(text, QUESTION_LENGTH, "bad_question")


def accept_answer(text: str) -> str:
    answer = _line(text, settings.QUIZ_ANSWER_LENGTH, "bad_answer")
    if not answer:
        raise RefusalError("bad_answer", _("The answer is empty."))
    return answer


def accept_tags(texts: list[str]) -> list[str]:
    return _names(texts, settings.QUIZ_TAGS, "bad_tags")


def accept_teams(texts: list[str]) -> list[str]:
    names = _names(texts, MOST_TEAMS, "bad_teams")
    if len({name_key(name) for name in names}) < len(names):
        raise RefusalError("bad_teams", _("Two teams have the same name."))
    return names


def accept_target_words(texts: list[str]) -> list[str]:
    return [name_key(word) for word in _names(texts, MOST_TARGET_WORDS, "bad_target_words")]


def _line(text: str, most: int, code: str) -> str:
    line = tidy(text)
    if len(line) > most:
        raise RefusalError(code, _("Use at most %(most)d characters.") % {"most": most})
    return line


def _name(text: str, code: str) -> str:
    try:
        name = clean_name(text)
    except ValidationError as error:
        raise RefusalError(code, error.messages[0]) from None
    policy.check_words(name)
    return name


def _names(texts: list[str], most: int, code: str) -> list[str]:
    filled = [text for text in texts if text.strip()]
    if len(filled) > most:
        raise RefusalError(code, _("Give at most %(most)d.") % {"most": most})
    return [_name(text, code) for text in filled]
