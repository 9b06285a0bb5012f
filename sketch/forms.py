from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rooms.forms import RoomForm
from rooms.relay.library.options import HOST_ONLY

MAX_PLAYERS = 16


class SketchForm(RoomForm):
    limit = forms.IntegerField(
        label=_("Most players"), min_value=2, max_value=MAX_PLAYERS, initial=8
    )

    def options(self) -> dict[str, Any]:
        return {HOST_ONLY: True}
