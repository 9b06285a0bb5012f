"""Making a room, finding it, and getting a seat in it."""

from base64 import b64encode
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import segno
from csp.constants import SELF
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from rooms import access, live_rooms
from rooms.addresses import request_address
from rooms.api import json_response, refused
from rooms.exceptions import RefusalError
from rooms.forms import ROOM_NAME_LENGTH
from rooms.games import get_game
from rooms.lifecycle import open_room
from rooms.links import invite_url, pasted_page, site_url
from rooms.models import Player, Role, Server
from rooms.moderation.policy import policy
from rooms.offers import find_latest_game, game_row
from rooms.players import current_player, saved_player
from rooms.runtime.claims import claim_seat
from rooms.runtime.members import Client
from rooms.views.errors import form_page, wants_json


def visible_room(server_id: int, player: Player, kind: str = "") -> Server:
    """Ids can be counted, so an unlisted room does not exist for a stranger."""
    server = live_rooms.by_id(server_id, [kind] if kind else [])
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
    game = find_latest_game(slug)
    if game is None:
        raise Http404
    policy.check_game(slug)
    if request.method == "GET":
        policy.check_new_room()
    name = _("%(player)s’s room") % {"player": current_player(request).name}
    form = game.form(request.POST or None, initial={"name": name[:ROOM_NAME_LENGTH]})
    form.prepare(request, current_player(request))

    def save() -> HttpResponse:
        owner = saved_player(request)
        server = form.build(game_row(game), owner)
        password = form.cleaned_data.get("password", "")
        open_room(server, request_address(request), password, form.save_related)
        access.admit(owner, server)
        return redirect(game.creator_page, server.pk)

    return form_page(request, game.create_template, save, game=game, form=form)


@cache
def follow_invite() -> str:
    return Path(str(finders.find("rooms/follow-invite.js"))).read_text("utf-8")


@never_cache
def join(request: HttpRequest) -> HttpResponse:
    code = request.POST.get("code", "")[: access.MAX_PASTED_LENGTH]

    def enter() -> HttpResponse:
        if (page := pasted_page(request, code)) and not page.startswith(reverse("join")):
            return redirect(page)
        server, reserved = access.look_up_code(code, request_address(request))
        if reserved and (between := get_game(reserved.kind).between_rooms(request, reserved.code)):
            return between
        if server is None:
            message = _("No room has that code. Check it and try again.")
            raise RefusalError("unknown_code", message, 404)
        if server.visibility == Server.Visibility.UNLISTED:
            access.admit_unless_locked(saved_player(request), server)
        return redirect(server)

    if request.method == "POST" and wants_json(request):
        target = enter()
        response = json_response({"url": target["Location"]})
        response.cookies = target.cookies
        return response
    response = form_page(request, "rooms/join.html", enter, code=code, follow_invite=follow_invite)
    digest = b64encode(sha256(follow_invite().encode()).digest()).decode()
    response._csp_update = {"script-src": [SELF, f"'sha256-{digest}'"]}  # type: ignore[attr-defined]  # As `csp_update` does.
    return response


@never_cache
def room(request: HttpRequest, server_id: int, kind: str = "", page: str = "room") -> HttpResponse:
    """A game's other pages, such as a projector's, pass their game's slug and their name."""
    player = current_player(request)
    try:
        server = visible_room(server_id, player, kind)
    except RefusalError as refusal:
        if party := party_of(server_id, player):
            return redirect(party)
        if refusal.code != "not_found" or wants_json(request):
            raise
        return refused(render(request, "rooms/ask_for_code.html", status=404), refusal)
    if access.needs_password(player, server):
        return ask_for_password(request, server)
    context = room_context(request, server)
    if page == "room" and server.kind.room_page:
        return server.kind.room_page(request, server, context)
    return render(request, f"{server.kind.slug}/{page}.html", context)


def party_of(server_id: int, player: Player) -> Server | None:
    """The address of a party's game leads back to the party, for those who were let into that."""
    parties = Server.objects.live().only("pk")
    return parties.filter(game_rooms=server_id, admissions__player=player.pk or 0).first()


def room_context(request: HttpRequest, server: Server) -> dict[str, Any]:
    invite, now = invite_url(request, server.invite_code), timezone.now()
    return {
        "server": server,
        "is_owner": access.is_owner(current_player(request), server),
        "site_url": site_url(request),
        "invite_url": invite,
        "qr_code": lambda: invite_qr_code(invite),
        "kept_for": timeuntil(now + server.keep_empty, now, depth=1),
    }


def qr_code(link: str) -> str:
    """An <svg> element."""
    return segno.make_qr(link).svg_inline(omitsize=True, border=2, light="#fff")


# Drawing one takes longer than the rest of the page, and all players of a room get the same.
invite_qr_code = lru_cache(256)(qr_code)


def ask_for_password(request: HttpRequest, server: Server) -> HttpResponse:
    role = Role.WATCHER if server.kind.open_to_watchers else Role.PLAYER
    access.check_has_place(current_player(request), server, role)

    def enter() -> HttpResponse:
        access.require_password(server, request.POST.get("password", ""), request_address(request))
        access.admit(saved_player(request), server)
        return redirect(request.get_full_path())

    return form_page(request, "rooms/password.html", enter, server=server)


@require_POST
def seat(request: HttpRequest, server_id: int) -> HttpResponse:
    """A key for the page's socket."""
    server = accessible_room(server_id, current_player(request))
    player = saved_player(request)

    def claim(role: Role) -> HttpResponse:
        key = claim_seat(server, player, Client(request_address(request), role, is_page=True)).key
        access.admit(player, server)
        passes_lock = role is Role.PLAYER or access.is_returning(player, server)
        return json_response({"token": key, "role": role, "passes_lock": passes_lock})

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
