from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, PlayerRange, register


class SimpleCityConfig(AppConfig):
    name = "simplecity"

    def ready(self) -> None:
        from rooms.forms import MAX_SEATS
        from simplecity import forms, options, room, urls

        register(
            GameKind(
                slug="simplecity",
                title=_("SimpleCity"),
                blurb=_("One map, one purse. Grow a meadow into a metropolis with your friends."),
                room=room.CityRoom,
                form=forms.CityForm,
                keep_empty=timedelta(seconds=settings.KEEP_CITY_SECONDS),
                players=PlayerRange(1, MAX_SEATS),
                is_collaborative=True,
                open_to_watchers=True,
                ranks=options.is_standard,
                websocket_urlpatterns=urls.websocket_urlpatterns,
            )
        )
