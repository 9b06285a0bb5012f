from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from rooms.moderation.rights import grant_to_moderators
from rooms.player_data import PlayerData, register_player_data


class PacksConfig(AppConfig):
    name = "buzzar.packs"
    verbose_name = _("Quiz packs")

    def ready(self) -> None:
        from buzzar.packs import player_data
        from buzzar.packs.media.cleanup import sweep
        from rooms.lifecycle import swept

        register_player_data(
            PlayerData(
                key="quiz_packs",
                export=player_data.export,
                erase=player_data.erase,
                deletion_warning=_(
                    "Your quiz packs are deleted, with their pictures and clips. "
                    "Export those that you want to keep first."
                ),
                profile_template="packs/profile.html",
            )
        )
        grant_to_moderators(self, {"pack": "view delete", "media": "view delete"})
        swept.connect(sweep)
