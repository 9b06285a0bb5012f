from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from rooms.forms import ProfileForm
from rooms.games import GameKind
from rooms.models import Game, Player, Role, Server
from rooms.moderation.policy import policy
from rooms.parties.game_rooms import add_seat
from rooms.players import rename_player, set_avatar

PARTY_NAME = gettext_noop("Games night")


class MemberForm(ProfileForm):
    """All that a party asks of anybody."""

    def prepare(self, request: HttpRequest, player: Player) -> None:
        self.initial["name"] = player.name if player.has_chosen_name else ""
        self.fields["name"].help_text = ""
        self.fields["name"].widget.attrs |= {"autocomplete": "nickname", "autofocus": True}

    def save_profile(self, player: Player) -> None:
        """A name that a moderator has chosen stays."""
        name = self.cleaned_data["name"]
        if name != player.name and not policy.find_rename(player.pk):
            rename_player(player, name)
        set_avatar(player, self.cleaned_data["avatar"])


class PartyForm(MemberForm):
    """Stands in for a `RoomForm`. The room has no creator, since its leader can change."""

    def build(self, game: Game, owner: Player) -> Server:
        self._player = owner
        unlisted = Server.Visibility.UNLISTED
        return Server(game=game, name=PARTY_NAME, limit=settings.PARTY_SIZE, visibility=unlisted)

    def save_related(self, server: Server) -> None:
        self.save_profile(self._player)
        add_seat(server.pk, self._player, Role.PLAYER)


def choices_form(kind: GameKind, player: Player) -> forms.Form:
    """The fields of the game's own form that a group may set.

    They start blank, which leaves the value to the game: only it knows what suits the group's size.
    """
    form = forms.Form(auto_id=f"{kind.slug}-%s")
    if kind.players and kind.form.group_fields:
        whole = kind.form.for_group(player, kind.players.min, "")
        for name in whole.group_fields:
            choices = list(whole.fields[name].choices)
            if not any(value == "" for value, _label in choices):
                choices.insert(0, ("", _("Automatic")))
            label = whole.fields[name].label
            form.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
    return form
