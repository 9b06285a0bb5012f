"""Finds the room that a library client names."""

import re

from django.http import HttpRequest
from django.urls import resolve
from django.utils.translation import gettext as _

from rooms import access, live_rooms
from rooms.addresses import request_address
from rooms.exceptions import RefusalError
from rooms.games import all_games
from rooms.links import pasted_page
from rooms.models import Player, Server
from rooms.moderation.policy import policy
from rooms.names import tidy
from rooms.relay.library import options
from rooms.relay.room import RelayRoom
from rooms.views.room import visible_room

SOCKET_ADDRESS = re.compile(r"/relay/(?:v1/)?([0-9a-f-]{36})", re.IGNORECASE)


def library_kinds() -> list[str]:
    return [game.slug for game in all_games() if issubclass(game.room, RelayRoom)]


def by_id(uid: str) -> Server | None:
    return live_rooms.by_uid(uid, library_kinds())


def by_address(request: HttpRequest, player: Player, pasted: str) -> Server | None:
    """A page's address opens only what the page would."""
    page = pasted_page(request, pasted)
    server_id = page and resolve(re.split("[?#]", page)[0]).kwargs.get("server_id")
    return visible_room(server_id, player) if server_id else None


def find(request: HttpRequest, player: Player, name: str) -> Server:
    """By its id, its code, an invite link, or the address of its page or socket."""
    name = name[: access.MAX_PASTED_LENGTH]
    socket = SOCKET_ADDRESS.search(name)
    server = (
        by_id(socket[1] if socket else name)
        or by_address(request, player, name)
        or access.find_by_code(name, request_address(request))
    )
    if server is None:
        raise RefusalError("not_found")
    if server.game.kind not in library_kinds():
        raise wrong_game()
    policy.check_game(server.game.kind, server.game_id)
    return server


def check_game(server: Server, name: str, version: str) -> None:
    """The site's own games go by their slug."""
    game = server.game
    if name != (game.kind if game.built_in else tidy(game.name)):
        raise wrong_game()
    if version != tidy(server.game_version):
        message = _("That room runs another version of the game. One of you needs to reload it.")
        raise RefusalError("wrong_version", message, 409)


def wrong_game() -> RefusalError:
    return RefusalError("wrong_game", _("That room belongs to another game."), 409)


def may_inspect(player: Player, server: Server) -> bool:
    """Only the library tells players that they are watched, so other rooms are their owner's."""
    is_open = options.LIBRARY in server.options or server.kind.open_to_watchers
    return is_open or access.is_owner(player, server)
