from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from rooms.moderation.rights import grant_to_moderators
from rooms.player_data import PlayerData, register_player_data


class LeaguesConfig(AppConfig):
    name = "buzzar.leagues"
    verbose_name = _("Quiz leagues")

    def ready(self) -> None:
        from buzzar.leagues import player_data

        register_player_data(
            PlayerData(
                key="quiz_leagues",
                export=player_data.export,
                deletion_warning=_(
                    "Your quiz leagues are deleted, and your name leaves the tables of others."
                ),
                profile_template="leagues/profile.html",
            )
        )
        grant_to_moderators(self, {"league": "view delete"})
