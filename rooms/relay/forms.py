from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rooms.forms import LimitField, RoomForm
from rooms.models import Game, Player, Server
from rooms.names import tidy


class RelayForm(RoomForm):
    limit = LimitField(min_value=0, required=False, help_text=_("Leave empty for no limit."))
    game = forms.CharField(
        label=_("Your game’s name"),
        max_length=100,
        required=False,
        help_text=_("Clients that list rooms of this game and version will find the room."),
    )
    version = forms.CharField(label=_("Your game’s version"), max_length=50, required=False)

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("version") and self.cleaned_data.get("game") == "":
            self.add_error("game", _("Name the game that this is a version of."))

    def options(self) -> dict[str, Any]:
        return {}

    def build(self, game: Game, owner: Player) -> Server:
        server = super().build(game, owner)
        if name := tidy(self.cleaned_data["game"]):
            server.game = Game(
                kind=game.kind, name=name, version=tidy(self.cleaned_data["version"])
            )
            # Refusing the name of a hidden room would give it away.
            server.name_is_unique = server.visibility == Server.Visibility.PUBLIC
        return server
