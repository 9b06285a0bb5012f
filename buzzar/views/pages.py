"""The host's and the projector's pages, and what the pages' scripts ask for.

No page is rendered with a key or an answer in it.
"""

import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from buzzar import door, finding
from buzzar.keys import digest, new_key
from buzzar.refusals import refusal
from buzzar.views.api import take_seat
from rooms import refusals
from rooms.addresses import request_address
from rooms.admissions import is_owner
from rooms.api import json_response
from rooms.games import LETTERS
from rooms.links import site_url
from rooms.models import Server
from rooms.players import current_player, saved_player
from rooms.runtime.calls import ask
from rooms.runtime.members import Visitor
from rooms.views.room import ask_for_password, needs_password, qr_code, room_context, visible_room

MOVE_CODE_LENGTH = 6


def visible_quiz(request: HttpRequest, server_id: int) -> Server:
    server = visible_room(server_id, current_player(request))
    if server.game.kind != "buzzar":
        raise refusals.not_found()
    return server


def hosted_quiz(request: HttpRequest, server_id: int) -> Server:
    code, key = visible_quiz(request, server_id).code, request.POST.get("adminKey", "")
    return finding.hosted_quiz(code, key, request_address(request))


@never_cache
def page(request: HttpRequest, server_id: int, template: str) -> HttpResponse:
    server = visible_quiz(request, server_id)
    if needs_password(server, current_player(request)):
        response = ask_for_password(request, server)
        return redirect(request.path) if response.status_code == 302 else response
    return render(request, template, room_context(request, server))


@require_POST
def seat(request: HttpRequest, server_id: int) -> HttpResponse:
    """Without an alias, only a new key to the seat that the player has, if they have one."""
    server, player = visible_quiz(request, server_id), current_player(request)
    if needs_password(server, player):
        raise refusals.not_found()
    alias = request.POST.get("alias")
    if alias is None and not (player.pk and ask(server, door.is_seated, player.pk)):
        return HttpResponse(status=204)
    player_id = saved_player(request).pk
    visitor = Visitor(request_address(request), True, player_id=player_id, name=alias or "")
    return take_seat(server, visitor)


@require_POST
def host_key(request: HttpRequest, server_id: int) -> HttpResponse:
    """The room's creator can always have a new key, and can end all the others."""
    server = visible_quiz(request, server_id)
    if not is_owner(current_player(request), server):
        raise refusal("wrong_key")
    key = new_key()
    ask(server, door.add_host_key, digest(key), alone=request.POST.get("alone") == "true")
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
    ask(server, door.offer_move, request.POST.get("userId", ""), digest(code))
    whole = f"{server.code}-{code}"
    return json_response({"code": whole, **link_to(request, "move", whole)})


def link_to(request: HttpRequest, entrance: str, secret: str) -> dict[str, str]:
    link = f"{site_url(request)}{reverse(f'buzzar_enter_{entrance}')}#{secret}"
    return {"link": link, "qr": qr_code(link)}
