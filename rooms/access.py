"""Who may open a room: codes, passwords, and whom a lock lets through."""

import re
import unicodedata

from django.db.models import QuerySet

from rooms import live_rooms, seats
from rooms.exceptions import RefusalError
from rooms.hashers import check_room_password
from rooms.models import Admission, Player, ReservedCode, Role, Server
from rooms.names import name_key, tidy
from rooms.prepared import first, prepared
from rooms.ratelimit import GuessLimit

MAX_PASTED_LENGTH = 500
LINK_FRAGMENT = re.compile(r"/[^\s/#]*#(\S+)")


def is_owner(player: Player, server: Server) -> bool:
    return player.pk is not None and server.owner_id == player.pk


def is_admitted(player: Player, server: Server) -> bool:
    if player.pk is None:
        return False
    return is_owner(player, server) or bool(_admissions(server.pk, player.pk))


@prepared
def _admissions(server_id: int, player_id: int) -> QuerySet[Admission, int]:
    admissions = Admission.objects.filter(server=server_id, player=player_id)
    return admissions.values_list("pk", flat=True)


def needs_password(player: Player, server: Server) -> bool:
    return server.visibility == Server.Visibility.PASSWORD and not is_admitted(player, server)


def is_returning(player: Player | None, server: Server, role: Role | None = Role.PLAYER) -> bool:
    """Whether somebody is no newcomer to a room, so that its lock lets them through."""
    if role is Role.WATCHER and not (server.kind.locks_out_watchers or server.group_size):
        return True
    if player is None or player.pk is None:
        return False
    return is_owner(player, server) or any(
        seat.joined_at and seat.role in (Role.PLAYER, role)
        for seat in seats.own_seats(server.pk, player.pk)
    )


def admit(player: Player, server: Server) -> None:
    if not _admissions(server.pk, player.pk):
        admission = Admission(server=server, player=player)
        Admission.objects.bulk_create([admission], ignore_conflicts=True)


def check_has_place(player: Player, server: Server, role: Role) -> None:
    """Before a password is hashed. The lobby shows both to everybody, so this gives nothing away.

    It goes by the room's row. The room itself has the last word.
    """
    is_full = role is Role.PLAYER and 0 < server.limit <= server.member_count
    if (server.locked or is_full) and not is_returning(player, server, role):
        raise RefusalError("room_locked" if server.locked else "room_full")


def admit_unless_locked(player: Player, server: Server) -> None:
    """For a code or a password. A locked room keeps even its page from newcomers."""
    check_has_place(player, server, Role.WATCHER)
    admit(player, server)


def tidy_code(typed: str) -> str:
    """People type codes with spaces and dashes, in any case, and in their keyboard's digits.

    Or they paste a link, which has the code in its fragment.
    """
    if link := LINK_FRAGMENT.search(typed[:MAX_PASTED_LENGTH]):
        typed = link[1]
    characters = (c for c in name_key(typed[:100]).upper() if c.isalnum())
    return "".join(str(unicodedata.decimal(c, c)) for c in characters)


def look_up_code(typed: str, address: str) -> tuple[Server | None, ReservedCode | None]:
    """A reserved code is no wrong guess, even while no room has it."""
    code = tidy_code(typed)

    def find() -> tuple[Server | None, ReservedCode | None] | None:
        server, reserved = live_rooms.by_code(code), first(_reserved_codes(code))
        return (server, reserved) if server or reserved else None

    return GuessLimit(address).attempt(code, find) or (None, None)


@prepared
def _reserved_codes(code: str) -> QuerySet[ReservedCode]:
    return ReservedCode.objects.filter(code=code, released_at=None)


def find_by_code(typed: str, address: str) -> Server | None:
    return look_up_code(typed, address)[0]


def tidy_password(typed: str) -> str:
    """Keyboards differ in how they write the same accent."""
    return unicodedata.normalize("NFKC", tidy(typed))


def require_password(server: Server, typed: str, address: str) -> None:
    password = tidy_password(typed)

    def check() -> bool | None:
        return check_room_password(password, server.password) or None

    if not GuessLimit(address).attempt(f"{server.pk} {server.password} {password}", check):
        raise RefusalError("wrong_password")


def is_moderator(player: Player) -> bool:
    """Moderators can watch any room, also a locked or private one."""
    user = player.user
    return user is not None and user.is_staff and user.has_perm("rooms.view_server")
