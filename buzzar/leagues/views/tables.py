"""The season table for those who do not own it. None of these pages changes anything."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from buzzar.leagues import nights
from buzzar.leagues.models import League
from buzzar.leagues.season import Season, Table
from buzzar.leagues.store import no_such_league
from rooms.access import is_admitted
from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.players import current_player
from rooms.views.room import accessible_room

# Says that this browser has given the code, which therefore need not be in the address.
COOKIE = "gamesite_league"
ROWS_PER_PAGE = 100


def table_context(request: HttpRequest, table: Table) -> dict[str, Any]:
    pages = Paginator(range(max(len(table.teams), len(table.players))), ROWS_PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    rows = slice((page.number - 1) * ROWS_PER_PAGE, page.number * ROWS_PER_PAGE)
    player_id = current_player(request).pk
    own = (row for row in table.players for e in row.entry.entrants if e.player_id == player_id)
    return {
        "page": page,
        "teams": table.teams[rows],
        "players": table.players[rows],
        "night_count": table.night_count,
        "own": next(own, None) if player_id else None,
    }


def table_page(request: HttpRequest, template: str, league: League, **more: Any) -> HttpResponse:
    policy.check_game("buzzar")
    context = table_context(request, Season(league).table())
    response = render(request, template, context | {"league": league} | more)
    response["X-Robots-Tag"] = "noindex"
    return response


@never_cache
@require_safe
def shared(request: HttpRequest, key: UUID) -> HttpResponse:
    if not (league := League.objects.filter(share_key=key).first()):
        text = _("That link was replaced, or its league was deleted. Ask the host for a new one.")
        raise RefusalError("no_such_league", text, 404)
    return table_page(request, "leagues/shared.html", league)


@never_cache
@require_safe
def of_night(request: HttpRequest, server_id: int) -> HttpResponse:
    """For whoever may enter that night's room."""
    player = current_player(request)
    server = accessible_room(server_id, player)
    if not (league := League.objects.filter(nights__server=server).first()):
        raise no_such_league()
    is_owner = league.owner_id == player.pk
    return table_page(request, "leagues/shared.html", league, server=server, is_owner=is_owner)


def between_nights(request: HttpRequest, code: str) -> HttpResponse | None:
    """Where a league's code leads, unless a quiz is running."""
    if not (league := nights.league_between_nights(code)):
        return None
    response = redirect(path := reverse("league_tonight", args=[league.pk]))
    secure = settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(
        COOKIE, "1", league.uid.hex, path=path, secure=secure, httponly=True, samesite="Lax"
    )
    return response


def league_entered(request: HttpRequest, league_id: int) -> League | None:
    """If this browser has given its code."""
    league = League.objects.filter(pk=league_id).first()
    return league if league and request.get_signed_cookie(COOKIE, "", league.uid.hex) else None


@never_cache
@require_safe
def tonight_status(request: HttpRequest, league_id: int) -> HttpResponse:
    league = league_entered(request, league_id)
    return JsonResponse({"isRunning": bool(league and nights.running_room(league))})


@never_cache
@require_safe
def tonight(request: HttpRequest, league_id: int) -> HttpResponse:
    if not (league := league_entered(request, league_id)):
        return redirect("join")
    server = nights.current_room(league)
    return table_page(
        request,
        "leagues/tonight.html",
        league,
        is_running=server and nights.is_running(server),
        last_room=server if server and is_admitted(current_player(request), server) else None,
    )
