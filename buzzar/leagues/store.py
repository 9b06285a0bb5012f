"""What a league's owner changes."""

from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from buzzar.leagues import limits
from buzzar.leagues.entries import Entry
from buzzar.leagues.models import Correction, Entrant, League, Night, SeatResult
from rooms.exceptions import RefusalError
from rooms.lifecycle import reserve_code, withdraw_code
from rooms.models import Player, Server


def no_such_league() -> RefusalError:
    text = _("There is no such league. It was deleted, or it is another player’s.")
    return RefusalError("no_such_league", text, 404)


def lock(league: League) -> None:
    """Every write takes it, so that a finish and the host's changes take turns."""
    if not League.objects.select_for_update().filter(pk=league.pk).only("pk").first():
        raise no_such_league()


@transaction.atomic
def create_league(owner: Player, address: str, name: str, scales_nights: bool) -> League:
    limits.check_new_league(owner, address)
    code = reserve_code("buzzar")
    return League.objects.create(owner=owner, name=name, code=code, scales_nights=scales_nights)


@transaction.atomic
def delete_leagues(leagues: QuerySet[League]) -> None:
    """Their rooms go on as ordinary quizzes."""
    leagues.filter(pk__in=[league.pk for league in leagues.select_for_update()]).delete()


@transaction.atomic
def delete_nights(league: League, nights: QuerySet[Night]) -> None:
    """The teams stay for later nights. Players go with their last points."""
    withdraw_code(league.code, Server.objects.filter(pk__in=nights.values("server")))
    lock(league)
    nights.delete()
    league.entrants.filter(is_team=False, results=None, corrections=None).delete()


@transaction.atomic
def rename_entry(league: League, entry: Entry, name: str) -> None:
    lock(league)
    Entrant.objects.filter(pk=entry.id).update(name=name, named_at=timezone.now())


@transaction.atomic
def merge_entries(league: League, kept: Entry, other: Entry) -> None:
    """It has the name of `kept`. Nothing is lost, so it can be taken back."""
    rename_entry(league, kept, kept.name)
    Entrant.objects.filter(pk__in=kept.ids + other.ids).update(merge_key=uuid4())


@transaction.atomic
def separate_entry(league: League, entry: Entry) -> None:
    lock(league)
    Entrant.objects.filter(pk__in=entry.ids).update(merge_key=None)


@transaction.atomic
def remove_entry(league: League, entry: Entry) -> None:
    lock(league)
    Entrant.objects.filter(pk__in=entry.ids).delete()
    SeatResult.objects.filter(night__league=league, entrant=None, team=None).delete()


@transaction.atomic
def correct(night: Night, entry: Entry, points: int | None) -> None:
    """Replaces the entry's correction of that night. None leaves it without one."""
    lock(night.league)
    night.corrections.filter(entrant__in=entry.ids).delete()
    if points is not None:
        if limits.free_rows(night.league_id) < 1:
            raise limits.league_full()
        Correction.objects.create(night=night, entrant_id=entry.id, points=points)
