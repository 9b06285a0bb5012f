"""What a room's creator can do."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rooms.admissions import is_owner
from rooms.lifecycle import end_rooms, set_locked
from rooms.models import Server
from rooms.players import current_player
from rooms.refusals import RefusalError
from rooms.runtime.calls import ask, refresh
from rooms.runtime.room import Room
from rooms.views.room import visible_room


def owned_room(request: HttpRequest, server_id: int) -> Server:
    player = current_player(request)
    server = visible_room(server_id, player)
    if not is_owner(player, server):
        raise RefusalError("not_owner", _("Only the room’s creator can do that."), 403)
    return server


@require_POST
def lock(request: HttpRequest, server_id: int) -> HttpResponse:
    server = owned_room(request, server_id)
    set_locked(server, request.POST.get("locked") == "true")
    refresh(server)
    return HttpResponse(status=204)


@require_POST
def remove(request: HttpRequest, server_id: int) -> HttpResponse:
    put_out(owned_room(request, server_id), request.POST.get("member", ""))
    return HttpResponse(status=204)


def put_out(server: Server, member_id: str) -> None:
    # First the tokens, so that a socket that reconnects at this moment finds them dead.
    if player_id := ask(server, Room.player_of, member_id):
        server.admissions.filter(player=player_id).exclude(player=server.owner_id).delete()
    ask(server, Room.remove_member, member_id, _("The room’s creator removed you."))


@require_POST
def close(request: HttpRequest, server_id: int) -> HttpResponse:
    end_rooms(Server.objects.filter(pk=owned_room(request, server_id).pk))
    return redirect("lobby")
