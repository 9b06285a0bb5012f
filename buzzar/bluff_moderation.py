"""Bluffs are shown to the whole room, so they are moderated as chat is."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from buzzar.rules.bluff_text import shown_form
from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.runtime.members import Member

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

LOGGED_AUTHORS = 3


def hear_written(room: BuzzarRoom, member: Member, text: str) -> None:
    """Raises RefusalError. It is logged with the answers, or a crowd would flush the shown ones."""
    # Without its punctuation it may be another word.
    blocked = next(filter(_is_blocked, (text, shown_form(text))), None)
    room.hear(member, blocked or text, check_words=blocked is not None)


def cannot_write(room: BuzzarRoom, user_id: str) -> bool:
    """Whether bluffs are being written, and this player is muted."""
    if not room.quiz.round.is_writing_bluffs:
        return False
    return policy.find_mute(room.members[user_id].player_id, user_id) is not None


def withheld_authors(room: BuzzarRoom) -> set[str]:
    """Those who were muted, or whose words were blocked, after they wrote."""
    if not room.quiz.round.is_writing_bluffs:
        return set()
    return {
        user_id
        for user_id, text in room.quiz.round.answers.items()
        if cannot_write(room, user_id) or any(map(_is_blocked, (text, shown_form(text))))
    }


def hear_shown(room: BuzzarRoom) -> None:
    """Keeps the options that players wrote as evidence for a report."""
    if bluffs := room.quiz.round.bluffs:
        for user_id in (each for ids in bluffs.authors for each in ids[:LOGGED_AUTHORS]):
            with suppress(RefusalError):
                room.hear(room.members[user_id], bluffs.texts[user_id])


def _is_blocked(text: str) -> bool:
    try:
        policy.check_words(text)
    except RefusalError:
        return True
    return False
