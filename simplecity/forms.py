from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rooms.forms import RoomForm
from simplecity.options import Options


class CityForm(RoomForm):
    size = forms.TypedChoiceField(
        label=_("Map"),
        coerce=int,
        initial=16,
        choices=[
            (16, _("16 by 16, for a short game")),
            (24, _("24 by 24")),
            (32, _("32 by 32, for a few friends")),
            (48, _("48 by 48")),
            (64, _("64 by 64, for a crowd")),
        ],
        help_text=_("Public cities of 16 by 16 count for the leaderboard."),
    )

    def options(self) -> dict[str, Any]:
        return Options(self.cleaned_data["size"]).stored()
