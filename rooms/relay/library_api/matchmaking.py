"""Quick-join. A room counts its own seats, and a new one is made only when all are full."""

from copy import copy
from uuid import uuid4

from django.db import transaction
from django.db.models import Q

from rooms.exceptions import RefusalError
from rooms.lifecycle import open_room
from rooms.models import Game, Role, Server, ServerQuerySet
from rooms.relay.library import options
from rooms.relay.library_api.identity import Identity, Ticket
from rooms.relay.room import RelayRoom
from rooms.runtime.calls import ask_running

# Each further try means that somebody else has just made a room.
TRIES = 100
# These say nothing against the next room. A ban from the whole site is found earlier.
SKIPPED = {"room_full", "room_locked", "not_found", "banned", "site_full"}


def open_to_all(game: Game) -> ServerQuerySet:
    """Quick-join's rooms are unlisted only so that the lobby's visitors take no seats there."""
    rooms = Server.objects.live().filter(
        game__kind=game.kind, game__name=game.name, game__version=game.version
    )
    is_open = Q(visibility=Server.Visibility.PUBLIC) | Q(options__has_key=options.QUICK)
    return rooms.filter(is_open, game__built_in=False).defer("state").order_by("pk")


def quick_join(identity: Identity, template: Server) -> Ticket:
    """Claims a seat in a room like `template`, of which a copy is saved if there is none."""
    host_only = template.options[options.HOST_ONLY]
    has_same_rule = Q(options__host_only=host_only)
    if not host_only:
        # Rooms from the lobby and from the relay's routes have no options.
        has_same_rule |= ~Q(options__has_key=options.HOST_ONLY)
    alike = open_to_all(template.game).filter(has_same_rule, limit=template.limit)
    # A seat that waits for this player comes first, also in a full or locked room.
    own = list(alike.filter(seats__player=identity.player.pk or 0, seats__held=True).distinct())
    state, skipped, alike = template.state.encode(), set[int](), alike.filter(locked=False)
    for _try in range(TRIES):
        rooms = list(alike.exclude(pk__in=skipped))
        for server in [*own, *best_first(rooms)]:
            try:
                return identity.claim(server, Role.PLAYER, RelayRoom.match, state)
            except RefusalError as refusal:
                if refusal.code not in SKIPPED:
                    raise
        skipped.update(server.pk for server in rooms)
        create_if_none_is_open(identity, template, alike.exclude(pk__in=skipped))
    raise RefusalError("unavailable")


def best_first(rooms: list[Server]) -> list[Server]:
    """The fullest first, and then the oldest, so that all callers fill the same room."""
    running = ask_running(rooms, RelayRoom.vacancy)
    taken = {}
    for server in rooms:
        vacancy = running.get(server.pk)
        count = vacancy.taken if vacancy else 0
        if (not vacancy or vacancy.is_open) and (count or waits_for_anybody(server)):
            taken[server] = count
    return sorted(taken, key=lambda server: -taken[server])


def waits_for_anybody(server: Server) -> bool:
    """An empty room that a program created holds its game, and is kept for its own players."""
    is_from_lobby = options.LIBRARY not in server.options and not server.made_by_api
    return is_from_lobby or options.QUICK in server.options


@transaction.atomic
def create_if_none_is_open(identity: Identity, template: Server, newer: ServerQuerySet) -> None:
    # Callers on all workers take turns here. SQLite's transactions do that by themselves.
    Game.objects.select_for_update(no_key=True).get(kind=template.game.kind, built_in=True)
    if not newer.exists():
        server = copy(template)
        server.uid, server.owner = uuid4(), identity.saved()
        open_room(server, identity.address)
