"""Snake's REST routes. The error texts are the protocol's, so they are not translated."""

import random
import re
from http import HTTPStatus
from importlib.metadata import metadata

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
from snake.options import LARGEST_SIDE, SMALLEST_SIDE, Options
from snake.protocol import MAX_BYTES, GameView
from snake.room import SnakeRoom

FALSE = {"0", "f", "F", "false", "False", "FALSE"}
# Nothing but the number of room codes limits the number of games.
MAX_GAMES = len(LETTERS) ** CODE_LENGTH
OBJECTS_RATE = Rate("snake objects", burst=1, refill=10)


class GameError(RefusalError):
    """An error that also names the game."""

    game_id = 0


def refuse(refusal: RefusalError) -> HttpResponse:
    body = {"code": refusal.status, "text": refusal.message}
    if isinstance(refusal, GameError):
        body["id"] = refusal.game_id
    return json_response(body, refusal.status)


def error(status: int, text: str) -> RefusalError:
    return RefusalError(HTTPStatus(status).name.lower(), text, status)


def integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,18}", text.strip()) else None


def public_games() -> QuerySet[Server]:
    games = Server.objects.live().filter(game__kind="snake", visibility=Server.Visibility.PUBLIC)
    return games.only("limit", "options", "lease", "made_by_api")


def find_game(game_id: str) -> Server:
    if (number := integer(game_id)) is None:
        raise error(400, "invalid game id")
    if (server := public_games().filter(pk=number).first()) is None:
        raise error(404, "game not found")
    return server


def naming_the_game(refusal: RefusalError, game_id: str) -> GameError:
    named = GameError(refusal.code, refusal.message, refusal.status)
    named.game_id = integer(game_id) or 0
    return named


def describe(servers: list[Server]) -> list[GameView]:
    activity = ask_running(servers, SnakeRoom.activity)
    games = []
    for server in servers:
        options, (count, rate) = Options.read(server.options), activity.get(server.pk, (0, 0))
        games.append(GameView(server.pk, server.limit, count, options.width, options.height, rate))
    return games


def side(form: QueryDict, name: str) -> int:
    value = integer(form.get(name, ""))
    if value is None or not 0 <= value <= LARGEST_SIDE:
        raise error(400, f"invalid {name}")
    if value < SMALLEST_SIDE:
        raise error(400, f"map {name} less than {SMALLEST_SIDE}")
    return value


def create_game(request: HttpRequest) -> HttpResponse:
    form = request.POST
    limit = integer(form.get("limit", ""))
    if limit is None or limit < 1:
        raise error(400, "invalid limit")
    walls = form.get("enable_walls", "").strip() not in FALSE
    options = Options(side(form, "width"), side(form, "height"), walls)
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
    most = None
    if text := request.GET.get("limit"):
        most = integer(text)
        if most is None or most < 0:
            raise error(400, "invalid limit value")
    sorting = request.GET.get("sorting") or "random"
    if sorting not in ("random", "smart"):
        raise error(400, "invalid sorting")
    games = describe(list(public_games()))
    if sorting == "smart":
        games.sort(key=smart_order)
    else:
        random.shuffle(games)
    return json_response({"games": games[:most], "limit": MAX_GAMES, "count": len(games)})


def get_game(request: HttpRequest, game_id: str) -> HttpResponse:
    try:
        return json_response(describe([find_game(game_id)])[0])
    except RefusalError as refusal:
        raise naming_the_game(refusal, game_id) from None


def delete_game(request: HttpRequest, game_id: str) -> HttpResponse:
    try:
        server = find_game(game_id)
        if not server.made_by_api:
            raise error(403, "cannot delete a game that was made on the site")
        if describe([server])[0].count:
            raise error(503, "cannot delete not empty game")
    except RefusalError as refusal:
        raise naming_the_game(refusal, game_id) from None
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
    # There is no CSRF token here, so another site's page must not get to use the session.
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
    ask(server, SnakeRoom.say, message)
    return json_response({"success": True})


def capacity(request: HttpRequest) -> HttpResponse:
    return json_response({"capacity": share_in_use()})


def ping(request: HttpRequest) -> HttpResponse:
    return json_response({"pong": 1})


def info(request: HttpRequest) -> HttpResponse:
    package = metadata("gamesite").json
    return json_response(
        {
            "author": "Gamesite",
            "license": package.get("license_expression", ""),
            "version": package["version"],
            "build": "gamesite",
        }
    )


def socket_without_upgrade(request: HttpRequest, game_id: str) -> HttpResponse:
    find_game(game_id)
    raise error(400, "web-socket upgrade connection error")


def unknown_route(request: HttpRequest) -> HttpResponse:
    if request.path.endswith("/") and request.path.strip("/") != "api":
        query = request.META["QUERY_STRING"]
        bare = escape_uri_path(request.path.rstrip("/"))
        return HttpResponsePermanentRedirect(f"{bare}?{query}" if query else bare)
    raise error(404, "not found")
