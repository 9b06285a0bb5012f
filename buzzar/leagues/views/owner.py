"""A player's leagues, and what is done with one as a whole."""

from uuid import UUID, uuid4

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from buzzar.leagues import nights, store
from buzzar.leagues.forms import LeagueForm
from buzzar.leagues.models import League
from buzzar.leagues.season import Season
from buzzar.leagues.views.tables import table_context
from rooms.addresses import request_address
from rooms.links import invite_url, site_origin, site_url
from rooms.moderation.policy import policy
from rooms.players import current_player, saved_player
from rooms.views.errors import form_page
from rooms.views.room import qr_code

CARDS_PER_SHEET = 4


def own_league(request: HttpRequest, uid: UUID) -> League:
    """Another player's league gets the same refusal as one that does not exist."""
    league = League.objects.filter(uid=uid, owner=current_player(request).pk or 0).first()
    if league is None:
        raise store.no_such_league()
    return league


def check_may_name(request: HttpRequest) -> None:
    """Others read these names, so they are moderated as chat is."""
    player_id = current_player(request).pk
    policy.check_ban(player_id, request_address(request))
    policy.check_mute(player_id, "")


@never_cache
def league_list(request: HttpRequest) -> HttpResponse:
    form = LeagueForm(request.POST or None)

    def create() -> HttpResponse:
        policy.check_game("buzzar")
        check_may_name(request)
        owner, address = saved_player(request), request_address(request)
        return redirect(store.create_league(owner, address, **form.cleaned_data))

    own = League.objects.filter(owner=current_player(request).pk or 0)
    leagues = own.annotate(night_count=Count("nights")).order_by("-pk")
    return form_page(request, "leagues/list.html", create, form=form, leagues=leagues)


@never_cache
@require_safe
def league_page(request: HttpRequest, uid: UUID) -> HttpResponse:
    league = own_league(request, uid)
    season = Season(league)
    context = {
        "league": league,
        "is_editable": True,
        "running": nights.running_room(league),
        "qr_code": qr_code(invite_url(request, league.code)),
        "share_link": site_origin(request) + reverse("shared_league", args=[league.share_key]),
        "nights": [
            {"night": night, "number": number, "has_points": bool(season.points(night))}
            for number, night in enumerate(season.nights, 1)
        ][::-1],
    }
    return render(request, "leagues/league.html", context | table_context(request, season.table()))


@never_cache
@require_safe
def table_cards(request: HttpRequest, uid: UUID) -> HttpResponse:
    league = own_league(request, uid)
    context = {
        "league": league,
        "qr_code": qr_code(invite_url(request, league.code)),
        "site_url": site_url(request),
        "cards": range(CARDS_PER_SHEET),
    }
    return render(request, "leagues/cards.html", context)


@never_cache
def settings(request: HttpRequest, uid: UUID) -> HttpResponse:
    league, action = own_league(request, uid), request.POST.get("action")
    row = League.objects.filter(pk=league.pk)
    if action == "delete":
        store.delete_leagues(row)
        messages.success(request, _("“%(name)s” is deleted.") % {"name": league})
        return redirect("leagues")
    if action == "new_season":
        running = nights.running_room(league)
        store.delete_nights(league, league.nights.exclude(server=running.pk if running else 0))
        messages.success(request, _("A new season has begun. The code and the teams are the same."))
        return redirect(league)
    if action == "replace_link":
        row.update(share_key=uuid4())
        messages.success(request, _("The table has a new link. The old one has ended."))
        return redirect(league)
    initial = {"name": league.name, "scales_nights": league.scales_nights}
    form = LeagueForm(request.POST or None, initial=initial)

    def save() -> HttpResponse:
        check_may_name(request)
        row.update(**form.cleaned_data)
        return redirect(league)

    return form_page(request, "leagues/settings.html", save, form=form, league=league)
