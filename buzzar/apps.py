from datetime import timedelta
from string import digits

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, PlayerRange, register
from rooms.messages import MESSAGES


class BuzzarConfig(AppConfig):
    name = "buzzar"

    def ready(self) -> None:
        from buzzar import forms, messages, room, urls
        from buzzar.leagues.views.tables import between_nights
        from buzzar.views.pages import phone_page

        MESSAGES.update(messages.MESSAGES)
        register(
            GameKind(
                slug="buzzar",
                title=_("Buzzar"),
                blurb=_("Host a quiz night, live or from your spreadsheet. Every phone plays."),
                links={"packs": _("Packs")},
                room=room.BuzzarRoom,
                form=forms.BuzzarForm,
                keep_empty=timedelta(seconds=settings.KEEP_QUIZ_SECONDS),
                players=PlayerRange(1, settings.QUIZ_PARTICIPANTS),
                reports_results=True,
                screen_page="buzzar_projector",
                code_alphabet=digits,
                room_page=phone_page,
                creator_page="buzzar_host",
                watch_page="buzzar_projector",
                open_to_watchers=True,
                locks_out_watchers=False,
                # The host hands out the points, so they stay with their quiz.
                ranks=None,
                play_now=forms.suits_play_now,
                between_rooms=between_nights,
                urlpatterns=urls.urlpatterns,
                websocket_urlpatterns=urls.websocket_urlpatterns,
            )
        )
