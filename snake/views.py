"""Snake's REST routes. The error texts are the protocol's, so they are not translated."""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from importlib.metadata import metadata

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, QueryDict
from django.utils.encoding import escape_uri_path

from rooms.addresses import is_own_origin, request_address
from rooms.api import json_response
from rooms.exceptions import RefusalError
from rooms.forms import MAX_SEATS
from rooms.games import LETTERS
from rooms.lifecycle import CODE_LENGTH, built_in_game, end_rooms, open_room
from rooms.models import Server
from rooms.ratelimit import Rate
from rooms.runtime.calls import ask, ask_running, share_in_use
from snake.options import MAX_SIDE, MIN_SIDE, Options
from snake.protocol import MAX_BYTES, GameView
from snake.room import SnakeRoom

FALSE_WORDS = {"0", "f", "F", "false", "False", "FALSE"}
# The number of games is limited only by the number of room codes.
MAX_GAMES = len(LETTERS) ** CODE_LENGTH
OBJECTS_RATE = Rate("snake objects", burst=1, refill=10)


def format_error(refusal: RefusalError) -> HttpResponse:
    game = {"id": refusal.params["game_id"]} if "game_id" in refusal.params else {}
    return json_response({"code": refusal.status, "text": refusal.message, **game}, refusal.status)


def error(status: int, text: str) -> RefusalError:
    return RefusalError(HTTPStatus(status).name.lower(), text, status)


def parse_int(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,18}", text.strip()) else None


def public_games() -> QuerySet[Server]:
    games = Server.objects.live().filter(game__kind="snake", visibility=Server.Visibility.PUBLIC)
    return games.only("limit", "options", "lease", "made_by_api")


def find_game(game_id: str) -> Server:
    if (number := parse_int(game_id)) is None:
        raise error(400, "invalid game id")
    if (server := public_games().filter(pk=number).first()) is None:
        raise error(404, "game not found")
    return server


@contextmanager
def errors_with_id(game_id: str) -> Iterator[None]:
    """On two routes, the protocol's errors also have the game's id."""
    try:
        yield
    except RefusalError as refusal:
        refusal.params["game_id"] = parse_int(game_id) or 0
        raise


def describe(servers: list[Server]) -> list[GameView]:
    activity = ask_running(servers, SnakeRoom.activity)
    games = []
    for server in servers:
        options, (count, rate) = Options.read(server.options), activity.get(server.pk, (0, 0))
        games.append(GameView(server.pk, server.limit, count, options.width, options.height, rate))
    return games


def parse_side(form: QueryDict, name: str) -> int:
    value = parse_int(form.get(name, ""))
    if value is None or not 0 <= value <= MAX_SIDE:
        raise error(400, f"invalid {name}")
    if value < MIN_SIDE:
        raise error(400, f"map {name} less than {MIN_SIDE}")
    return value


def create_game(request: HttpRequest) -> HttpResponse:
    form = request.POST
    limit = parse_int(form.get("limit", ""))
    if limit is None or limit < 1:
        raise error(400, "invalid limit")
    walls = form.get("enable_walls", "").strip() not in FALSE_WORDS
    options = Options(parse_side(form, "width"), parse_side(form, "height"), walls)
    server = Server(
        game=built_in_game("snake"),
        name=f"Classic {options.width} × {options.height}",
        limit=min(limit, MAX_SEATS),
        options=options.stored(),
        made_by_api=True,
    )
    return json_response(describe([open_room(server, request_address(request))])[0], 201)


def smart_order(game: GameView) -> tuple[int, int]:
    if game.count >= game.limit:
        return 2, game.limit
    return (0, game.count) if game.count else (1, game.rate)


def list_games(request: HttpRequest) -> HttpResponse:
    limit = None
    if text := request.GET.get("limit"):
        limit = parse_int(text)
        if limit is None or limit < 0:
            raise error(400, "invalid limit value")
    sorting = request.GET.get("sorting") or "random"
    if sorting not in ("random", "smart"):
        raise error(400, "invalid sorting")
    games = describe(list(public_games()))
    if sorting == "smart":
        games.sort(key=smart_order)
    else:
        random.shuffle(games)
    return json_response({"games": games[:limit], "limit": MAX_GAMES, "count": len(games)})


def get_game(request: HttpRequest, game_id: str) -> HttpResponse:
    with errors_with_id(game_id):
        return json_response(describe([find_game(game_id)])[0])


def delete_game(request: HttpRequest, game_id: str) -> HttpResponse:
    with errors_with_id(game_id):
        server = find_game(game_id)
        if not server.made_by_api:
            raise error(403, "cannot delete a game that was made on the site")
        if describe([server])[0].count:
            raise error(503, "cannot delete not empty game")
    end_rooms(Server.objects.filter(pk=server.pk))
    return json_response({"id": server.pk})


def get_objects(request: HttpRequest, game_id: str) -> HttpResponse:
    server = find_game(game_id)
    if wait := OBJECTS_RATE.spend(str(server.pk)):
        raise RefusalError("rate_limited", f"retry after {wait} second(s)", 429, wait)
    options = Options.read(server.options)
    size = {"width": options.width, "height": options.height}
    return json_response({"objects": ask(server, SnakeRoom.pieces), "map": size})


def broadcast(request: HttpRequest, game_id: str) -> HttpResponse:
    # There is no CSRF token here, so a request from another site must not use the session.
    origin = request.headers.get("Origin")
    foreign = origin and not is_own_origin(origin, request.get_host(), secure=request.is_secure())
    if foreign or not request.user.is_staff:
        raise error(403, "staff only")
    if len(request.body) > MAX_BYTES:
        raise error(400, "bad request")
    server = find_game(game_id)
    if not describe([server])[0].count:
        raise error(503, "group is empty")
    if not (message := request.POST.get("message")):
        raise error(400, "message is empty")
    ask(server, SnakeRoom.broadcast_text, message)
    return json_response({"success": True})


def capacity(request: HttpRequest) -> HttpResponse:
    return json_response({"capacity": share_in_use()})


def ping(request: HttpRequest) -> HttpResponse:
    return json_response({"pong": 1})


def info(request: HttpRequest) -> HttpResponse:
    return json_response(
        {
            "author": "the Gamesite contributors",
            "license": "MIT",
            "version": metadata("gamesite")["version"],
            "build": "gamesite",
        }
    )


def socket_without_upgrade(request: HttpRequest, game_id: str) -> HttpResponse:
    find_game(game_id)
    raise error(400, "web-socket upgrade connection error")


def unknown_route(request: HttpRequest) -> HttpResponse:
    if request.path.endswith("/") and request.path != f"{settings.SITE_PATH}/api/":
        query = request.META["QUERY_STRING"]
        bare = escape_uri_path(request.path.rstrip("/"))
        return HttpResponsePermanentRedirect(f"{bare}?{query}" if query else bare)
    raise error(404, "not found")
