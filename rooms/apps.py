from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.urls import register_converter
from django.urls.converters import IntConverter
from django.utils.translation import gettext_lazy as _

from rooms.games import built_in_games


class IdConverter(IntConverter):
    """A number that fits the database's integers."""

    regex = "[0-9]{1,18}"


class RoomsConfig(AppConfig):
    name = "rooms"
    verbose_name = _("Rooms")

    def ready(self) -> None:
        # These listen to signals.
        import rooms.accounts.placeholders
        import rooms.accounts.purging
        import rooms.accounts.sessions
        import rooms.scores.bests  # noqa: F401

        register_converter(IdConverter, "id")
        post_migrate.connect(store_built_in_games, sender=self)


def store_built_in_games(**kwargs: Any) -> None:
    from rooms.models import Game

    for game in built_in_games():
        Game.objects.get_or_create(kind=game.slug, built_in=True, defaults={"name": game.title})
