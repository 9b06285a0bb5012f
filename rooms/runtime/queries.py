"""The runtime's reads and writes of a room's rows. All of them run in the writer thread."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db.models import DateTimeField, F, Q, Value
from django.utils import timezone

from rooms import lifecycle, seats
from rooms.addresses import address_group
from rooms.cluster.bus import bus
from rooms.cluster.events import RoomsChanged
from rooms.cluster.leases import expired, worker_of
from rooms.models import Role, Score, Seat, Server, ServerQuerySet
from rooms.runtime import change_log
from rooms.runtime.config import RoomConfig
from rooms.runtime.members import Client
from rooms.runtime.writer import Job
from rooms.scores.bests import is_ranked, lock_player


class RoomLostError(Exception):
    """The row is no longer this room's to write."""


def claim_room(server_id: int, lease_id: str) -> tuple[Server | None, list[Seat]]:
    """Takes a room unless another worker's lease holds it. The row's `lease` tells which."""
    row = Server.objects.live().filter(pk=server_id)
    while server := row.only("lease", "fence").first():
        others = server.lease and worker_of(server.lease) != worker_of(lease_id)
        if others and not expired([server.lease], worker_of(lease_id)):
            return server, []
        # Not through `row`: its join makes a subquery, which PostgreSQL would not check again
        # after waiting for a rival's lock.
        unchanged = Server.objects.filter(pk=server_id, fence=server.fence, ended_at=None)
        if unchanged.update(lease=lease_id, fence=server.fence + 1):
            change_log.compact(server_id)
            server = Server.objects.select_related("game", "party").get(pk=server_id)
            held = (
                server.seats.filter(held=True).select_related("player").order_by("joined_at", "pk")
            )
            if not server.state:
                held.update(held=False)  # The game remembers nobody, so they join anew.
            return server, list(held) if server.state else []
    return None, []


def own_row(config: RoomConfig) -> ServerQuerySet:
    return Server.objects.filter(pk=config.id, fence=config.fence).exclude(lease="")


def read_configs(server_ids: list[int]) -> dict[int, RoomConfig]:
    servers = Server.objects.live().filter(pk__in=server_ids).with_game().select_related("party")
    return {server.pk: RoomConfig.of(server) for server in servers}


def write_state(config: RoomConfig, columns: dict[str, str], jobs: list[Job]) -> None:
    """Without columns it still checks the fence."""
    if not own_row(config).update(lease=config.lease, **columns):
        raise RoomLostError
    for job in jobs:
        job()


def write_lock(server_id: int, locked: bool) -> None:
    lifecycle.set_locked(Server(pk=server_id), locked)


def write_group_started(server_id: int) -> None:
    waiting = Server.objects.filter(pk=server_id, stage=Server.Stage.WAITING)
    waiting.update(stage=Server.Stage.PLAYING)


def write_progress(config: RoomConfig, state: str) -> None:
    own_row(config).update(state=state)


def write_counts(counts: list[tuple[RoomConfig, int]]) -> None:
    """One statement for each count, not each room: a wave of joins touches hundreds."""
    ids = defaultdict(list)
    for config, count in counts:
        ids[config.lease, count].append(config.id)
    for (lease, count), rooms in ids.items():
        Server.objects.filter(pk__in=rooms, lease=lease, ended_at=None).update(member_count=count)


def write_score(
    config: RoomConfig, player_id: int, points: int, seat_id: str = "", ranked: bool = True
) -> None:
    """Also when the room's row has just been deleted: a score outlives its room."""
    if not lock_player(player_id):
        # A guest who has just signed in is gone, and their seat names the account's player.
        player_id = Seat.objects.filter(pk=seat_id).values_list("player", flat=True).first() or 0
    if lock_player(player_id):
        server = Server.objects.filter(pk=config.id).only("pk").first()
        ranked = ranked and is_ranked(config.kind, config.visibility, config.options)
        Score.objects.create(
            game_id=config.game_id, player_id=player_id, server=server, points=points, ranked=ranked
        )


def release(config: RoomConfig, *, visited: bool) -> None:
    expiry = expiry_from(timezone.now()) if visited else F("expires_at")
    if own_row(config).update(lease="", member_count=0, expires_at=expiry):
        change_log.compact(config.id)


def release_orphans(worker_id: str, running: set[int]) -> None:
    """Rooms whose worker died, or could not release them, still claim to run and have members."""
    rows = list(Server.objects.exclude(lease="").values_list("pk", "lease", "fence"))
    dead = expired({lease for _, lease, _ in rows}, worker_id)
    for server_id, lease, fence in rows:
        if lease in dead or (worker_of(lease) == worker_id and server_id not in running):
            Server.objects.filter(pk=server_id, fence=fence).update(
                lease="", fence=fence + 1, member_count=0, expires_at=expiry_from(timezone.now())
            )
    if dead:
        bus.publish(RoomsChanged([]))  # The lobby's counts are out of date.


def expiry_from(moment: datetime) -> Any:
    return Value(moment, DateTimeField()) + F("keep_empty")


# Seats


def claim_seat(server_id: int, client: Client, *, is_held: bool) -> None:
    if client.player_id and not lock_player(client.player_id):
        return  # Deleted meanwhile, so the key opens nothing.
    columns: dict[str, Any] = {"key_hash": client.key_hash, "key_revoked": False}
    if not is_held:
        columns |= {"name": client.name, "own_name": client.name if client.has_own_name else ""}
    if client.role is Role.WATCHER:
        columns["joined_at"] = timezone.now()
    if not Seat.objects.filter(pk=client.seat_id, removed=False).update(**columns):
        columns |= {"server_id": server_id, "player_id": client.player_id, "role": client.role}
        Seat.objects.bulk_create([Seat(client.seat_id, **columns)], ignore_conflicts=True)


def take_seat(seat_id: str, name: str, colour: int, address: str) -> None:
    columns = {"name": name, "colour": colour, "address": address_group(address)}
    seat = Seat.objects.filter(pk=seat_id)
    if not seat.filter(key_revoked=False).update(held=True, joined_at=timezone.now(), **columns):
        seat.update(held=True, changed=True)  # Revoked since its socket looked it up.


def update_seat(seat_id: str, columns: dict[str, Any]) -> None:
    """An erased name stays erased."""
    seat = Seat.objects.filter(pk=seat_id)
    (seat.filter(removed=False) if "name" in columns else seat).update(**columns)


def write_back_name(seat_id: str, name: str) -> None:
    """A name that the room made of the row's. A later change from outside must not be lost."""
    Seat.objects.filter(pk=seat_id, removed=False, changed=False).update(name=name)


def remove_seats(server_id: int, seat_id: str, player_id: int | None, roles: list[Role]) -> None:
    theirs = Q(pk=seat_id) | Q(player=player_id or 0, role__in=roles)
    seats.remove(Seat.objects.filter(theirs, server=server_id))
    seats.prune_removed(server_id)


def take_changed_seats(server_ids: list[int]) -> dict[int, list[Seat]]:
    """By room. They count as applied from here on."""
    changed = Seat.objects.select_for_update().filter(changed=True, server__in=server_ids)
    rows = list(changed.prefetch_related("player"))
    Seat.objects.filter(pk__in=[seat.pk for seat in rows]).update(changed=False)
    by_room = defaultdict(list)
    for seat in rows:
        by_room[seat.server_id].append(seat)
    return by_room
