"""Making a room, finding it, and getting a seat in it."""

from typing import Any

import segno
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from rooms import access
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.forms import ROOM_NAME_LENGTH
from rooms.games import find_game
from rooms.lifecycle import built_in_game, open_room
from rooms.links import invite_url, site_url
from rooms.models import Player, Role, Server
from rooms.moderation.policy import policy
from rooms.players import current_player, saved_player
from rooms.runtime.claims import claim_seat
from rooms.runtime.members import Client


def visible_room(server_id: int, player: Player) -> Server:
    """Ids can be counted, so an unlisted room does not exist for a stranger."""
    server = (
        Server.objects.live().select_related("game").defer("state").filter(pk=server_id).first()
    )
    if server is None or (
        server.visibility == Server.Visibility.UNLISTED and not access.is_admitted(player, server)
    ):
        raise RefusalError("not_found")
    policy.check_game(server.game.kind, server.game_id)
    return server


def accessible_room(server_id: int, player: Player) -> Server:
    """For routes that cannot ask for the password themselves."""
    server = visible_room(server_id, player)
    if access.needs_password(player, server):
        raise RefusalError("password_needed")
    return server


@never_cache
def create(request: HttpRequest, slug: str) -> HttpResponse:
    game = find_game(slug)
    if game is None:
        raise Http404
    policy.check_game(slug)
    if request.method == "GET":
        policy.check_new_room()
    name = _("%(player)s’s room") % {"player": current_player(request).name}
    form = game.form(request.POST or None, initial={"name": name[:ROOM_NAME_LENGTH]})
    status = 200
    if form.is_valid():
        try:
            owner = saved_player(request)
            server = open_room(form.build(built_in_game(slug), owner), request_address(request))
        except RefusalError as refusal:
            form.add_error(None, refusal.message)
            status = refusal.status
        else:
            access.admit(owner, server)
            return redirect(game.creator_page, server.pk)
    return render(request, "rooms/create.html", {"game": game, "form": form}, status=status)


@never_cache
def join(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "rooms/join.html")
    code = request.POST.get("code", "")
    try:
        server = access.find_by_code(code, request_address(request))
        if server is None:
            message = _("No room has that code. Check it and try again.")
            raise RefusalError("unknown_code", message, 404)
        if server.visibility == Server.Visibility.UNLISTED:
            access.admit_unless_locked(saved_player(request), server)
    except RefusalError as refusal:
        context = {"code": code, "error": refusal.message}
        return render(request, "rooms/join.html", context, status=refusal.status)
    return redirect(server)


@never_cache
def room(request: HttpRequest, server_id: int) -> HttpResponse:
    player = current_player(request)
    server = visible_room(server_id, player)
    if access.needs_password(player, server):
        return ask_for_password(request, server)
    return render(request, f"{server.kind.slug}/room.html", room_context(request, server))


def room_context(request: HttpRequest, server: Server) -> dict[str, Any]:
    invite, now = invite_url(request, server.code), timezone.now()
    return {
        "server": server,
        "is_owner": access.is_owner(current_player(request), server),
        "site_url": site_url(request),
        "invite_url": invite,
        "qr_code": qr_code(invite),
        "kept_for": timeuntil(now + server.keep_empty, now, depth=1),
    }


def qr_code(link: str) -> str:
    """An <svg> element."""
    return segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff")


def ask_for_password(request: HttpRequest, server: Server) -> HttpResponse:
    context: dict[str, Any] = {"server": server}
    status = 200
    if request.method == "POST":
        password = request.POST.get("password", "")
        try:
            access.require_password(server, password, request_address(request))
            access.admit_unless_locked(saved_player(request), server)
            return redirect(server)
        except RefusalError as refusal:
            context["error"], status = refusal.message, refusal.status
    return render(request, "rooms/password.html", context, status=status)


@require_POST
def seat(request: HttpRequest, server_id: int) -> HttpResponse:
    """A key for the page's socket."""
    server = accessible_room(server_id, current_player(request))
    player = saved_player(request)

    def claim(role: Role) -> HttpResponse:
        key = claim_seat(server, player, Client(request_address(request), role, is_page=True)).key
        access.admit(player, server)
        return json_response({"token": key, "role": role})

    if "watch" in request.POST and access.is_moderator(player):
        return claim(Role.MODERATOR)
    if "watch" in request.POST and server.kind.open_to_watchers:
        return claim(Role.WATCHER)
    try:
        return claim(Role.PLAYER)
    except RefusalError as refusal:
        # The creator's controls are on the room's page, so a full room must not keep them out.
        may_watch = server.kind.open_to_watchers or access.is_owner(player, server)
        if refusal.code != "room_full" or not may_watch:
            raise
    return claim(Role.WATCHER)
