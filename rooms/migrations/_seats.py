"""For the games' migrations from state version 1, in which each game stored its own seats."""

from datetime import timedelta
from itertools import count

from django.utils import timezone

_order = count()


def rooms_in_version_1(apps, *kinds):
    """One at a time, since each can hold a large state. Ended rooms are never loaded again."""
    Server = apps.get_model("rooms", "Server")
    rooms = Server.objects.filter(game__kind__in=kinds, state_version=1, ended_at=None)
    for server_id in list(rooms.values_list("pk", flat=True)):
        yield Server.objects.get(pk=server_id)


def create_seat(apps, server, seat_id, player_id, **columns):
    """It replaces the seat that 0003 made from its player's admission."""
    player = apps.get_model("rooms", "Player").objects.filter(pk=player_id).first()
    if player:
        theirs = server.seats.filter(player=player)
        columns["address"] = theirs.values_list("address", flat=True).first() or ""
        columns.setdefault("name", player.name)
        theirs.filter(key_hash="", held=False, colour=0, name=player.name).delete()
    # A room restores its members in this order.
    columns.setdefault("joined_at", timezone.now() + timedelta(microseconds=next(_order)))
    return server.seats.create(pk=seat_id, player=player, **columns)
