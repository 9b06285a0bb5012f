"""All that belongs to a player: handed to an account, downloaded or deleted."""

from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext as _

from rooms.lifecycle import end_rooms
from rooms.models import Admission, Player, Score, Server
from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy, policy_changed
from rooms.players import new_guest
from rooms.runtime.bus import PlayerGone, PlayerRenamed, RoomsChanged, bus
from rooms.scores.bests import lock_player, refresh_bests

EXPORT_VERSION = 1


@transaction.atomic
def adopt_guest(user: User, guest: Player) -> Player:
    """The account's player, who now has all that the guest had."""
    # Locked and read again, since the same form may have been sent twice.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    stored = Player.objects.select_for_update().filter(uid=guest.uid, user=None).first()
    player = Player.objects.filter(user=user).first()
    if player is None:
        player = stored or Player(name=guest.name)
        player.user = user
        player.save()
    elif stored:
        merge(stored, player)
    return player


def merge(guest: Player, heir: Player) -> None:
    lock_player(heir.pk)
    games = set(guest.bests.values_list("game", flat=True))
    owned = list(guest.rooms.filter(ended_at=None).values_list("pk", flat=True))
    seated_in = guest.admissions.filter(seated=True).values("server")
    heir.admissions.filter(server__in=seated_in).update(seated=True)
    if guest.sanctions.exists():
        policy_changed()
    if name := policy.imposed_name(guest.pk):
        heir.name = name
        heir.save(update_fields=["name"])
    # Every table that names a player, so that one added later is not forgotten.
    for relation in Player._meta.get_fields(include_hidden=True):
        if relation.auto_created and relation.related_model:
            column = relation.remote_field.name  # type: ignore[union-attr]
            rows = relation.related_model._base_manager.filter(**{column: guest})  # type: ignore[union-attr]
            hand_over(rows, {column: heir})
    for game_id in games:
        refresh_bests(heir.pk, game_id)
    bus.publish(PlayerGone(guest.pk, heir.pk))
    bus.publish(RoomsChanged(owned))
    bus.publish(PlayerRenamed(heir.pk, heir.name))
    guest.delete()


def hand_over(rows: QuerySet[Any], to: dict[str, Player]) -> None:
    """A row that the heir has too, such as an admission to the same room, stays behind."""
    try:
        with transaction.atomic():
            rows.update(**to)
    except IntegrityError:
        for key in list(rows.values_list("pk", flat=True)):
            with suppress(IntegrityError), transaction.atomic():
                rows.filter(pk=key).update(**to)


def export(player: Player) -> dict[str, Any]:
    """Holds no cookie, code or password, so that the file opens nothing."""
    user, game = player.user, F("game__name")
    scores = Score.objects.filter(player__uid=player.uid).order_by("id")
    owned = Server.objects.filter(owner__uid=player.uid).order_by("id")
    admitted = Admission.objects.filter(player__uid=player.uid).order_by("server")
    sanctions = Sanction.objects.filter(player__uid=player.uid).order_by("id")
    details = ("name", "description", "visibility", "limit", "created_at", "ended_at")
    return {
        "version": EXPORT_VERSION,
        "player": {"name": player.name, "created_at": player.created_at if player.pk else None},
        "account": user
        and {
            "username": user.username,
            "email": user.email,
            "created_at": user.date_joined,
            "last_sign_in": user.last_login,
        },
        "scores": list(
            scores.values("points", "ranked", "voided", "void_reason", "created_at", game_name=game)
        ),
        "rooms_made": list(owned.values(*details, game_name=game)),
        "rooms_joined": list(
            admitted.values("address", name=F("server__name"), game_name=F("server__game__name"))
        ),
        "sanctions": list(
            sanctions.values("kind", "reason", "address", "created_at", "expires_at", "undone")
        ),
    }


@transaction.atomic
def erase(player: Player) -> Player:
    """Returns the guest who takes their place.

    A staff account stays, since the admin's log names it and the site may have no other.
    """
    successor = new_guest()
    if not lock_player(player.pk):
        return successor
    end_rooms(player.rooms.all())
    # An ended room's row rests for a while, and its title is often its creator's name.
    player.rooms.update(name=_("Deleted room"), description="", password="")
    player.sanctions.update(name=successor.name, old_name="")
    binding = [sanction.pk for sanction in player.sanctions.all() if sanction.in_force]
    user = player.user
    player.delete()
    if user and not (user.is_staff or user.is_superuser):
        user.delete()
    if binding:
        # The same uid, so that a copy of the guest's cookie stays bound too.
        successor.uid = player.uid
        successor.save()
        Sanction.objects.filter(pk__in=binding).update(player=successor)
        policy_changed()
    return successor


@receiver(post_delete, sender=Player)
def close_seats(instance: Player, **kwargs: Any) -> None:
    bus.publish(PlayerGone(instance.pk))
