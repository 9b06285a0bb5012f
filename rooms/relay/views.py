"""The relay's REST routes."""

import re
from datetime import timedelta

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from msgspec import Raw

from rooms import jsontext, live_rooms
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.lifecycle import open_room, set_locked
from rooms.models import Game, Server
from rooms.names import tidy
from rooms.relay import protocol, rules
from rooms.relay.queries import public_rooms, stored_data
from rooms.relay.room import RelayRoom
from rooms.runtime.calls import ask, refresh
from rooms.runtime.config import RoomConfig

MAX_LISTED = 200
MAX_LISTED_BYTES = 1024 * 1024


def refuse(refusal: RefusalError) -> HttpResponse:
    """Always status 200, since the protocol's clients hide any other."""
    return json_response({"status": "error", "code": refusal.code, "message": refusal.message})


def success(data: object) -> HttpResponse:
    return json_response({"status": "success", "data": data})


def ping(request: HttpRequest) -> HttpResponse:
    return json_response("pong")


def unknown_route(request: HttpRequest) -> HttpResponse:
    raise RefusalError("not_found", _("There is no such route. Routes end without a slash."))


def create_room(request: HttpRequest) -> HttpResponse:
    new = jsontext.decode(request.body, protocol.NewRoom, "missing_parameters", envelope=1)
    data = rules.EMPTY if bytes(new.data) == b"null" else protocol.read_data(new.data)
    server = Server(
        game=Game(kind="relay", name=new.game, version=new.version),
        name=new.name,
        name_is_unique=True,
        description=tidy(new.description or ""),
        limit=whole_number(new.limit, "limit", protocol.MAX_LIMIT),
        made_by_api=True,
        keep_empty=timedelta(seconds=settings.KEEP_UNOWNED_RELAY_SECONDS),
        state=data.decode(),
    )
    open_room(server, request_address(request))
    return success(protocol.RoomView.of(RoomConfig.of(server), [], data))


def whole_number(value: int | str | None, name: str, maximum: int) -> int:
    text = str(value or "").strip() or "0"
    if not re.fullmatch("[0-9]{1,18}", text) or int(text) > maximum:
        message = _("`%(name)s` must be a whole number from 0 to %(max)d.")
        raise RefusalError("missing_parameters", message % {"name": name, "max": maximum})
    return int(text)


def list_rooms(request: HttpRequest) -> HttpResponse:
    after = whole_number(request.GET.get("after"), "after", 10**18)
    rooms: list[Raw] = []
    reply: dict[str, object] = {"status": "success", "servers": rooms}
    size = 0
    for server_id, view in public_rooms(request.GET, after):
        room = msgspec.json.encode(view)
        size += len(room) + 1
        if len(rooms) == MAX_LISTED or (rooms and size > MAX_LISTED_BYTES):
            query = request.GET.copy()
            query["after"] = str(after)
            reply["next"] = f"{request.path}?{query.urlencode()}"
            break
        rooms.append(Raw(room))
        after = server_id
    return json_response(reply)


def reachable_room(uid: str) -> Server:
    server = live_rooms.by_uid(uid, ["relay"])
    if not server or server.visibility == Server.Visibility.PASSWORD:
        raise RefusalError("not_found")
    return server


def changeable_room(uid: str) -> Server:
    server = reachable_room(uid)
    if not server.made_by_api:
        raise RefusalError("forbidden", _("This room has an owner, who alone can change it."))
    return server


def get_data(request: HttpRequest, uid: str) -> HttpResponse:
    return success(Raw(stored_data(reachable_room(uid))))


def change_data(request: HttpRequest, uid: str) -> HttpResponse:
    server = changeable_room(uid)
    change = jsontext.decode(request.body, protocol.DataChange, "invalid_data", envelope=1)
    patch = protocol.read_data(change.data)
    return success(ask(server, RelayRoom.change_data, patch, bool(change.merge)))


def close_room(request: HttpRequest, uid: str) -> HttpResponse:
    server = changeable_room(uid)
    set_locked(server, jsontext.decode(request.body, protocol.CloseChange, "invalid_data").close)
    refresh(server)
    return success(ask(server, RelayRoom.view))
