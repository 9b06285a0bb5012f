"""The protocol's REST routes."""

from typing import Literal

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from buzzar import door, finding, texts
from buzzar.export import Export, Table, as_csv
from buzzar.keys import Keyring, digest, new_key
from buzzar.room import BuzzarRoom
from buzzar.storage import State
from rooms import jsontext
from rooms.addresses import request_address
from rooms.api import json_response
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Player, Server
from rooms.refusals import RefusalError
from rooms.runtime.calls import ask
from rooms.runtime.members import Visitor

BAD_REQUEST = "bad_request"


class NewGame(Struct, rename="camel"):
    title: str | None = None
    description: str | None = None
    target_words: list[str] | None = None
    listed: bool = False


class Joining(Struct, rename="camel"):
    alias: str
    game_code: str


class Exporting(Struct, rename="camel"):
    game_code: str
    admin_key: str
    table: Table
    delimiter: Literal[",", ";"] = ","


def refuse(refusal: RefusalError) -> HttpResponse:
    return json_response({"code": refusal.code, "message": refusal.message}, refusal.status)


def create_game(request: HttpRequest) -> HttpResponse:
    wish = jsontext.decode(request.body or b"{}", NewGame, BAD_REQUEST)
    key = new_key()
    server = Server(
        game=built_in_game("buzzar"),
        name=texts.accept_title(wish.title or ""),
        description=texts.accept_description(wish.description or ""),
        limit=settings.QUIZ_PARTICIPANTS,
        visibility=Server.Visibility.PUBLIC if wish.listed else Server.Visibility.UNLISTED,
        made_by_api=True,
        options={"target_words": texts.accept_target_words(wish.target_words or [])},
        state=State(keyring=Keyring([digest(key)])).text(),
    )
    open_room(server, request_address(request))
    return json_response({"gameCode": server.code, "adminKey": key})


def join_game(request: HttpRequest) -> HttpResponse:
    wish = jsontext.decode(request.body, Joining, BAD_REQUEST)
    address = request_address(request)
    server = finding.open_quiz(wish.game_code, address, Player())
    return take_seat(server, Visitor(address, name=wish.alias))


def take_seat(server: Server, visitor: Visitor) -> HttpResponse:
    """Every participant comes this way, from our page or from a plain client."""
    key = new_key()
    user_id = ask(server, door.join, visitor, digest(key), locked=server.locked)
    return json_response({"userId": user_id, "userKey": key})


def export(request: HttpRequest) -> HttpResponse:
    wish = jsontext.decode(request.body, Exporting, BAD_REQUEST)
    server = finding.hosted_quiz(wish.game_code, wish.admin_key, request_address(request))
    rows = getattr(Export(server.pk, ask(server, BuzzarRoom.dump)), wish.table)()
    disposition = {"Content-Disposition": f'attachment; filename="quiz-{wish.table}.csv"'}
    return HttpResponse(
        as_csv(rows, wish.delimiter), "text/csv; charset=utf-8", headers=disposition
    )
