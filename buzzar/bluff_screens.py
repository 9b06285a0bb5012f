"""What viewers are shown of a Bluff question, besides what every question has."""

from collections.abc import Callable
from typing import Any

from buzzar.rules.bluffing import REVEAL_STEP_SECONDS
from buzzar.rules.round import Round

Json = dict[str, Any]

NAMES_PER_OPTION = 6


def own_bluff(current: Round, user_id: str) -> Json | None:
    if not (bluffs := current.bluffs):
        return None
    return {
        "written": user_id in bluffs.texts,
        "removed": user_id in bluffs.removed,
        "option": bluffs.option_of(user_id),
        "points": _points(current, user_id),
    }


def who_fooled_whom(current: Round, name_of: Callable[[str], str]) -> Json | None:
    """A part of the solution, since it gives the truth away."""
    if not (current.bluffs and current.bluffs.authors):
        return None

    def option(authors: list[str], pickers: list[str]) -> Json:
        points = {_points(current, each) for each in authors}
        return {
            "authors": [name_of(each) for each in authors[:NAMES_PER_OPTION]],
            "authorCount": len(authors),
            "pickers": [name_of(each) for each in pickers[:NAMES_PER_OPTION]],
            # Authors in different teams may earn different points.
            "points": points.pop() if len(points) == 1 else 0,
        }

    return {
        "options": list(map(option, current.bluffs.authors, current.pickers())),
        "revealedAt": round((current.bluffs.revealed_at or 0) * 1000),
        "stepSeconds": REVEAL_STEP_SECONDS,
    }


def _points(current: Round, user_id: str) -> int:
    """They come with a mark, and go if that is undone."""
    return current.bluff_points(user_id) if user_id in current.marks else 0
