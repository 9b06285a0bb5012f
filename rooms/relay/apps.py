from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, register


class RelayConfig(AppConfig):
    name = "rooms.relay"

    def ready(self) -> None:
        from rooms.relay import forms, pages, room, urls

        register(
            GameKind(
                slug="relay",
                title=_("Relay"),
                blurb=_("Rooms for your own game. What one player sends, the others get."),
                room=room.RelayRoom,
                form=forms.RelayForm,
                keep_empty=timedelta(seconds=settings.KEEP_RELAY_SECONDS),
                has_card=False,
                room_page=pages.room_page,
                ranks=None,
                urlpatterns=urls.urlpatterns,
                websocket_urlpatterns=urls.websocket_urlpatterns,
            )
        )
