"""Stored pictures."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence

import msgspec
from django.db.models import QuerySet

from rooms.models import Player, Seat
from sketch.models import PicturePart
from sketch.rules.picture import Mark


def parts_in(server_id: int) -> QuerySet[PicturePart]:
    return PicturePart.objects.filter(drawer__server=server_id)


def add_marks(drawer: str, turn: int, marks: Sequence[Mark]) -> None:
    """Not if the room has just ended, which deletes its seats, or the drawer was removed."""
    if Seat.objects.filter(pk=drawer, removed=False).exists():
        text = msgspec.json.encode(marks).decode()
        PicturePart.objects.create(drawer_id=drawer, turn=turn, marks=text)


def read_picture(server_id: int, turn: int) -> bytes:
    """A JSON list of marks, which is empty if its drawer was removed."""
    parts = parts_in(server_id).filter(turn=turn, drawer__removed=False).order_by("pk")
    return f"[{','.join(text[1:-1] for text in parts.values_list('marks', flat=True))}]".encode()


def keep_pictures(server_id: int, turns: Collection[int]) -> None:
    parts_in(server_id).exclude(turn__in=turns).delete()


def export_pictures(player: Player) -> list[list[object]]:
    pictures: dict[tuple[str, int], list[object]] = defaultdict(list)
    for part in PicturePart.objects.filter(drawer__player=player.pk or 0).order_by("pk"):
        pictures[part.drawer_id, part.turn] += json.loads(part.marks)
    return list(pictures.values())


def erase_pictures(player: Player) -> None:
    PicturePart.objects.filter(drawer__player=player).delete()
