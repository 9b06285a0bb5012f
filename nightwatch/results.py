"""How a match ended, and whether it counts."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from nightwatch.rules.actors import ROLES, Role
from rooms.addresses import address_group
from rooms.runtime.config import RoomConfig
from rooms.runtime.members import Member
from rooms.scores.bests import is_ranked
from rooms.transport.close_codes import DisconnectReason

# N_Result calls all of these "Left".
Departure = Literal["Left", "Dropped", "Removed", "RemovedByCreator", "Interrupted"]
Reason = Literal["Escaped", "Caught", "Time", "Cheated", "NotLoaded", Departure]

# Why a match is not ranked.
Caveat = Literal["Computer", "SamePlayer", "Interrupted", "Private", "SameNetwork", "Idle"]
# With these, it gives no score at all.
UNSAVED: tuple[Caveat, ...] = ("Computer", "SamePlayer", "Interrupted")


class Result(Struct, rename="pascal"):
    reason: Reason
    winner: Role | None = None
    points: dict[Role, int] = {}
    caveat: Caveat | None = None
    # Who had each role, by member id.
    seats: dict[Role, str] = {}


def find_caveat(members: Collection[Member], config: RoomConfig) -> Caveat | None:
    """What keeps a match between these members from being ranked, however they play."""
    if len(members) < len(ROLES):
        return "Computer"
    if len({each.player_id or each.id for each in members}) < len(ROLES):
        return "SamePlayer"
    if any(each.disconnect_reason is DisconnectReason.SERVER for each in members):
        return "Interrupted"
    if not is_ranked(config.kind, config.visibility, config.options):
        return "Private"
    # One person with two browsers is two guests, but has one address.
    if len({address_group(each.address) for each in members}) < len(ROLES):
        return "SameNetwork"
    return None
