from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from nightwatch import assets
from nightwatch.options import DEFAULT_LEVEL, Options
from rooms.forms import LimitField, RoomForm


def level_choices() -> list[tuple[str, str]]:
    return [(level.key, level.name) for level in assets.available_levels()]


class NightwatchForm(RoomForm):
    limit = LimitField(2, min_value=2, initial=2, widget=forms.HiddenInput)
    level = forms.ChoiceField(label=_("Level"), choices=level_choices, initial=DEFAULT_LEVEL)
    role = forms.ChoiceField(
        label=_("Your role"),
        initial="Thief",
        choices=[("Thief", _("Thief")), ("Guard", _("Guards"))],
    )

    def options(self) -> dict[str, Any]:
        return Options(self.cleaned_data["level"], self.cleaned_data["role"]).stored()
