"""Finds one room that has not ended, with its game and without its state."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from rooms.games import find_game
from rooms.models import Server, ServerQuerySet
from rooms.prepared import prepared


def by_id(server_id: int, kinds: Collection[str] = ()) -> Server | None:
    """With `kinds`, only a room of one of these games."""
    return _first(_with_id(server_id, timezone.now()), kinds)


def by_code(code: str, kinds: Collection[str] = ()) -> Server | None:
    return _first(_with_code(code, timezone.now()), kinds)


def by_uid(typed: str, kinds: Collection[str] = ()) -> Server | None:
    try:
        uid = UUID(typed.strip())
    except ValueError:
        return None
    return _first(_with_uid(uid, timezone.now()), kinds)


def _first(found: list[Server], kinds: Collection[str]) -> Server | None:
    """The site's games change while it runs, so a prepared query cannot list them."""
    known = (each for each in found if find_game(each.game.kind))
    return next((each for each in known if not kinds or each.game.kind in kinds), None)


@prepared
def _with_id(server_id: int, now: datetime) -> ServerQuerySet:
    return Server.objects.unended(now).with_game().filter(pk=server_id)


@prepared
def _with_code(code: str, now: datetime) -> ServerQuerySet:
    return Server.objects.unended(now).with_game().filter(code=code)


@prepared
def _with_uid(uid: UUID, now: datetime) -> ServerQuerySet:
    return Server.objects.unended(now).with_game().filter(uid=uid)
