"""Checks on answers, and on lists of names."""

from django.conf import settings

from buzzar.rules.pack import BLUFF_LENGTH, KINDS_WITH_OPTIONS, PackContent
from buzzar.rules.round import Round
from buzzar.rules.teams import Team
from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.names import name_key, tidy
from rooms.validators import validate_line, validate_name

QUESTION_LENGTH = 500
MAX_TEAMS = 100
MAX_TARGET_WORDS = 100


def answer_length(current: Round) -> int:
    return BLUFF_LENGTH if current.is_writing_bluffs else settings.QUIZ_ANSWER_LENGTH


def validate_answer(text: str, limit: int | None = None, *, shortens: bool = False) -> str:
    """`shortens` is for a writer who has no time left to do so."""
    limit = limit or settings.QUIZ_ANSWER_LENGTH
    answer = validate_line(tidy(text)[:limit] if shortens else text, "bad_answer", limit)
    if not answer:
        raise RefusalError("bad_answer", cause="empty_answer")
    return answer


def validate_question(text: str) -> str:
    return validate_line(text, "bad_question", QUESTION_LENGTH)


def check_pack_words(pack: PackContent) -> None:
    """All that a room would show, but for typed answers, which can be any word."""
    policy.check_words(pack.title, *(section.name for section in pack.rounds))
    for number, question in enumerate(pack.questions(), 1):
        options = question.options if question.type in KINDS_WITH_OPTIONS else []
        if question.type == "bluff":
            options = [*question.right_answers[:1], *question.decoys]
        try:
            policy.check_words(question.text, question.explanation, *options)
        except RefusalError:
            raise RefusalError("blocked_word", cause="blocked_question", number=number) from None


def validate_tags(texts: list[str]) -> list[str]:
    return _names(texts, settings.QUIZ_TAGS, "bad_tags")


def validate_teams(teams: list[Team]) -> list[Team]:
    """Those without a name are left out."""
    ids = [team.id for team in teams if team.name.strip()]
    names = _names([team.name for team in teams], MAX_TEAMS, "bad_teams")
    if len({name_key(name) for name in names}) < len(names):
        raise RefusalError("bad_teams", cause="same_team_name")
    return list(map(Team, names, ids))


def validate_target_words(texts: list[str]) -> list[str]:
    return [name_key(word) for word in _names(texts, MAX_TARGET_WORDS, "bad_target_words")]


def _names(texts: list[str], limit: int, code: str) -> list[str]:
    filled = [text for text in texts if text.strip()]
    if len(filled) > limit:
        raise RefusalError(code, cause="too_many_items", max=limit)
    return [validate_name(text, code) for text in filled]
