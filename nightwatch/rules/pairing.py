"""Who meets whom."""

from dataclasses import dataclass
from typing import NamedTuple

from nightwatch.rules.figures import OTHER, Role

# This long, a waiter is kept for somebody with the same key.
KEY_SECONDS = 3


class Venue(NamedTuple):
    level: str
    refereed: bool


@dataclass(frozen=True)
class Wish:
    # A digest of Codename and Password.
    key: bytes
    venues: tuple[Venue, ...]
    roles: tuple[Role, ...]
    private: bool


class Pairing(NamedTuple):
    venue: Venue
    first_role: Role


def pair(first: Wish, second: Wish, *, strangers_may_meet: bool) -> Pairing | None:
    """`first` came earlier, so its order of levels and roles counts."""
    if first.key != second.key and (first.private or second.private or not strangers_may_meet):
        return None
    roles = [role for role in first.roles if OTHER[role] in second.roles]
    offered = set(second.venues)
    venues = [venue for venue in first.venues if venue in offered]
    if not roles or not venues:
        return None
    return Pairing(max(venues, key=lambda venue: venue.refereed), roles[0])
