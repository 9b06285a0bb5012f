"""Who may enter a room, and the seat tokens that prove it to a socket."""

import unicodedata
from typing import NamedTuple
from uuid import uuid4

from django.contrib.auth.hashers import check_password
from django.core.signing import BadSignature, Signer
from django.db import transaction

from rooms import refusals
from rooms.allowances import Guesses
from rooms.models import Admission, Player, Server
from rooms.names import name_key, tidy
from rooms.runtime.bus import TokensEnded, bus

# In a token, in place of a seat.
WATCHING = "watching"


def signer() -> Signer:
    # A dot, because a colon is not allowed in Sec-WebSocket-Protocol.
    return Signer(salt="rooms.seat", sep=".")


def is_owner(player: Player, server: Server) -> bool:
    return player.pk is not None and server.owner_id == player.pk


def is_admitted(player: Player, server: Server) -> bool:
    if player.pk is None:
        return False
    return is_owner(player, server) or server.admissions.filter(player=player).exists()


def is_locked_out(player: Player, server: Server) -> bool:
    if not server.locked or is_owner(player, server):
        return False
    return not server.admissions.filter(player=player, seated=True).exists()


def admit(player: Player, server: Server) -> Admission:
    """Lets in a player who has shown whatever the room asks for."""
    if is_locked_out(player, server):
        raise refusals.locked()
    return admit_past_lock(player, server)


def admit_past_lock(player: Player, server: Server) -> Admission:
    """For those who take no new seat, such as watchers."""
    return Admission.objects.get_or_create(server=server, player=player)[0]


def tidy_code(typed: str) -> str:
    """People type codes with spaces and dashes, in any case, and in their keyboard's digits."""
    characters = (c for c in name_key(typed[:100]).upper() if c.isalnum())
    return "".join(str(unicodedata.decimal(c, c)) for c in characters)


def find_by_code(typed: str, address: str) -> Server | None:
    code = tidy_code(typed)
    rooms = Server.objects.live().select_related("game").defer("state")
    return Guesses(address).attempt(code, rooms.filter(code=code).first)


def tidy_password(typed: str) -> str:
    """Keyboards differ in how they write the same accent."""
    return unicodedata.normalize("NFKC", tidy(typed))


def knows_password(server: Server, typed: str, address: str) -> bool:
    password = tidy_password(typed)

    def check() -> bool | None:
        return check_password(password, server.password) or None

    return bool(Guesses(address).attempt(f"{server.pk} {server.password} {password}", check))


def may_watch(player: Player) -> bool:
    """Moderators can watch any room, also a locked or private one."""
    user = player.user
    return user is not None and user.is_staff and user.has_perm("rooms.view_server")


def new_seat_token(admission: Admission, *, watching: bool = False, seat: str = "") -> str:
    """Names a new seat. It is signed, so nothing about it is stored."""
    return signer().sign(f"{admission.pk}_{WATCHING if watching else seat or uuid4()}")


@transaction.atomic
def end_seat_tokens(player: Player) -> None:
    """A token names its admission's id, so the player keeps each admission under a new one."""
    kept = list(player.admissions.select_for_update())
    Admission.objects.filter(pk__in=[admission.pk for admission in kept]).delete()
    for admission in kept:
        admission.pk = None
    Admission.objects.bulk_create(kept, ignore_conflicts=True)
    bus.publish(TokensEnded(player.pk))


class TokenHolder(NamedTuple):
    seat: str
    player: Player
    # Has had a seat in the room, or made it, or moderates it.
    belongs: bool


def read_seat_token(token: str, server: Server) -> TokenHolder | None:
    """None unless the token is good for this room."""
    try:
        admission_id, seat = signer().unsign(token).split("_")
    except BadSignature:
        return None
    admission = server.admissions.filter(pk=admission_id).select_related("player").first()
    if admission is None:
        return None
    player = admission.player
    if seat == WATCHING and may_watch(player):
        return TokenHolder(seat, player, belongs=True)
    if seat == WATCHING and not server.kind.open_to_watchers:
        return None
    if is_locked_out(player, server):
        return None
    return TokenHolder(seat, player, belongs=admission.seated or is_owner(player, server))
