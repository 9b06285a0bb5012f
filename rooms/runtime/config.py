from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from rooms.models import Server


@dataclass(frozen=True, slots=True)
class RoomConfig:
    """A room's settings, as its row has them."""

    id: int
    uid: str
    code: str
    kind: str
    game_id: int
    game_name: str
    game_version: str
    name: str
    description: str
    limit: int
    locked: bool
    visibility: str
    owner_id: int | None
    made_by_api: bool
    options: dict[str, Any]
    keep_empty: timedelta
    # Goes up with each new owner. Every write checks it, so a former owner can write nothing.
    fence: int
    lease: str

    @classmethod
    def of(cls, server: Server) -> "RoomConfig":
        return cls(
            id=server.pk,
            uid=str(server.uid),
            code=server.code,
            kind=server.game.kind,
            game_id=server.game_id,
            game_name=server.game.name,
            game_version=server.game.version,
            name=server.name,
            description=server.description,
            limit=server.limit,
            locked=server.locked,
            visibility=server.visibility,
            owner_id=server.owner_id,
            made_by_api=server.made_by_api,
            options=server.options,
            keep_empty=server.keep_empty,
            fence=server.fence,
            lease=server.lease,
        )

    @property
    def listed(self) -> bool:
        return self.visibility != Server.Visibility.UNLISTED
