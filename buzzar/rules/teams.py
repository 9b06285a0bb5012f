"""Which team each name of a new list is for."""

import re
from collections.abc import Collection

from msgspec import Struct

from buzzar.rules.errors import RuleError

NO_TEAM = 0


class Team(Struct, frozen=True):
    name: str
    # None for a new team.
    id: int | None = None


def identify_teams(names: list[str], teams: dict[int, str], in_use: Collection[int]) -> list[Team]:
    """For a list without ids: new names rename, in order, the teams whose names have gone.

    Raises RuleError if that might put the players of the teams `in_use` in the wrong one.
    """
    ids = {name: team_id for team_id, name in teams.items()}
    gone = [name for name in ids if name not in names]
    new = [name for name in names if name not in ids]
    if new and any(ids[name] in in_use for name in gone):
        if len(new) != len(gone):
            raise RuleError("unclear_teams")
        old_words = [_words(name) for name in gone]
        for own, words in zip(old_words, map(_words, new), strict=True):
            if any(len(words & other) > len(words & own) for other in old_words):
                raise RuleError("unclear_teams")
    ids |= {name: ids[old_name] for old_name, name in zip(gone, new, strict=False)}
    return [Team(name, ids.get(name)) for name in names]


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))
