import random
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from nightwatch import assets
from nightwatch.options import DEFAULT_LEVEL, Options
from nightwatch.rules.actors import ROLES
from rooms.forms import LimitField, RoomForm
from rooms.models import Player


def level_choices() -> list[tuple[str, str]]:
    return [(level.key, level.name) for level in assets.available_levels()]


class NightwatchForm(RoomForm):
    group_fields = ("level",)

    limit = LimitField(2, min_value=2, initial=2, widget=forms.HiddenInput)
    level = forms.ChoiceField(label=_("Level"), choices=level_choices, initial=DEFAULT_LEVEL)
    role = forms.ChoiceField(
        label=_("Your role"),
        initial="Thief",
        choices=[("Thief", _("Thief")), ("Guard", _("Guards"))],
    )

    @classmethod
    def group_data(cls, player: Player, size: int) -> dict[str, Any]:
        level, _name = random.choice(level_choices())
        return super().group_data(player, size) | {"level": level, "role": random.choice(ROLES)}

    def options(self) -> dict[str, Any]:
        return Options(self.cleaned_data["level"], self.cleaned_data["role"]).stored()
