"""Who may press Start. `static/rooms/waiting-room.js` shows the same rule."""

from typing import Any

from rooms.exceptions import RefusalError
from rooms.runtime.members import Member
from rooms.runtime.room import Room


def connected_members(room: Room[Any]) -> list[Member]:
    return [member for member in room.members.values() if member.connection]


def check_start(room: Room[Any], member: Member | None, min_players: int) -> None:
    """The creator starts a game, and any player does while the creator is not among them.

    Raises RefusalError.
    """
    if member is None:
        raise RefusalError("watching")
    here = connected_members(room)
    if not room.is_owner(member.player_id) and any(room.is_owner(m.player_id) for m in here):
        raise RefusalError("not_owner")
    if len(here) < min_players:
        raise RefusalError("too_few_players")
