"""Imposing a sanction and undoing it. Mutes and bans need only their row."""

from collections.abc import Callable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from rooms.models import Admission, Player, Server
from rooms.moderation.models import Report, Sanction
from rooms.moderation.suspects import Suspect, last_admission
from rooms.refusals import RefusalError
from rooms.runtime.bus import PlayerGone, PlayerRenamed, bus
from rooms.runtime.calls import ask
from rooms.runtime.room import Room

Kind = Sanction.Kind


@transaction.atomic
def impose(
    kind: Kind, suspect: Suspect, moderator: User, reason: str, lasts: timedelta | None, name: str
) -> Sanction:
    if kind == Kind.KICK:
        lasts = timedelta()
    server = suspect.server
    if kind == Kind.BAN and server is None and suspect.player:
        # The room that newcomers from their address are kept out of.
        latest = last_admission(suspect.player)
        server = latest.server if latest else None
    sanction = Sanction.objects.create(
        kind=kind,
        name=suspect.name,
        player=suspect.player,
        server=server,
        seat=suspect.seat,
        address=suspect.address,
        new_name=name if kind == Kind.RENAME else "",
        old_name=suspect.player.name if kind == Kind.RENAME and suspect.player else "",
        newest_player_id=Player.objects.aggregate(newest=Max("pk"))["newest"] or 0,
        reason=reason,
        moderator=moderator,
        expires_at=None if lasts is None else timezone.now() + lasts,
    )
    if kind == Kind.RENAME:
        rename(sanction, name, sanction.explanation)
    elif kind == Kind.KICK:
        kick(sanction)
    waiting = Report.objects.filter(status=Report.Status.OPEN).exclude(seat="")
    if suspect.seat:
        waiting.filter(server=suspect.server, seat=suspect.seat).update(status=Report.Status.ACTED)
    if kind == Kind.BAN and suspect.player:
        waiting.filter(player=suspect.player).update(status=Report.Status.ACTED)
    return sanction


def undo(sanction: Sanction) -> None:
    """What saving or deleting the row does not do by itself."""
    if sanction.kind != Kind.RENAME:
        return
    # Unless they have chosen another name since.
    if not sanction.player or sanction.player.name == sanction.new_name:
        why = _("A moderator has given you your name back.")
        rename(sanction, sanction.name, why, own_name=sanction.old_name)


def redo(sanction: Sanction) -> None:
    """For a sanction that an edit has put in force again."""
    if sanction.kind == Kind.RENAME:
        rename(sanction, sanction.new_name, sanction.explanation)


def rename(sanction: Sanction, name: str, why: str, own_name: str = "") -> None:
    """`name` is for the sanction's seat, and for its player too unless they have `own_name`."""
    if sanction.player_id:
        own_name = own_name or name
        Player.objects.filter(pk=sanction.player_id).update(name=own_name)
        bus.publish(PlayerRenamed(sanction.player_id, own_name, why, {sanction.seat: name}))
    elif server := sanction.server:
        transaction.on_commit(lambda: tell(server, Room.rename_member, sanction.seat, name, why))


def kick(sanction: Sanction) -> None:
    server, why = sanction.server, sanction.explanation
    if server is None:
        bus.publish(PlayerGone(sanction.player_id or 0, why=why))
        return
    tokens = Admission.objects.filter(server=server, player=sanction.player_id or 0)
    tokens.exclude(player=server.owner_id or 0).delete()
    if sanction.player_id:
        # A report names the seat of the time, and they may have taken another since.
        transaction.on_commit(lambda: tell(server, Room.remove_player, sanction.player_id, why))
    else:
        transaction.on_commit(lambda: tell(server, Room.remove_member, sanction.seat, why))


def tell(server: Server, method: Callable[..., None], *args: object) -> None:
    """The room may have ended since, which leaves nothing to do."""
    try:
        ask(server, method, *args)
    except RefusalError as refusal:
        if refusal.status != 404:
            raise
