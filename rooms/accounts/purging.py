"""Deletes guests who have not played for long, and of whom nothing else is stored."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, ManyToOneRel, OuterRef, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from rooms.lifecycle import swept
from rooms.models import Player

# Players that one sweep looks at. The next sweep goes on from there.
WINDOW = 250
# A transaction holds the database's write lock, which rooms wait for.
BATCH = 10

_last_id = 0


def with_nothing_to_keep(players: QuerySet[Player]) -> QuerySet[Player]:
    cutoff = timezone.now() - timedelta(days=settings.KEEP_GUEST_DAYS)
    guests = players.filter(user=None, played_at__lt=cutoff)
    # Every table that names a player, so that one added later is not forgotten.
    for relation in Player._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            rows = relation.field.model._base_manager
            key = OuterRef(relation.field.target_field.name)
            guests = guests.filter(~Exists(rows.filter(**{relation.field.name: key})))
    return guests


@receiver(swept)
def purge_guests(**kwargs: Any) -> None:
    global _last_id
    later = Player.objects.filter(pk__gt=_last_id).order_by("pk")
    window = list(later.values_list("pk", flat=True)[:WINDOW])
    _last_id = window[-1] if len(window) == WINDOW else 0
    unneeded = with_nothing_to_keep(Player.objects.filter(pk__in=window))
    ids = list(unneeded.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            batch = Player.objects.filter(pk__in=ids[start : start + BATCH])
            # Whoever adds a row for a player locks theirs, so the second look sees that row.
            list(batch.order_by("pk").select_for_update().values_list("pk"))
            with_nothing_to_keep(batch).delete()
