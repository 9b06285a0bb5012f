"""The rows of the rooms that a party plays in. All of this runs in a transaction.

Such a room is locked from the start. Its players' seats are made in advance, so the lock lets
them through and nobody else, whichever protocol they use.
"""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from rooms import access, seats
from rooms.cluster.bus import bus
from rooms.cluster.events import MemberChanged
from rooms.exceptions import RefusalError
from rooms.forms import ROOM_NAME_LENGTH
from rooms.games import GameKind
from rooms.lifecycle import end_rooms, store_room
from rooms.models import Admission, Player, Role, Seat, Server
from rooms.moderation.policy import policy
from rooms.offers import game_row, offered_games
from rooms.parties.models import Result
from rooms.parties.state import Pick
from rooms.ratelimit import check_hourly_limit
from rooms.results import Placing
from rooms.runtime.config import RoomConfig
from rooms.runtime.queries import RoomLostError, own_row

logger = logging.getLogger(__name__)


def party_games() -> dict[str, GameKind]:
    """By slug. It makes no query."""
    return {game.slug: game for game in offered_games() if game.suits_groups}


# Opening


def open_rooms(
    party: RoomConfig, kind: GameKind, pick: Pick, groups: Sequence[Sequence[str]], address: str
) -> list[int] | RefusalError:
    """A room's id for each group, or why there is none."""
    if not own_row(party).update(lease=party.lease):
        raise RoomLostError
    end_game_rooms(party.id)  # Any that were opened just before a crash.
    try:
        with transaction.atomic():
            check_limits(len(groups), address)
            player = Player.objects.filter(seats=pick.by).first() or Player()
            earlier = list(Server.objects.filter(party=party.id).values_list("pk", flat=True))
            return [open_room(party, kind, pick, player, group, earlier) for group in groups]
    except RefusalError as refusal:
        return refusal
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        # Or a fault in one game's form would stop the party each time that its queue gets there.
        logger.exception("Party %d could not open a room of %s", party.id, kind.slug)
        return RefusalError("game_not_opened")


def check_limits(count: int, address: str) -> None:
    if not policy.allow_new_rooms:
        raise RefusalError("no_new_games")
    try:
        for _ in range(count):
            check_hourly_limit("party rooms", settings.PARTY_ROOMS_PER_HOUR, address, "")
    except RefusalError:
        raise RefusalError("too_many_party_rooms") from None


def open_room(
    party: RoomConfig,
    kind: GameKind,
    pick: Pick,
    player: Player,
    group: Sequence[str],
    earlier: list[int],
) -> int:
    assert kind.players
    name = party.name[:ROOM_NAME_LENGTH]
    form = kind.form.for_group(
        player, len(group), name, choices=pick.choices, earlier_rooms=earlier
    )
    if not form.is_valid():
        raise RefusalError("game_not_opened")
    server: Server = form.build(game_row(kind), player)
    server.party_id, server.visibility, server.locked = party.id, Server.Visibility.UNLISTED, True
    server.limit = kind.players.max  # For latecomers.
    server.keep_empty = timedelta(seconds=settings.KEEP_QUICK_SECONDS)
    form.save_related(store_room(server))
    add_players(server.pk, group)
    return server.pk


# Who may enter


def add_players(server_id: int, member_ids: Sequence[str]) -> None:
    for member in Player.objects.filter(seats__in=member_ids):
        add_seat(server_id, member, Role.PLAYER)


def add_seat(server_id: int, player: Player, role: Role) -> None:
    own = Seat.objects.filter(server=server_id, player=player, role=role, removed=False)
    if not own.exists():
        Seat.objects.create(
            server_id=server_id,
            player=player,
            role=role,
            name=player.name,
            joined_at=timezone.now(),
        )
    access.admit(player, Server(pk=server_id))


def people_in(party_id: int) -> QuerySet[Seat]:
    """The seats of a party's members and screens."""
    present = Q(role=Role.PLAYER, held=True) | Q(role=Role.WATCHER)
    return Seat.objects.filter(present, server=party_id, removed=False, player__isnull=False)


def remove_outsiders(party_id: int) -> None:
    """Whoever is no longer in the party is out of its game too."""
    people = people_in(party_id).values("player")
    outsiders = Seat.objects.filter(
        Q(role=Role.PLAYER) & ~Q(player__in=people.filter(role=Role.PLAYER))
        | Q(role=Role.WATCHER) & ~Q(player__in=people),
        server__party=party_id,
        removed=False,
        player__isnull=False,
    )
    for seat in list(outsiders):
        seats.remove(Seat.objects.filter(pk=seat.pk))
        Admission.objects.filter(server=seat.server_id, player=seat.player_id).delete()
        bus.publish(MemberChanged(member_id=seat.pk, server_id=seat.server_id))


# Results


def store_result(server_id: int, placings: list[Placing], **kwargs: Any) -> None:
    """Receives every game's results, in the transaction that stores the game's own state."""
    party_id = Server.objects.filter(pk=server_id).values_list("party", flat=True).first()
    if party_id is None:
        return
    members = dict(people_in(party_id).filter(role=Role.PLAYER).values_list("player", "pk"))
    places: dict[str, int] = {}
    for placing in placings:
        # Whoever never played, or has left the party, gets no points but counts as an opponent.
        member_id = placing.points is not None and members.get(placing.player_id or 0)
        places.setdefault(member_id or placing.seat_id, placing.place)
    Result.objects.get_or_create(server_id=server_id, defaults={"places": places})


class Progress(NamedTuple):
    # By room.
    places: dict[int, dict[str, int]]
    # The rooms that can still be played in.
    live: set[int]
    # The members who have come to their room.
    arrived: set[str]


def read_progress(party_id: int, room_ids: list[int]) -> Progress:
    remove_outsiders(party_id)
    taken = Seat.objects.filter(server__in=room_ids, role=Role.PLAYER, key_hash__gt="")
    arrived = people_in(party_id).filter(player__in=taken.values("player"))
    live = set(Server.objects.live().filter(pk__in=room_ids).values_list("pk", flat=True))
    places = dict(Result.objects.filter(server__in=room_ids).values_list("server", "places"))
    return Progress(places, live, set(arrived.values_list("pk", flat=True)))


# Ending


def end_short_rooms(room_ids: list[int], min_players: int) -> None:
    """Ends the rooms that too few have come to. A seat gets its key when its player comes."""
    came = Count("seats", filter=Q(seats__role=Role.PLAYER, seats__key_hash__gt=""))
    rooms = Server.objects.filter(pk__in=room_ids).exclude(stage=Server.Stage.FINISHED)
    short = rooms.annotate(came=came).filter(came__lt=min_players).values_list("pk", flat=True)
    end_rooms(Server.objects.filter(pk__in=list(short)))


def end_game_rooms(party_id: int, room_ids: list[int] | None = None) -> None:
    rooms = Server.objects.filter(party=party_id)
    end_rooms(rooms if room_ids is None else rooms.filter(pk__in=room_ids))


def end_rooms_of_ended_parties(**kwargs: Any) -> None:
    """For parties that ended while they were asleep."""
    end_rooms(Server.objects.filter(party__ended_at__isnull=False))
