from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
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
        pre_migrate.connect(compact_states, sender=self)
        post_migrate.connect(store_built_in_games, sender=self)


def compact_states(apps: Any, plan: list[Any], **kwargs: Any) -> None:
    """So that a migration finds the whole of a room's state in its row, also after a crash."""
    from rooms.runtime.change_log import compact_all

    if plan and "statechange" in apps.all_models["rooms"]:
        compact_all()


def store_built_in_games(**kwargs: Any) -> None:
    from rooms.models import Game

    for game in built_in_games():
        Game.objects.get_or_create(kind=game.slug, built_in=True, defaults={"name": game.title})
