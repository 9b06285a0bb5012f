"""The library's HTTP routes: all that comes before a socket, and what an owner can do."""

from datetime import timedelta
from typing import Annotated, TypeVar

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from msgspec import Meta, Raw, Struct

from rooms import admissions, jsontext, refusals
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.forms import MOST_SEATS, ROOM_NAME_LENGTH
from rooms.lifecycle import end_rooms, open_room
from rooms.models import Game, Player, Server
from rooms.moderation.policy import policy
from rooms.moderation.views import ReportForm, accept_report, file_report
from rooms.names import is_visible, tidy
from rooms.refusals import RefusalError
from rooms.relay.library import entering, matching, options
from rooms.relay.library.callers import Caller, allowed_name
from rooms.relay.library.requests import first_state
from rooms.relay.room import RelayRoom, Vacancy
from rooms.runtime.calls import ask, ask_running
from rooms.runtime.room import Room
from rooms.views.owner import put_out

T = TypeVar("T")

MOST_LISTED = 200


class Arrival(Struct, kw_only=True):
    game: Annotated[str, Meta(max_length=100)] = ""
    version: Annotated[str, Meta(max_length=50)] = ""
    identity: str = ""
    player_name: str = ""


class Join(Arrival):
    room: str
    password: Annotated[str, Meta(max_length=128)] = ""
    watch: bool = False


class QuickJoin(Arrival):
    limit: Annotated[int, Meta(ge=1, le=MOST_SEATS)] = 8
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


def refuse(refusal: RefusalError) -> HttpResponse:
    return json_response({"code": refusal.code, "message": refusal.message}, refusal.status)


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
    rooms = matching.open_to_all(game).filter(game__enabled=True)
    servers = list(rooms.order_by("-member_count", "-pk")[:MOST_LISTED])
    running = ask_running(servers, RelayRoom.vacancy)
    listed = []
    for server in servers:
        vacancy = running.get(server.pk, Vacancy(0, is_open=not server.locked))
        if vacancy.taken or options.QUICK not in server.options:
            details = {"id": server.uid, "name": server.name, "limit": server.limit}
            listed.append(details | {"players": vacancy.taken, "open": vacancy.is_open})
    return json_response({"rooms": listed})


def new_room(wish: QuickJoin) -> Server:
    return Server(
        game=named_game(wish.game, wish.version),
        limit=wish.limit,
        state=first_state(wish.state).decode(),
        options={options.LIBRARY: True, options.HOST_ONLY: wish.host_only},
    )


def create(request: HttpRequest) -> HttpResponse:
    wish = read(request, Create)
    caller, server = Caller(request, wish.identity, wish.player_name), new_room(wish)
    name = wish.name.strip() or (_("%(player)s’s room") % {"player": caller.name})
    server.name = allowed_name(name, ROOM_NAME_LENGTH)
    if wish.private:
        server.visibility = Server.Visibility.UNLISTED
    if password := admissions.tidy_password(wish.password):
        if wish.private:
            message = _("Choose `private` or `password`. The lobby shows a room with a password.")
            raise RefusalError("bad_request", message)
        server.visibility, server.password = Server.Visibility.PASSWORD, make_password(password)
    with transaction.atomic():
        server.owner = caller.saved()
        open_room(server, caller.address)
    ask(server, RelayRoom.reserve, caller.visitor)
    return ticket(server, caller)


def quick_join(request: HttpRequest) -> HttpResponse:
    wish = read(request, QuickJoin)
    caller, blank = Caller(request, wish.identity, wish.player_name), new_room(wish)
    blank.name, blank.visibility = blank.game.name, Server.Visibility.UNLISTED
    blank.options[options.QUICK] = True
    blank.keep_empty = timedelta(seconds=settings.KEEP_QUICK_SECONDS)
    return ticket(matching.quick_join(caller, blank), caller)


def join(request: HttpRequest) -> HttpResponse:
    wish = read(request, Join)
    caller = Caller(request, wish.identity, wish.player_name)
    server = entering.find(wish.room, caller.address)
    if wish.watch and admissions.may_watch(caller.player):
        admission = admissions.admit_past_lock(caller.player, server)
        token = admissions.new_seat_token(admission, watching=True)
        return json_response({"id": server.uid, "token": token, "identity": caller.identity})
    if wish.game or not wish.watch:
        entering.check_game(server, tidy(wish.game), tidy(wish.version))
    entering.check_door(server, caller, wish.password)
    if not wish.watch:
        ask(server, RelayRoom.reserve, caller.visitor)
    elif not entering.may_inspect(caller.player, server):
        message = _("The library did not make this room, so only its creator can watch it.")
        raise RefusalError("forbidden", message, 403)
    return ticket(server, caller)


def ticket(server: Server, caller: Caller) -> HttpResponse:
    with transaction.atomic():
        admission = admissions.admit(caller.saved(), server)
    token = admissions.new_seat_token(admission, seat=caller.seat)
    return json_response({"id": server.uid, "token": token, "identity": caller.identity})


def token_holder(request: HttpRequest, uid: str, token: str) -> tuple[Server, Player]:
    server = entering.by_id(Server.objects.live().defer("state"), uid)
    held = admissions.read_seat_token(token, server) if server else None
    if not server or not held:
        raise refusals.not_found()
    policy.check_ban(held.player.pk, request_address(request))
    return server, held.player


def owned_room(request: HttpRequest, uid: str, token: str) -> Server:
    server, player = token_holder(request, uid, token)
    # Whoever happened to come first has no say over the strangers who follow.
    if not admissions.is_owner(player, server) or options.QUICK in server.options:
        raise RefusalError("not_owner", _("Only the room’s creator can do that."), 403)
    return server


def report(request: HttpRequest, uid: str) -> HttpResponse:
    action = read(request, Action)
    server, player = token_holder(request, uid, action.token)
    form = ReportForm({"seat": action.player, "reason": action.reason, "note": action.note})
    fields = accept_report(form, request_address(request))
    file_report(player, server, ask(server, Room.dossier), **fields)
    return json_response({})


def remove(request: HttpRequest, uid: str) -> HttpResponse:
    action = read(request, Action)
    put_out(owned_room(request, uid, action.token), action.player)
    return json_response({})


def end(request: HttpRequest, uid: str) -> HttpResponse:
    server = owned_room(request, uid, read(request, Action).token)
    end_rooms(Server.objects.filter(pk=server.pk))
    return json_response({})
