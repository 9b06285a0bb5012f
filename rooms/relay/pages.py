from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rooms.models import Server
from rooms.players import current_player
from rooms.relay.library_api.queries import may_inspect


def room_page(request: HttpRequest, server: Server, context: dict[str, Any]) -> HttpResponse:
    """The console takes a seat, so it opens only on request."""
    if request.GET.keys().isdisjoint({"console", "watch"}):
        context["may_inspect"] = may_inspect(current_player(request), server)
        return render(request, "relay/about.html", context)
    return render(request, "relay/room.html", context)
