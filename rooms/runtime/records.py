"""The runtime's reads and writes of a room's row. All of them run in the writer thread."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import DateTimeField, F, Value
from django.utils import timezone

from rooms.models import Admission, Score, Server, ServerQuerySet
from rooms.runtime.bus import RoomsChanged, bus
from rooms.runtime.lease import lapsed, worker_of
from rooms.scores.bests import is_ranked, lock_player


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
    # Goes up with each new owner. Every write checks it, so a former owner can write nothing.
    fence: int
    lease: str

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
            fence=server.fence,
            lease=server.lease,
        )

    @property
    def listed(self) -> bool:
        return self.visibility != Server.Visibility.UNLISTED


class RoomLostError(Exception):
    """The row is no longer this room's to write."""


def claim(server_id: int, lease_id: str) -> Server | None:
    """Takes a room unless another worker's lease holds it. The row's `lease` tells which."""
    row = Server.objects.live().filter(pk=server_id)
    while server := row.only("lease", "fence").first():
        others = server.lease and worker_of(server.lease) != worker_of(lease_id)
        if others and not lapsed([server.lease], worker_of(lease_id)):
            return server
        # Not through `row`: its join makes a subquery, which PostgreSQL would not check again
        # after waiting for a rival's lock.
        unchanged = Server.objects.filter(pk=server_id, fence=server.fence, ended_at=None)
        if unchanged.update(lease=lease_id, fence=server.fence + 1):
            return Server.objects.select_related("game").get(pk=server_id)
    return None


def own_row(record: Record) -> ServerQuerySet:
    return Server.objects.filter(pk=record.id, fence=record.fence).exclude(lease="")


def read(server_ids: list[int]) -> dict[int, Record]:
    servers = Server.objects.live().filter(pk__in=server_ids).select_related("game")
    return {server.pk: Record.of(server) for server in servers.defer("state")}


def write_state(record: Record, state: str) -> None:
    if not own_row(record).update(state=state):
        raise RoomLostError


def mark_seated(server_id: int, player_id: int, address: str) -> None:
    admission = Admission.objects.filter(server=server_id, player=player_id)
    admission.update(seated=True, address=address, seen_at=timezone.now())


def write_progress(record: Record, state: str) -> None:
    own_row(record).update(state=state)


def write_counts(counts: list[tuple[Record, int]]) -> None:
    """One statement for each count, not each room: a wave of joins touches hundreds."""
    ids = defaultdict(list)
    for record, count in counts:
        ids[record.lease, count].append(record.id)
    for (lease, count), rooms in ids.items():
        Server.objects.filter(pk__in=rooms, lease=lease, ended_at=None).update(member_count=count)


def write_score(record: Record, player_id: int, points: int) -> None:
    """Also when the room's row has just been deleted: a score outlives its room."""
    if lock_player(player_id):
        server = Server.objects.filter(pk=record.id).only("pk").first()
        ranked = is_ranked(record.kind, record.visibility, record.options)
        Score.objects.create(
            game_id=record.game_id, player_id=player_id, server=server, points=points, ranked=ranked
        )


def release(record: Record, *, visited: bool) -> None:
    expiry = kept_from(timezone.now()) if visited else F("expires_at")
    own_row(record).update(lease="", member_count=0, expires_at=expiry)


def release_deserted(worker_id: str, running: set[int]) -> None:
    """Rooms whose worker died, or could not release them, still claim to run and have members."""
    rows = list(Server.objects.exclude(lease="").values_list("pk", "lease", "fence"))
    dead = lapsed({lease for _, lease, _ in rows}, worker_id)
    for server_id, lease, fence in rows:
        if lease in dead or (worker_of(lease) == worker_id and server_id not in running):
            Server.objects.filter(pk=server_id, fence=fence).update(
                lease="", fence=fence + 1, member_count=0, expires_at=kept_from(timezone.now())
            )
    if dead:
        bus.publish(RoomsChanged([]))  # The lobby's counts are out of date.


def kept_from(moment: datetime) -> Any:
    return Value(moment, DateTimeField()) + F("keep_empty")
