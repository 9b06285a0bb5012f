"""Imposing a sanction and undoing it. Mutes and bans need only their row."""

from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from rooms import seats
from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged
from rooms.envelope import Notice
from rooms.models import Player, Seat, Server
from rooms.moderation.models import Report, Sanction, not_expired
from rooms.moderation.policy import policy_changed

Kind = Sanction.Kind
# A kick from all rooms reaches a quiz that sleeps during its break, but not last month's.
RECENTLY = timedelta(days=1)


@dataclass(frozen=True)
class Subject:
    """Whom a moderator acts on."""

    name: str
    player: Player | None
    address: str
    server: Server | None = None
    seat: str = ""
    report: Report | None = None
    # A host's seat stands for their key, so the room knows them again even without a player.
    is_host: bool = False


def last_seat(player: Player) -> Seat | None:
    return player.seats.exclude(address="").order_by("-joined_at").first()


@transaction.atomic
def impose(
    kind: Kind, subject: Subject, moderator: User, reason: str, lasts: timedelta | None, name: str
) -> Sanction:
    if kind == Kind.KICK:
        lasts = timedelta()
    server = subject.server
    if kind == Kind.BAN and not server and subject.player and (seat := last_seat(subject.player)):
        server = seat.server  # The room that newcomers from their address are kept out of.
    if kind == Kind.BAN and server and server.party:
        server = server.party  # Its games' rooms last only minutes.
    sanction = Sanction.objects.create(
        kind=kind,
        name=subject.name,
        player=subject.player,
        server=server,
        seat=subject.seat,
        address=subject.address,
        new_name=name if kind == Kind.RENAME else "",
        newest_player_id=Player.objects.aggregate(newest=Max("pk"))["newest"] or 0,
        reason=reason,
        moderator=moderator,
        expires_at=None if lasts is None else timezone.now() + lasts,
    )
    if kind == Kind.KICK:
        kick(sanction)
    redo(sanction)
    waiting = Report.objects.open().exclude(seat="")
    if subject.seat:
        waiting.filter(server=subject.server, seat=subject.seat).update(status=Report.Status.ACTED)
    if kind == Kind.BAN and subject.player:
        waiting.filter(player=subject.player).update(status=Report.Status.ACTED)
    return sanction


def redo(sanction: Sanction) -> None:
    """What saving the row does not do by itself, when a sanction comes into force."""
    if sanction.kind != Kind.RENAME:
        return
    player = sanction.player
    if player and (player.name != sanction.new_name or not sanction.old_name):
        sanction.old_name, sanction.created_at = player.name, timezone.now()
        sanction.save(update_fields=["old_name", "created_at"])
    rename(sanction, sanction.new_name, sanction.new_name, Notice("renamed", sanction.params))


def undo(sanction: Sanction) -> None:
    """What saving or deleting the row does not do by itself."""
    if sanction.kind != Kind.RENAME:
        return
    sanction.refresh_from_db(fields=["name", "old_name", "player"])
    same = Q(player=sanction.player) if sanction.player else Q(seat=sanction.seat, player=None)
    renames = Sanction.objects.filter(same, kind=Kind.RENAME, undone=False).order_by("created_at")
    if later := renames.filter(created_at__gt=sanction.created_at).first():
        # If it replaced this one's name, it will now give back the name from before both.
        if (later.old_name or later.name) == sanction.new_name:
            renames.filter(pk=later.pk).update(name=sanction.name, old_name=sanction.old_name)
    # Unless they have chosen another name since.
    elif not sanction.player or sanction.player.name == sanction.new_name:
        notice = Notice("renamed", {"cause": "name_restored"})
        is_last = not renames.filter(not_expired()).exclude(pk=sanction.pk).exists()
        rename(sanction, sanction.name, sanction.old_name or sanction.name, notice, restore=is_last)


def rename(
    sanction: Sanction, seat_name: str, player_name: str, notice: Notice, *, restore: bool = False
) -> None:
    """The sanction's own seat may have had another name than its player."""
    player_id, present = sanction.player_id, Seat.objects.filter(removed=False)
    if player_id:
        Player.objects.filter(pk=player_id).update(name=player_name)
        seats.change(present.filter(player=player_id), name=player_name)
        if restore:
            seats.change(present.filter(player=player_id).exclude(own_name=""), name=F("own_name"))
    seats.change(present.filter(pk=sanction.seat), name=seat_name)
    bus.publish(
        MemberChanged(player_id=player_id, member_id=sanction.seat, name=player_name, notice=notice)
    )


def seats_in_reach(player_id: int | None, seat: str, server_id: int | None) -> QuerySet[Seat]:
    theirs = Seat.objects.filter(Q(player=player_id) if player_id else Q(pk=seat))
    recent = ~Q(server__lease="") | Q(joined_at__gt=timezone.now() - RECENTLY)
    return theirs.filter(Q(server=server_id) if server_id else recent)


def kick(sanction: Sanction) -> None:
    """From its room, or from all. A report names the seat of the time: they may have another."""
    player_id, server_id = sanction.player_id, sanction.server_id
    seats.remove(seats_in_reach(player_id, sanction.seat, server_id))
    change = MemberChanged(player_id=player_id, member_id=sanction.seat, server_id=server_id)
    change.removed, change.notice = True, Notice("removed", sanction.params)
    bus.publish(change)


def inherit_sanctions(player: Player, successor: Player) -> None:
    """Has what binds a player also bind the new guest who takes over their browser."""
    theirs = Q(player=player) | Q(guests=player)
    binding = list(Sanction.objects.filter(theirs, not_expired(), undone=False).order_by("pk"))
    if binding:
        names = [successor.name, *(each.new_name for each in binding if each.new_name)]
        successor.name = names[-1]
        successor.save()
        successor.inherited_sanctions.add(*binding)
        policy_changed()
