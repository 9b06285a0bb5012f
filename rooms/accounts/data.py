"""All that belongs to a player: handed to an account, downloaded or deleted."""

from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from rooms import seats
from rooms.accounts.models import RecoveryCode
from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged, RoomsChanged
from rooms.languages import DELETED_ROOM_NAME
from rooms.lifecycle import end_rooms
from rooms.models import Admission, Player, Score, Seat, Server
from rooms.moderation.models import Sanction, not_expired
from rooms.moderation.policy import policy, policy_changed
from rooms.moderation.sanctions import inherit_sanctions
from rooms.player_data import all_player_data
from rooms.players import new_guest, rename_player
from rooms.scores.bests import lock_player, refresh_bests

EXPORT_VERSION = 2


@transaction.atomic
def adopt_guest(user: User, guest: Player) -> Player:
    """The account's player, who now has all that the guest had."""
    # Locked and read again, since the same form may have been sent twice.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    stored = Player.objects.select_for_update().filter(uid=guest.uid, user=None).first()
    player = Player.objects.filter(user=user).first()
    if player is None:
        player = stored or Player(name=guest.name, chosen_avatar=guest.avatar)
        player.user = user
        player.save()
    elif stored:
        merge(stored, player)
    return player


def merge(guest: Player, account: Player) -> None:
    lock_player(account.pk)
    games = set(guest.bests.values_list("game", flat=True))
    owned = list(guest.rooms.filter(ended_at=None).values_list("pk", flat=True))
    if guest.sanctions.exists() or guest.inherited_sanctions.exists():
        policy_changed()
    # What the browser's last user left on it must not bind somebody else's account.
    guest.inherited_sanctions.remove(*guest.inherited_sanctions.exclude(player=guest))
    renames = guest.sanctions.filter(not_expired(), kind=Sanction.Kind.RENAME, undone=False)
    forced = list(renames.order_by("created_at"))
    if forced and not policy.find_rename(account.pk):
        renames.filter(pk=forced[0].pk).update(old_name=account.name)
    seats.change(guest.seats.all())
    # Every table that names a player, so that one added later is not forgotten.
    for relation in Player._meta.get_fields(include_hidden=True):
        if relation.auto_created and relation.related_model and not relation.many_to_many:
            column = relation.remote_field.name  # type: ignore[union-attr]
            rows = relation.related_model._base_manager.filter(**{column: guest})  # type: ignore[union-attr]
            reassign(rows, {column: account})
    for game_id in games:
        refresh_bests(account.pk, game_id)
    bus.publish(MemberChanged(player_id=guest.pk, new_player_id=account.pk))
    bus.publish(RoomsChanged(owned))
    rename_player(account, forced[-1].new_name if forced else account.name)
    guest.is_merged = True  # type: ignore[attr-defined]
    guest.delete()


def reassign(rows: QuerySet[Any], to: dict[str, Player]) -> None:
    """A row that the account has too, such as an admission to the same room, stays behind."""
    try:
        with transaction.atomic():
            rows.update(**to)
    except IntegrityError:
        for key in list(rows.values_list("pk", flat=True)):
            with suppress(IntegrityError), transaction.atomic():
                rows.filter(pk=key).update(**to)


def export(player: Player) -> dict[str, Any]:
    """Holds no cookie, code or password, so that the file opens nothing."""
    user, game, room_game = player.user, F("game__name"), F("server__game__name")
    scores = Score.objects.filter(player__uid=player.uid).order_by("id")
    owned = Server.objects.filter(owner__uid=player.uid).order_by("id")
    admitted = Admission.objects.filter(player__uid=player.uid).order_by("server")
    own_seats = Seat.objects.filter(player__uid=player.uid).order_by("server")
    sanctions = Sanction.objects.filter(player__uid=player.uid).order_by("id")
    codes = RecoveryCode.objects.filter(user__player__uid=player.uid)
    details = ("name", "description", "visibility", "limit", "created_at", "ended_at")
    return {
        "version": EXPORT_VERSION,
        "player": {
            "name": player.name,
            "avatar": player.avatar,
            "created_at": player.created_at if player.pk else None,
            "played_at": player.played_at if player.pk and not user else None,
        },
        "account": user
        and {
            "username": user.username,
            "email": user.email,
            "created_at": user.date_joined,
            "last_sign_in": user.last_login,
            "recovery_code_created_at": codes.values_list("created_at", flat=True).first(),
        },
        "scores": list(
            scores.values("points", "ranked", "voided", "void_reason", "created_at", game_name=game)
        ),
        "rooms_made": list(owned.values(*details, game_name=game)),
        "rooms_joined": list(admitted.values(name=F("server__name"), game_name=room_game)),
        "seats": list(own_seats.values("name", "address", "joined_at", room=F("server__name"))),
        "sanctions": list(
            sanctions.values("kind", "reason", "address", "created_at", "expires_at", "undone")
        ),
        **{data.key: data.export(player) for data in all_player_data()},
    }


@transaction.atomic
def erase(player: Player) -> Player:
    """Returns the guest who takes their place.

    A staff account stays, since the site may have no other.
    """
    successor = new_guest()
    if not lock_player(player.pk):
        return successor
    end_rooms(player.rooms.all())
    # An ended room's row stays for a while, and its title is often its creator's name.
    player.rooms.update(name=DELETED_ROOM_NAME, description="", search_key="", password="")
    player.sanctions.update(name=successor.name, old_name="")
    user, uid = player.user, player.uid
    inherit_sanctions(player, successor)
    if successor.pk:
        player.sanctions.filter(pk__in=successor.inherited_sanctions.all()).update(player=successor)
    player.delete()
    if user and not (user.is_staff or user.is_superuser):
        user.delete()
    if successor.pk:
        successor.uid = uid  # So that a copy of the guest's cookie stays bound too.
        successor.save(update_fields=["uid"])
    return successor


@receiver(pre_delete, sender=Player)
def erase_seats(instance: Player, **kwargs: Any) -> None:
    if not hasattr(instance, "is_merged"):
        seats.remove(instance.seats.all(), name="", own_name="", address="")
        bus.publish(MemberChanged(player_id=instance.pk, erased=True))


@receiver(pre_delete, sender=Player)
def erase_registered_data(instance: Player, **kwargs: Any) -> None:
    if not hasattr(instance, "is_merged"):
        for data in all_player_data():
            data.erase(instance)
