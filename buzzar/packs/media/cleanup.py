"""Deletes the media that no pack and no room refers to."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from buzzar.packs.models import Media, Pack, RoomPack

# For an upload to reach its question, and for a removal to be undone.
KEEP_UNUSED = timedelta(hours=1)
# A sweep holds the database's write lock, which rooms wait for.
SWEEP_BATCH = 20


def unused(media: QuerySet[Media]) -> QuerySet[Media]:
    return media.filter(
        ~Exists(Pack.media.through.objects.filter(media=OuterRef("pk"))),
        ~Exists(RoomPack.media.through.objects.filter(media=OuterRef("pk"))),
    )


@transaction.atomic
def delete_unused(media: QuerySet[Media]) -> None:
    # Whoever adds a reference locks the row too, so the second look sees that reference.
    ids = list(unused(media).select_for_update().values_list("pk", flat=True))
    unused(Media.objects.filter(pk__in=ids)).delete()


def sweep(**kwargs: object) -> None:
    if ended := list(RoomPack.objects.exclude(server__ended_at=None).values_list("pk", flat=True)):
        RoomPack.objects.filter(pk__in=ended).only("pk").delete()
    old = unused(Media.objects.filter(touched_at__lt=timezone.now() - KEEP_UNUSED))
    if ids := list(old.values_list("pk", flat=True)[:SWEEP_BATCH]):
        delete_unused(old.filter(pk__in=ids))
