"""Quick-join. A room counts its own seats, and a new one is made only when all are full."""

from copy import copy
from uuid import uuid4

from django.db import transaction
from django.db.models import Q

from rooms import refusals
from rooms.lifecycle import open_room
from rooms.models import Game, Server, ServerQuerySet
from rooms.refusals import RefusalError
from rooms.relay.library import options
from rooms.relay.library.callers import Caller
from rooms.relay.room import RelayRoom
from rooms.runtime.calls import ask, ask_running

# Each further try means that somebody else has just made a room.
TRIES = 100
# These say nothing against the next room. A ban from the whole site is found earlier.
PASSED_OVER = {"room_full", "room_locked", "not_found", "banned", "site_full"}


def open_to_all(game: Game) -> ServerQuerySet:
    """Quick-join's rooms are unlisted only so that the lobby's visitors take no seats there."""
    rooms = Server.objects.live().filter(
        game__kind=game.kind, game__name=game.name, game__version=game.version
    )
    is_open = Q(visibility=Server.Visibility.PUBLIC) | Q(options__has_key=options.QUICK)
    return rooms.filter(is_open, game__built_in=False).defer("state").order_by("pk")


def quick_join(caller: Caller, blank: Server) -> Server:
    """Reserves a seat in a room like `blank`, of which a copy is saved if there is none."""
    alike = open_to_all(blank.game).filter(
        limit=blank.limit,
        locked=False,
        options__host_only=blank.options[options.HOST_ONLY],
    )
    state, passed = blank.state.encode(), set[int]()
    for _try in range(TRIES):
        rooms = list(alike.exclude(pk__in=passed))
        for server in worth_asking(rooms):
            try:
                ask(server, RelayRoom.match, caller.visitor, state)
            except RefusalError as refusal:
                if refusal.code not in PASSED_OVER:
                    raise
            else:
                return server
        passed.update(server.pk for server in rooms)
        open_unless_overtaken(caller, blank, alike.exclude(pk__in=passed))
    raise refusals.unavailable()


def worth_asking(rooms: list[Server]) -> list[Server]:
    """The fullest first, and then the oldest, so that all callers fill the same room."""
    running = ask_running(rooms, RelayRoom.vacancy)
    taken = {}
    for server in rooms:
        vacancy = running.get(server.pk)
        count = vacancy.taken if vacancy else 0
        # An empty room that somebody created is theirs to come back to.
        if (not vacancy or vacancy.is_open) and (count or options.QUICK in server.options):
            taken[server] = count
    return sorted(taken, key=lambda server: -taken[server])


@transaction.atomic
def open_unless_overtaken(caller: Caller, blank: Server, newer: ServerQuerySet) -> None:
    # Callers on all workers take turns here. SQLite's transactions do that by themselves.
    Game.objects.select_for_update(no_key=True).get(kind=blank.game.kind, built_in=True)
    if not newer.exists():
        server = copy(blank)
        server.uid, server.owner = uuid4(), caller.saved()
        open_room(server, caller.address)
