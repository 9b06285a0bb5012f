"""Decides whether two clients can play each other, and on which level."""

from dataclasses import dataclass
from typing import NamedTuple

from nightwatch.rules.actors import OPPONENT, Role

# For this long, a client is paired only with somebody who has the same key.
FRIEND_WAIT_SECONDS = 3


class MatchType(NamedTuple):
    level: str
    refereed: bool


@dataclass(frozen=True)
class Criteria:
    # A digest of Codename and Password.
    key: bytes
    match_types: tuple[MatchType, ...]
    roles: tuple[Role, ...]
    private: bool


class Pairing(NamedTuple):
    match_type: MatchType
    first_role: Role


def pair(first: Criteria, second: Criteria, *, strangers_may_meet: bool) -> Pairing | None:
    """`first` came earlier, so its order of levels and roles counts."""
    if first.key != second.key and (first.private or second.private or not strangers_may_meet):
        return None
    roles = [role for role in first.roles if OPPONENT[role] in second.roles]
    offered = set(second.match_types)
    match_types = [match_type for match_type in first.match_types if match_type in offered]
    if not roles or not match_types:
        return None
    return Pairing(max(match_types, key=lambda match_type: match_type.refereed), roles[0])
