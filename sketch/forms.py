from typing import Any

from rooms.forms import LimitField, RoomForm
from rooms.relay.library.options import HOST_ONLY

MAX_PLAYERS = 16


class SketchForm(RoomForm):
    limit = LimitField(MAX_PLAYERS, min_value=2)

    def options(self) -> dict[str, Any]:
        return {HOST_ONLY: True}
