"""The relay rooms that a plain client may list, and their data."""

from collections.abc import Iterator

from django.db.models import Q
from django.http import QueryDict

from rooms.models import Server
from rooms.relay import rules
from rooms.relay.protocol import RoomView
from rooms.relay.room import RelayRoom
from rooms.runtime.calls import ask_running
from rooms.runtime.change_log import read_states
from rooms.runtime.config import RoomConfig

# Each room can bring all its data, so few are read at a time.
ROOMS_PER_QUERY = 50


def stored_data(server: Server) -> bytes:
    return rules.split_saved(read_states([server.pk]).get(server.pk, ""))[0]


def public_rooms(filters: QueryDict, after: int) -> Iterator[tuple[int, RoomView]]:
    """Ids and rooms, oldest first."""
    rooms = Server.objects.live().filter(game__kind="relay", visibility=Server.Visibility.PUBLIC)
    rooms = rooms.filter(game__enabled=True)
    for parameter, field in (("game", "game__name"), ("version", "game__version")):
        if value := filters.get(parameter):
            rooms = rooms.none() if "\0" in value else rooms.filter(**{field: value})
    wanted_open = {"true": True, "false": False}.get(filters.get("open", "").strip().lower())
    if wanted_open is not None:
        # Whether an unlocked room is full, only the running room knows.
        rooms = rooms.filter(Q(locked=False) if wanted_open else Q(locked=True) | ~Q(lease=""))
    rooms = rooms.with_game().order_by("pk")
    while batch := list(rooms.filter(pk__gt=after)[:ROOMS_PER_QUERY]):
        # A running room has its data at hand, while the database would have a log to apply.
        running = ask_running(batch, RelayRoom.view)
        states = read_states([server.pk for server in batch if server.pk not in running])
        for server in batch:
            if known := running.get(server.pk):
                uids, data = [client.uid for client in known.clients], bytes(known.data)
            else:
                uids, data = [], rules.split_saved(states.get(server.pk, ""))[0]
            view = RoomView.of(RoomConfig.of(server), uids, data)
            if wanted_open in (None, view.open):
                yield server.pk, view
        after = batch[-1].pk
