"""The runtime's reads and writes of a room's row. All of them run in the writer thread."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import DateTimeField, F, Value
from django.utils import timezone

from rooms.models import Player, Score, Server


@dataclass(frozen=True, slots=True)
class Record:
    """A room's settings. Forms write them; the room only reads."""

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

    @classmethod
    def of(cls, server: Server) -> "Record":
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
        )

    @property
    def listed(self) -> bool:
        return self.visibility != Server.Visibility.UNLISTED


class RoomLostError(Exception):
    """The row is no longer this room's to write."""


def claim(server_id: int) -> Server | None:
    """Marks a room as running, which keeps the sweep away from it."""
    if not Server.objects.live().filter(pk=server_id).update(awake=True):
        return None
    return Server.objects.select_related("game").get(pk=server_id)


def read(server_ids: list[int]) -> dict[int, Record]:
    servers = Server.objects.live().filter(pk__in=server_ids).select_related("game")
    return {server.pk: Record.of(server) for server in servers.defer("state")}


def write_state(server_id: int, state: str) -> None:
    if not Server.objects.filter(pk=server_id, awake=True).update(state=state):
        raise RoomLostError


def write_counts(counts: dict[int, int]) -> None:
    for server_id, count in counts.items():
        Server.objects.filter(pk=server_id, awake=True, ended_at=None).update(member_count=count)


def write_score(record: Record, player_id: int, points: int) -> None:
    """Also when the room's row has just been deleted: a score outlives its room."""
    if Player.objects.filter(pk=player_id).exists():
        server = Server.objects.filter(pk=record.id).only("pk").first()
        Score.objects.create(
            game_id=record.game_id, player_id=player_id, server=server, points=points
        )


def release(server_id: int, *, visited: bool) -> None:
    expiry = kept_from(timezone.now()) if visited else F("expires_at")
    Server.objects.filter(pk=server_id).update(awake=False, member_count=0, expires_at=expiry)


def release_leftovers() -> None:
    """After a crash, rooms still say that they run and have members."""
    Server.objects.filter(awake=True).update(
        awake=False, member_count=0, expires_at=kept_from(timezone.now())
    )


def kept_from(moment: datetime) -> Any:
    return Value(moment, DateTimeField()) + F("keep_empty")
