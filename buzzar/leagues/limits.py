"""How far leagues can grow."""

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from buzzar.leagues.models import Correction, Entrant, League, SeatResult
from buzzar.validators import MAX_TEAMS
from rooms.exceptions import RefusalError
from rooms.models import Player
from rooms.ratelimit import check_hourly_limit

MAX_NIGHTS = 400
# Entrants, results and corrections together. The season table reads all of them.
MAX_ROWS = 40_000


def check_new_league(owner: Player, address: str) -> None:
    if owner.leagues.count() >= settings.LEAGUES_PER_PLAYER:
        text = ngettext(
            "You can have %(max)d league. Delete it to make another.",
            "You can have %(max)d leagues. Delete one to make another.",
            settings.LEAGUES_PER_PLAYER,
        )
        raise RefusalError("too_many_leagues", text % {"max": settings.LEAGUES_PER_PLAYER}, 409)
    if League.objects.count() >= settings.SITE_LEAGUES:
        raise RefusalError("too_many_leagues", _("This site takes no more leagues."), 409)
    reason = _("Too many leagues were made from your network.")
    check_hourly_limit("leagues", settings.LEAGUES_PER_HOUR, address, reason)


def check_new_night(league: League) -> None:
    """A match of the largest size must still fit, also if all its players and teams are new."""
    largest = 2 * settings.QUIZ_PARTICIPANTS + MAX_TEAMS
    if league.nights.count() >= MAX_NIGHTS or free_rows(league.pk) < min(largest, MAX_ROWS // 2):
        raise league_full()


def free_rows(league_id: int) -> int:
    return MAX_ROWS - (
        Entrant.objects.filter(league=league_id).count()
        + SeatResult.objects.filter(night__league=league_id).count()
        + Correction.objects.filter(night__league=league_id).count()
    )


def league_full() -> RefusalError:
    text = _("This league is full. Delete some of its nights, or start a new season.")
    return RefusalError("league_full", text, 409)
