"""The one match that a group plays. It starts by itself, and again if a restart cuts it off."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightwatch.matches.phases import Match
from nightwatch.results import Result

if TYPE_CHECKING:
    from nightwatch.room import NightwatchRoom

RETRY_SECONDS = 2


def advance(room: NightwatchRoom) -> None:
    """Call when somebody comes or goes. Whoever is left alone plays the computer."""
    table = room.table
    if not room.config.group_size or room.awaits_group or table.is_decided or room.is_playing:
        return
    if not room.members:
        table.is_decided = True
        room.save_result({})
    elif all(member.connection for member in room.by_role.values()):
        table.wants_computer = len(table.roles) == 1
        room.start()


def decide(room: NightwatchRoom, match: Match, result: Result) -> None:
    """A reload or bad Wi-Fi can spoil one try to load the level. After the second, it is a loss."""
    if result.reason == "NotLoaded" and not room.table.failed_to_load:
        room.table.failed_to_load = True
        room.after(RETRY_SECONDS, advance, room)
        return
    room.table.is_decided = True
    if result.reason == "NotLoaded" and len(match.loaded) == 1:
        [result.winner] = match.loaded
    room.save_result({seat: int(role == result.winner) for role, seat in room.table.seats.items()})
