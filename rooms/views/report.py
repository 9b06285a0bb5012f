"""Reporting a player or a room, from any game's page."""

from typing import Any

import msgspec
from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.languages import HOST_NAME
from rooms.models import Player, Server
from rooms.moderation.evidence import Evidence, MemberRecord
from rooms.moderation.models import Report
from rooms.names import tidy
from rooms.players import current_player, saved_player
from rooms.ratelimit import check_hourly_limit
from rooms.runtime.calls import ask
from rooms.runtime.moderator import RoomModerator
from rooms.views.room import accessible_room


class ReportForm(forms.Form):
    seat = forms.CharField(required=False)
    reason = forms.ChoiceField(choices=Report.Reason.choices)
    note = forms.CharField(required=False, max_length=500)


@never_cache
def report(request: HttpRequest, server_id: int) -> HttpResponse:
    """A GET lists who can be reported."""
    player = current_player(request)
    server = accessible_room(server_id, player)
    evidence = ask(server, RoomModerator.evidence)
    if request.method != "POST":
        others = [each for each in evidence.members if each.player_id != (player.pk or 0)]
        return json_response([{"seat": each.seat, "name": label(each)} for each in others])
    fields = accept_report(ReportForm(request.POST), request_address(request))
    file_report(saved_player(request), server, evidence, **fields)
    return HttpResponse(status=204)


def label(member: MemberRecord) -> str:
    if member.is_host and member.name == HOST_NAME:
        return _(HOST_NAME)
    return _("%(name)s (host)") % {"name": member.name} if member.is_host else member.name


def accept_report(form: ReportForm, address: str) -> dict[str, str]:
    if not form.is_valid():
        raise RefusalError("bad_report", _("Choose a reason, and keep the note short."))
    rate_limited = _("Too many reports came from your network.")
    check_hourly_limit("reports", settings.REPORTS_PER_HOUR, address, rate_limited)
    return form.cleaned_data


def file_report(
    reporter: Player, server: Server, evidence: Evidence, seat: str, reason: str, note: str
) -> None:
    accused = evidence.find(seat)
    if seat and not accused:
        raise RefusalError("unknown_seat", _("That player has long gone. Report the room."), 404)
    stored: dict[str, Any] = {
        "room": server.name,
        "description": server.description,
        "names": [each.name for each in evidence.members],
        "is_host": bool(accused and accused.is_host),
        "chat": msgspec.to_builtins(evidence.chat),
    }
    player_id = accused.player_id if accused else server.owner_id
    fields = {
        "note": tidy(note),
        "name": accused.name if accused else server.name,
        "player": Player.objects.filter(pk=player_id or 0).first(),
        "address": accused.address if accused else "",
        "evidence": stored,
    }
    # Pressing twice files one report, and the evidence of the first is the freshest.
    same = {"reporter": reporter, "server": server, "seat": seat, "reason": reason}
    if not Report.objects.filter(**same, status=Report.Status.OPEN, note=fields["note"]).exists():
        Report.objects.create(**same, **fields)
