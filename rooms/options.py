from typing import Any, Self

import msgspec


class RoomOptions(msgspec.Struct, frozen=True):
    """What a game's room is made with. It is stored as the room's options."""

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        return msgspec.convert(stored, cls)

    def stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = msgspec.to_builtins(self)
        return stored
