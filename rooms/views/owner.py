"""What a room's creator can do."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rooms.access import is_owner
from rooms.exceptions import RefusalError
from rooms.lifecycle import end_rooms, set_locked
from rooms.messages import Params
from rooms.models import Server
from rooms.players import current_player
from rooms.runtime.calls import ask, refresh
from rooms.runtime.seating import Seating
from rooms.views.room import visible_room


def owned_room(request: HttpRequest, server_id: int) -> Server:
    player = current_player(request)
    server = visible_room(server_id, player)
    if not is_owner(player, server):
        raise RefusalError("not_owner")
    return server


@require_POST
def lock(request: HttpRequest, server_id: int) -> HttpResponse:
    server = owned_room(request, server_id)
    set_locked(server, request.POST.get("locked") == "true")
    refresh(server)
    return HttpResponse(status=204)


@require_POST
def remove(request: HttpRequest, server_id: int) -> HttpResponse:
    remove_member(owned_room(request, server_id), request.POST.get("member", ""))
    return HttpResponse(status=204)


def remove_member(server: Server, member_id: str) -> None:
    why: Params = {"cause": "removed_by_creator"}
    ask(server, Seating.remove, member_id, why)


@require_POST
def close(request: HttpRequest, server_id: int) -> HttpResponse:
    end_rooms(Server.objects.filter(pk=owned_room(request, server_id).pk))
    return redirect("lobby")
