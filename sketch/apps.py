from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, PlayerRange, register
from rooms.player_data import PlayerData, register_player_data


class SketchConfig(AppConfig):
    name = "sketch"

    def ready(self) -> None:
        from sketch import forms, options, queries, room, urls
        from sketch.rules.game import MAX_PLAYERS, MIN_PLAYERS

        register(
            GameKind(
                slug="sketch",
                title=_("Sketch"),
                blurb=_("One of you draws. The faster you guess the word, the more you score."),
                room=room.SketchRoom,
                form=forms.SketchForm,
                keep_empty=timedelta(seconds=settings.KEEP_SKETCH_SECONDS),
                players=PlayerRange(MIN_PLAYERS, MAX_PLAYERS),
                reports_results=True,
                screen_page="room",
                ranks=options.is_standard,
                play_now=options.suits_play_now,
                open_to_watchers=True,
                urlpatterns=urls.urlpatterns,
                websocket_urlpatterns=urls.websocket_urlpatterns,
            )
        )
        register_player_data(
            PlayerData(
                key="sketch_pictures", export=queries.export_pictures, erase=queries.erase_pictures
            )
        )
