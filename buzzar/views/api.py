"""The protocol's REST routes."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from msgspec import Struct

from buzzar import queries, storage, validators
from buzzar.leagues.nights import league_between_nights
from buzzar.room import BuzzarRoom
from rooms import jsontext
from rooms.addresses import request_address
from rooms.api import json_refusal, json_response
from rooms.exceptions import RefusalError
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Player, Server
from rooms.runtime.claims import claim_seat
from rooms.runtime.members import Client
from rooms.seats import hash_key, new_key
from rooms.validators import validate_line, validate_name

BAD_REQUEST = "bad_request"
TITLE_LENGTH = 200
DESCRIPTION_LENGTH = 500


class NewGame(Struct, rename="camel"):
    title: str | None = None
    description: str | None = None
    target_words: list[str] | None = None
    listed: bool = False


class JoinBody(Struct, rename="camel"):
    alias: str
    game_code: str


def refuse(refusal: RefusalError) -> HttpResponse:
    # In this protocol 409 means that an alias is taken.
    return json_refusal(refusal, 403 if refusal.code == "room_full" else 0)


def create_game(request: HttpRequest) -> HttpResponse:
    body = jsontext.decode(request.body or b"{}", NewGame, BAD_REQUEST)
    key = new_key()
    server = Server(
        game=built_in_game("buzzar"),
        name=validate_line(body.title or "", "bad_title", TITLE_LENGTH) or _("Quiz"),
        description=validate_line(body.description or "", "bad_description", DESCRIPTION_LENGTH),
        limit=settings.QUIZ_PARTICIPANTS,
        visibility=Server.Visibility.PUBLIC if body.listed else Server.Visibility.UNLISTED,
        made_by_api=True,
        options={"target_words": validators.validate_target_words(body.target_words or [])},
    )
    with transaction.atomic():
        open_room(server, request_address(request))
        storage.write_host_key(server.pk, hash_key(key))
    return json_response({"gameCode": server.code, "adminKey": key})


def join_game(request: HttpRequest) -> HttpResponse:
    body = jsontext.decode(request.body, JoinBody, BAD_REQUEST)
    address = request_address(request)
    server = queries.open_quiz(body.game_code, address, Player())
    if server.options.get("league") and league_between_nights(server.code):
        raise queries.no_quiz_running()
    return take_seat(server, None, Client(address, name=validate_name(body.alias, "bad_alias")))


def take_seat(server: Server, player: Player | None, client: Client) -> HttpResponse:
    """Every participant comes this way, from our page or from a plain client."""
    user_id, key = claim_seat(server, player, client, BuzzarRoom.join)
    return json_response({"userId": user_id, "userKey": key})
