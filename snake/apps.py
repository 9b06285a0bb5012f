from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, PlayerRange, register


class SnakeConfig(AppConfig):
    name = "snake"

    def ready(self) -> None:
        from snake import forms, room, urls

        register(
            GameKind(
                slug="snake",
                title=_("Snake"),
                blurb=_("Eat, grow, and stay out of everybody’s way. Then eat them."),
                room=room.SnakeRoom,
                form=forms.SnakeForm,
                keep_empty=timedelta(seconds=settings.KEEP_SNAKE_SECONDS),
                players=PlayerRange(1, forms.MAX_PLAYERS["huge"]),
                reports_results=True,
                screen_page="room",
                ranks=forms.is_standard,
                play_now=forms.suits_play_now,
                open_to_watchers=True,
                urlpatterns=urls.urlpatterns,
                websocket_urlpatterns=urls.websocket_urlpatterns,
                fallback_urlpatterns=urls.fallback_urlpatterns,
            )
        )
