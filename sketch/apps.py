"""Sketch has no server code. This lists it in the lobby; the game is in static/sketch/."""

from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, register


class SketchConfig(AppConfig):
    name = "sketch"

    def ready(self) -> None:
        from rooms.relay.room import RelayRoom
        from sketch.forms import SketchForm

        register(
            GameKind(
                slug="sketch",
                title=_("Sketch"),
                blurb=_("One of you draws. The first to guess the word scores."),
                room=RelayRoom,
                form=SketchForm,
                keep_empty=timedelta(seconds=settings.KEEP_SKETCH_SECONDS),
                # Players' browsers count the points, so no leaderboard can trust them.
                ranks=None,
                play_now=lambda options: True,
                open_to_watchers=True,
            )
        )
