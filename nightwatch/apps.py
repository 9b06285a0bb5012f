from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, PlayerRange, register


class NightwatchConfig(AppConfig):
    name = "nightwatch"
    verbose_name = _("Nightwatch")

    def ready(self) -> None:
        from nightwatch import forms, queries, queue, room, urls

        register(
            GameKind(
                slug=queries.SLUG,
                title=_("Nightwatch"),
                blurb=_("One thief, a few torches, and until dawn. A stealth duel for two."),
                room=room.NightwatchRoom,
                services={queries.QUEUE: queue.QueueRoom},
                form=forms.NightwatchForm,
                keep_empty=timedelta(seconds=settings.KEEP_NIGHTWATCH_SECONDS),
                players=PlayerRange(1, 2),
                reports_results=True,
                room_names=queries.ROOM_NAMES,
                start_page="nightwatch",
                urlpatterns=urls.urlpatterns,
                websocket_urlpatterns=urls.websocket_urlpatterns,
            )
        )
