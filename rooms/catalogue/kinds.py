"""Makes a `GameKind` of each game's current release, whenever the policy has changed."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.dispatch import receiver
from django.templatetags.static import static
from django.utils.functional import lazy

from rooms.catalogue import options
from rooms.catalogue.forms import form_for
from rooms.catalogue.models import Release
from rooms.catalogue.room import CatalogueRoom
from rooms.catalogue.views import room_page
from rooms.games import GameKind, PlayerRange, set_catalogued
from rooms.moderation.policy import policy_reloading


@receiver(policy_reloading)
def load_catalogue(**kwargs: Any) -> None:
    current = Release.objects.filter(is_current=True).select_related("game").order_by("game")
    set_catalogued([kind_of(release) for release in current])


def kind_of(release: Release) -> GameKind:
    return GameKind(
        slug=release.game.kind,
        title=release.game.name,
        blurb=release.description,
        room=CatalogueRoom,
        form=form_for(release),
        keep_empty=timedelta(seconds=settings.KEEP_CATALOGUED_SECONDS),
        players=PlayerRange(release.min_players, release.max_players),
        reports_results=True,
        is_catalogued=True,
        # Only a request's thread knows the site's path.
        own_picture_url=lazy(picture_url, str)(release),
        room_page=room_page,
        play_now=lambda chosen: chosen.get(options.RELEASE) == release.key,
        open_to_watchers=release.open_to_watchers,
    )


def picture_url(release: Release) -> str:
    return release.file_url(release.picture) if release.picture else static("catalogue/picture.svg")
