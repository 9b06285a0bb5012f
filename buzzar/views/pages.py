"""What the pages' scripts ask for. No page is rendered with a key or an answer in it."""

import secrets
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from buzzar import queries
from buzzar.packs.media.serving import media_response
from buzzar.room import BuzzarRoom
from buzzar.views.api import take_seat
from rooms.access import check_has_place, is_owner, needs_password
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.games import LETTERS
from rooms.links import site_origin
from rooms.models import Player, Role, Server
from rooms.players import current_player, saved_player
from rooms.runtime.calls import ask
from rooms.runtime.members import Client
from rooms.seats import hash_key, new_key, own_seats
from rooms.validators import validate_name
from rooms.views.room import qr_code, visible_room

MOVE_CODE_LENGTH = 6


def visible_quiz(request: HttpRequest, server_id: int) -> Server:
    return visible_room(server_id, current_player(request), "buzzar")


def hosted_quiz(request: HttpRequest, server_id: int) -> Server:
    code, key = visible_quiz(request, server_id).code, request.POST.get("adminKey", "")
    return queries.hosted_quiz(code, key, request_address(request))


def is_newcomer(player: Player, server: Server) -> bool:
    return not (server.group_size or any(s.held for s in own_seats(server.pk, player.pk or 0)))


def phone_page(request: HttpRequest, server: Server, context: dict[str, Any]) -> HttpResponse:
    """Saves a newcomer the round trip of asking whether they have a seat."""
    is_open = not server.locked and not 0 < server.limit <= server.member_count
    asks_name = is_open and is_newcomer(current_player(request), server)
    return render(request, "buzzar/room.html", context | {"asks_name": asks_name})


@require_POST
def seat(request: HttpRequest, server_id: int) -> HttpResponse:
    """A new key to the seat that the player has, or else a new seat if there is an alias."""
    server, player = visible_quiz(request, server_id), current_player(request)
    if needs_password(player, server):
        raise RefusalError("not_found")
    needs_name = is_newcomer(player, server)
    if needs_name and "alias" not in request.POST:
        check_has_place(player, server, Role.PLAYER)  # Before anybody types a name in vain.
        return HttpResponse(status=204)
    name = validate_name(request.POST["alias"], "bad_alias") if needs_name else ""
    return take_seat(server, saved_player(request), Client(request_address(request), name=name))


@require_POST
def host_key(request: HttpRequest, server_id: int) -> HttpResponse:
    """The room's creator can always have a new key, and can end all the others."""
    server = visible_quiz(request, server_id)
    if not is_owner(current_player(request), server):
        raise RefusalError("wrong_key")
    key = new_key()
    ask(server, BuzzarRoom.add_host_key, hash_key(key), request.POST.get("alone") == "true")
    return json_response({"adminKey": key})


@require_POST
def host_link(request: HttpRequest, server_id: int) -> HttpResponse:
    server = hosted_quiz(request, server_id)
    return json_response(link_to(request, "host", f"{server.code}.{request.POST['adminKey']}"))


@require_POST
def projector_link(request: HttpRequest, server_id: int) -> HttpResponse:
    return json_response(link_to(request, "watch", hosted_quiz(request, server_id).code))


@require_POST
def move_code(request: HttpRequest, server_id: int) -> HttpResponse:
    server = hosted_quiz(request, server_id)
    code = "".join(secrets.choice(LETTERS) for _place in range(MOVE_CODE_LENGTH))
    ask(server, BuzzarRoom.offer_move, request.POST.get("userId", ""), hash_key(code))
    whole = f"{server.code}-{code}"
    return json_response({"code": whole, **link_to(request, "move", whole)})


@require_POST
def autopilot(request: HttpRequest, server_id: int) -> HttpResponse:
    """For a host who plays too, and so has a player's page open."""
    server = visible_quiz(request, server_id)
    if not is_owner(current_player(request), server):
        hosted_quiz(request, server_id)
    ask(server, BuzzarRoom.run_autopilot, request.POST.get("action") != "pause")
    return HttpResponse(status=204)


@require_safe
def media(request: HttpRequest, server_id: int, media_id: str) -> HttpResponse:
    """A picture or clip, only while its question is the current one."""
    server = visible_quiz(request, server_id)
    may_enter = not needs_password(current_player(request), server)
    if not (may_enter and ask(server, BuzzarRoom.shows_media, media_id)):
        raise Http404
    return media_response(request, media_id, small="small" in request.GET)


def link_to(request: HttpRequest, purpose: str, secret: str) -> dict[str, str]:
    link = f"{site_origin(request)}{reverse(f'buzzar_enter_{purpose}')}#{secret}"
    return {"link": link, "qr": qr_code(link)}
