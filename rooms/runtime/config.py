from dataclasses import dataclass, field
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
    # How many are expected, if a known group plays here once, with no host. Otherwise 0.
    group_size: int = 0
    # The code that people are shown, which in a party is the party's.
    invite_code: str = ""
    # When the row was read. `Room.awaits_group` is up to date.
    awaited_group: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, server: Server) -> "RoomConfig":
        return cls(
            id=server.pk,
            uid=str(server.uid),
            code=server.code,
            kind=server.game.kind,
            game_id=server.game_id,
            game_name=server.game.name,
            game_version=server.game_version,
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
            group_size=server.group_size,
            invite_code=server.invite_code,
            awaited_group=server.group_size > 0 and server.stage == Server.Stage.WAITING,
        )

    @property
    def listed(self) -> bool:
        return self.visibility != Server.Visibility.UNLISTED
