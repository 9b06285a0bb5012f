"""Finds the room that a library client names."""

from django.utils.translation import gettext as _

from rooms import access
from rooms.exceptions import RefusalError
from rooms.games import all_games
from rooms.models import Player, Server, ServerQuerySet
from rooms.moderation.policy import policy
from rooms.names import tidy
from rooms.relay.library import options
from rooms.relay.room import RelayRoom


def library_kinds() -> list[str]:
    return [game.slug for game in all_games() if issubclass(game.room, RelayRoom)]


def by_id(rooms: ServerQuerySet, uid: str) -> Server | None:
    return rooms.by_uid(uid, game__kind__in=library_kinds())


def find(id_or_code: str, address: str) -> Server:
    server = by_id(Server.objects.live().with_game(), id_or_code)
    server = server or access.find_by_code(id_or_code, address)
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
    if version != tidy(game.version):
        message = _("That room runs another version of the game. One of you needs to reload it.")
        raise RefusalError("wrong_version", message, 409)


def wrong_game() -> RefusalError:
    return RefusalError("wrong_game", _("That room belongs to another game."), 409)


def may_inspect(player: Player, server: Server) -> bool:
    """Only the library tells players that they are watched, so other rooms are their owner's."""
    is_open = options.LIBRARY in server.options or server.kind.open_to_watchers
    return is_open or access.is_owner(player, server)
