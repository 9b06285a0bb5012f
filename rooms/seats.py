"""Seats as rows. Changing one has the same effect whether its room is running or asleep."""

from hashlib import sha256
from uuid import uuid4

from django.db import transaction
from django.db.models import F, QuerySet

from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged
from rooms.models import Player, Role, Seat, Server
from rooms.prepared import first, prepared

# Their rows give the names in a room's history.
MAX_REMOVED = 2000


def new_key() -> str:
    return str(uuid4())


def hash_key(key: str) -> str:
    """Only this is stored, or passed between workers."""
    return sha256(key.strip().encode()).hexdigest()


def find(server: Server, key_hash: str) -> Seat | None:
    return first(_with_key(server.pk, key_hash))


@prepared
def _with_key(server_id: int, key_hash: str) -> QuerySet[Seat]:
    seats = Seat.objects.filter(server=server_id, key_hash=key_hash, key_revoked=False)
    return seats.select_related("player").order_by("pk")[:1]


@prepared
def own_seats(server_id: int, player_id: int) -> QuerySet[Seat]:
    """The most recently taken first."""
    seats = Seat.objects.filter(server=server_id, player=player_id, removed=False)
    return seats.order_by(F("joined_at").desc(nulls_last=True))


def own_ids(server: Server, player: Player, role: Role | None) -> list[str]:
    return [seat.pk for seat in own_seats(server.pk, player.pk) if seat.role == role]


def change(seats: QuerySet[Seat], **columns: object) -> None:
    """A running room applies it at the next `MemberChanged`, or else within seconds."""
    seats.update(changed=True, **columns)


def remove(seats: QuerySet[Seat], **columns: object) -> None:
    change(seats, removed=True, key_revoked=True, **columns)


def prune_removed(server_id: int) -> None:
    removed = Seat.objects.filter(server=server_id, removed=True, held=False)
    oldest = removed.order_by(F("joined_at").desc(nulls_last=True))[MAX_REMOVED:]
    Seat.objects.filter(pk__in=list(oldest.values_list("pk", flat=True))).delete()


@transaction.atomic
def revoke_keys(player: Player) -> None:
    """The player keeps their seats, and a browser that is still theirs gets new keys."""
    change(player.seats.all(), key_revoked=True)
    bus.publish(MemberChanged(player_id=player.pk, signed_out=True))
