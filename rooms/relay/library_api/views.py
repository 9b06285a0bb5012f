"""The library's HTTP routes: all that comes before a socket, and what an owner can do."""

from contextlib import nullcontext
from datetime import timedelta
from typing import Annotated, TypeVar

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from msgspec import Meta, Raw, Struct

from rooms import access, jsontext, seats
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.forms import MAX_SEATS, ROOM_NAME_LENGTH
from rooms.lifecycle import end_rooms, open_room
from rooms.models import Game, Player, Role, Server
from rooms.moderation.policy import policy
from rooms.names import is_visible, tidy
from rooms.ratelimit import check_room_limit
from rooms.relay.library import options
from rooms.relay.library.requests import first_state
from rooms.relay.library_api import matchmaking, queries
from rooms.relay.library_api.identity import Identity
from rooms.relay.room import RelayRoom, Vacancy
from rooms.runtime.calls import ask, ask_running
from rooms.runtime.moderator import RoomModerator
from rooms.validators import validate_name
from rooms.views.owner import remove_member
from rooms.views.report import ReportForm, accept_report, file_report

T = TypeVar("T")

MAX_LISTED = 200


class Joiner(Struct, kw_only=True):
    game: Annotated[str, Meta(max_length=100)] = ""
    version: Annotated[str, Meta(max_length=50)] = ""
    identity: str = ""
    player_name: str = ""


class Join(Joiner):
    room: str
    password: Annotated[str, Meta(max_length=128)] = ""
    watch: bool = False


class QuickJoin(Joiner):
    limit: Annotated[int, Meta(ge=1, le=MAX_SEATS)] = 8
    state: Raw = Raw(b"{}")
    host_only: bool = False


class Create(QuickJoin):
    name: str = ""
    private: bool = False
    password: Annotated[str, Meta(max_length=128)] = ""


class Action(Struct):
    token: str
    player: str = ""
    reason: str = ""
    note: str = ""


def read(request: HttpRequest, shape: type[T]) -> T:
    return jsontext.decode(request.body, shape, "bad_request", envelope=1)


def named_game(name: str, version: str) -> Game:
    """Not saved."""
    if not is_visible(name):
        raise RefusalError("bad_request", _("Give your game a name in `game`."))
    policy.check_game("relay")
    return Game(kind="relay", name=tidy(name), version=tidy(version))


def list_rooms(request: HttpRequest) -> HttpResponse:
    game = named_game(request.GET.get("game", "")[:100], request.GET.get("version", "")[:50])
    rooms = matchmaking.open_to_all(game).filter(game__enabled=True)
    servers = list(rooms.order_by("-member_count", "-pk")[:MAX_LISTED])
    running = ask_running(servers, RelayRoom.vacancy)
    listed = []
    for server in servers:
        vacancy = running.get(server.pk, Vacancy(0, is_open=not server.locked))
        if vacancy.taken or options.QUICK not in server.options:
            details = {"id": server.uid, "name": server.name, "limit": server.limit}
            listed.append(details | {"players": vacancy.taken, "open": vacancy.is_open})
    return json_response({"rooms": listed})


def new_room(body: QuickJoin) -> Server:
    return Server(
        game=named_game(body.game, body.version),
        limit=body.limit,
        state=first_state(body.state).decode(),
        options={options.LIBRARY: True, options.HOST_ONLY: body.host_only},
    )


def create(request: HttpRequest) -> HttpResponse:
    body = read(request, Create)
    identity, server = Identity(request, body.identity, body.player_name), new_room(body)
    name = body.name.strip() or (
        _("%(player)s’s room") % {"player": identity.typed_name or identity.player.name}
    )
    server.name = validate_name(name, max_length=ROOM_NAME_LENGTH)
    if body.private:
        server.visibility = Server.Visibility.UNLISTED
    password = access.tidy_password(body.password)
    if password and body.private:
        message = _("Choose `private` or `password`. The lobby shows a room with a password.")
        raise RefusalError("bad_request", message)
    # A refusal should not use up the address's guests, but no lock may be held while hashing.
    check_room_limit(identity.address, spends=False)
    with nullcontext() if password else transaction.atomic():
        server.owner = identity.saved()
        open_room(server, identity.address, password)
    return json_response(identity.claim(server, Role.PLAYER))


def quick_join(request: HttpRequest) -> HttpResponse:
    body = read(request, QuickJoin)
    identity, template = Identity(request, body.identity, body.player_name), new_room(body)
    template.name, template.visibility = template.game.name, Server.Visibility.UNLISTED
    template.options[options.QUICK] = True
    template.keep_empty = timedelta(seconds=settings.KEEP_QUICK_SECONDS)
    return json_response(matchmaking.quick_join(identity, template))


def join(request: HttpRequest) -> HttpResponse:
    body = read(request, Join)
    identity = Identity(request, body.identity, body.player_name)
    server = queries.find(request, identity.player, body.room)
    if body.watch and access.is_moderator(identity.player):
        return json_response(identity.claim(server, Role.MODERATOR))
    if body.game or not body.watch:
        queries.check_game(server, tidy(body.game), tidy(body.version))
    if body.watch and not queries.may_inspect(identity.player, server):
        message = _("Only this room’s creator can watch it.")
        raise RefusalError("forbidden", message, 403)
    role = Role.WATCHER if body.watch else Role.PLAYER
    if access.needs_password(identity.player, server):
        identity.check_may_join(server, role)
        if not body.password.strip():
            raise RefusalError("password_needed")
        access.require_password(server, body.password, identity.address)
    return json_response(identity.claim(server, role))


def key_holder(request: HttpRequest, uid: str, token: str) -> tuple[Server, Player]:
    server = queries.by_id(uid)
    seat = seats.find(server, seats.hash_key(token)) if server else None
    if not server or not seat or not seat.player:
        raise RefusalError("not_found")
    policy.check_ban(seat.player_id, request_address(request))
    return server, seat.player


def owned_room(request: HttpRequest, uid: str, token: str) -> Server:
    server, player = key_holder(request, uid, token)
    # Whoever happened to come first has no say over the strangers who follow.
    if not access.is_owner(player, server) or options.QUICK in server.options:
        raise RefusalError("not_owner")
    return server


def report(request: HttpRequest, uid: str) -> HttpResponse:
    action = read(request, Action)
    server, player = key_holder(request, uid, action.token)
    form = ReportForm({"seat": action.player, "reason": action.reason, "note": action.note})
    fields = accept_report(form, request_address(request))
    file_report(player, server, ask(server, RoomModerator.evidence), **fields)
    return json_response({})


def remove(request: HttpRequest, uid: str) -> HttpResponse:
    action = read(request, Action)
    remove_member(owned_room(request, uid, action.token), action.player)
    return json_response({})


def end(request: HttpRequest, uid: str) -> HttpResponse:
    server = owned_room(request, uid, read(request, Action).token)
    end_rooms(Server.objects.filter(pk=server.pk))
    return json_response({})
