from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from rooms import access
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.models import Role, Server
from rooms.parties import game_rooms
from rooms.parties.forms import MemberForm
from rooms.players import current_player, saved_player
from rooms.runtime.claims import claim_seat
from rooms.runtime.members import Client
from rooms.seats import own_ids
from rooms.views.room import visible_room


@require_POST
def seat(request: HttpRequest, server_id: int) -> HttpResponse:
    """A new key to the player's seat, or no content for a newcomer, who must give a name."""
    party = visible_room(server_id, current_player(request), "party")
    player = saved_player(request)
    if not own_ids(party, player, Role.PLAYER):
        access.check_has_place(player, party, Role.PLAYER)  # Before anybody types in vain.
        if "name" not in request.POST:
            return HttpResponse(status=204)
    if "name" in request.POST:
        save_profile(request)
    key = claim_seat(party, player, Client(request_address(request), is_page=True)).key
    return json_response({"token": key})


def save_profile(request: HttpRequest) -> None:
    form = MemberForm(request.POST)
    if not form.is_valid():
        raise RefusalError("bad_profile", str(next(iter(form.errors.values()))[0]))
    form.save_profile(saved_player(request))


@never_cache
@require_safe
def watch(request: HttpRequest, server_id: int, room_id: int, is_screen: bool) -> HttpResponse:
    """Lets anybody who is at the party into one of its games, without a seat."""
    player = current_player(request)
    party = visible_room(server_id, player, "party")
    with transaction.atomic():
        room = Server.objects.live().with_game().filter(party=party, pk=room_id).first()
        if room and access.is_moderator(player):
            access.admit(player, room)
        elif room and game_rooms.people_in(party.pk).filter(player=player).exists():
            game_rooms.add_seat(room.pk, player, Role.WATCHER)
        else:
            return redirect(party)
    page = (is_screen and room.kind.screen_page) or room.kind.watch_page
    return redirect(reverse(page, args=[room.pk]) + ("?watch&screen" if is_screen else "?watch"))
