from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from rooms.games import GameKind, register
from rooms.messages import MESSAGES


class PartiesConfig(AppConfig):
    name = "rooms.parties"

    def ready(self) -> None:
        from rooms.lifecycle import swept
        from rooms.parties import forms, game_rooms, messages, room, urls
        from rooms.results import result_saved

        MESSAGES.update(messages.MESSAGES)
        result_saved.connect(game_rooms.store_result)
        swept.connect(game_rooms.end_rooms_of_ended_parties)
        register(
            GameKind(
                slug="party",
                title=_("Party"),
                blurb=_("One code for the whole evening, and one game after another."),
                room=room.PartyRoom,
                form=forms.PartyForm,
                keep_empty=timedelta(seconds=settings.KEEP_PARTY_SECONDS),
                has_card=False,
                room_names=[forms.PARTY_NAME],
                create_template="party/create.html",
                watch_page="party_screen",
                ranks=None,
                open_to_watchers=True,
                urlpatterns=urls.urlpatterns,
                websocket_urlpatterns=urls.websocket_urlpatterns,
            )
        )
