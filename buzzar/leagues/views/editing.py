"""Where a league's owner puts the table right."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from buzzar.leagues import store
from buzzar.leagues.forms import CorrectionForm, EntryNameForm, MergeForm
from buzzar.leagues.season import Season
from buzzar.leagues.views.owner import check_may_name, own_league
from buzzar.leagues.views.tables import table_context
from rooms.exceptions import RefusalError
from rooms.models import Server
from rooms.views.errors import form_page


@never_cache
def night_page(request: HttpRequest, uid: UUID, night_id: int) -> HttpResponse:
    league, action = own_league(request, uid), request.POST.get("action")
    row = league.nights.filter(pk=night_id)
    if not (night := row.first()):
        raise RefusalError("not_found", _("This league has no such night."), 404)
    if action == "delete":
        store.delete_nights(league, row)
        messages.success(request, _("The night is deleted."))
        return redirect(league)
    season = Season(league, only=night)
    matches = sorted(season.matches[night.pk])
    if action in ("leave_out", "count"):
        row.update(is_left_out=action == "leave_out")
        return redirect(night)
    if action == "matches":
        counted = request.POST.getlist("match")
        row.update(left_out_matches=[match for match in matches if str(match) not in counted])
        messages.success(request, _("The table counts the matches that you chose."))
        return redirect(night)
    form = CorrectionForm(request.POST or None, season.entries)
    scored = season.scored[night.pk]

    def correct() -> HttpResponse:
        entry, points = form.cleaned_data["entry"], form.cleaned_data["points"]
        is_as_scored = points in (None, scored.get(entry))
        store.correct(night, entry, None if is_as_scored else points - scored[entry])
        messages.success(request, _("The points of %(name)s are saved.") % {"name": entry.name})
        return redirect(night)

    context = {
        "league": league,
        "night": night,
        "number": league.nights.filter(pk__lte=night.pk).count(),
        "matches": matches,
        "corrections": [
            (entry.name, scored[entry], scored[entry] + points)
            for entry, points in season.corrections[night.pk].items()
        ],
        "has_room": Server.objects.live().filter(pk=night.server_id or 0).exists(),
        "has_entries": bool(season.entries),
        **table_context(request, season.table(with_left_out=True)),
    }
    return form_page(request, "leagues/night.html", correct, form=form, **context)


@never_cache
def entry_page(request: HttpRequest, uid: UUID, entrant_id: int) -> HttpResponse:
    league, action = own_league(request, uid), request.POST.get("action")
    season = Season(league)
    if not (entry := next((each for each in season.entries if entrant_id in each.ids), None)):
        raise RefusalError("not_found", _("This league has no such team or player."), 404)
    if action == "separate":
        store.separate_entry(league, entry)
        messages.success(request, _("The entries are separate again."))
        return redirect(league)
    if action == "remove":
        store.remove_entry(league, entry)
        messages.success(request, _("%(name)s is out of the table.") % {"name": entry.name})
        return redirect(league)
    others = [e for e in season.entries if e is not entry and e.is_team == entry.is_team]
    merging = MergeForm(request.POST if action == "merge" else None, others)
    naming = EntryNameForm(
        request.POST if action == "rename" else None, initial={"name": entry.name}
    )

    def change() -> HttpResponse:
        if action == "merge":
            store.merge_entries(league, entry, other := merging.cleaned_data["other"])
            text = _("%(other)s and %(name)s are one entry, called %(name)s.")
            messages.success(request, text % {"other": other.name, "name": entry.name})
        else:
            check_may_name(request)
            store.rename_entry(league, entry, naming.cleaned_data["name"])
        return redirect(league)

    by_night = enumerate(((night, season.points(night)) for night in season.nights), 1)
    return form_page(
        request,
        "leagues/entry.html",
        change,
        form=merging if action == "merge" else naming,
        league=league,
        entry=entry,
        merging=merging if others or merging.is_bound else None,
        naming=naming,
        nights=[(n, night, points[entry]) for n, (night, points) in by_night if entry in points],
    )
