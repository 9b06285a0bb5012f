"""How a match ended. `Room.save_result` reports it, and other apps receive it."""

from collections.abc import Mapping
from typing import NamedTuple

from django.dispatch import Signal

from rooms.models import Role, Seat, Server

# Sent with `server_id` and `placings`, best first, in the transaction that stores the room's state.
# That transaction may be rolled back and run again, so a receiver only writes to the database.
result_saved = Signal()


class Placing(NamedTuple):
    seat_id: str
    player_id: int | None
    # From 1. Equal points share a place, and the next is skipped: 1, 1, 3.
    place: int
    # None for somebody who had a seat, but whom the game did not name.
    points: float | None


def places(points: Mapping[str, float]) -> dict[str, int]:
    first_with: dict[float, int] = {}
    for place, value in enumerate(sorted(points.values(), reverse=True), 1):
        first_with.setdefault(value, place)
    return {key: first_with[value] for key, value in points.items()}


def write_result(server_id: int, points: Mapping[str, float], *, is_for_group: bool) -> None:
    """A key that is no seat, such as a computer player's, takes a place but is not reported."""
    if is_for_group:
        # A group plays once, so a rematch changes nothing.
        unfinished = Server.objects.filter(pk=server_id).exclude(stage=Server.Stage.FINISHED)
        if not unfinished.update(stage=Server.Stage.FINISHED):
            return
    place_of, placings = places(points), []
    seats = Seat.objects.filter(server=server_id, role=Role.PLAYER).order_by("joined_at", "pk")
    for seat_id, player_id, joined_at in seats.values_list("pk", "player", "joined_at"):
        if seat_id in points:
            placings.append(Placing(seat_id, player_id, place_of[seat_id], points[seat_id]))
        elif is_for_group and joined_at:
            placings.append(Placing(seat_id, player_id, len(points) + 1, None))
    placings.sort(key=lambda placing: placing.place)
    result_saved.send(None, server_id=server_id, placings=placings)
