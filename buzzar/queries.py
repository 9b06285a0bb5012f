"""From a code, and perhaps a key, to a quiz. Every miss counts as a wrong guess."""

from django.utils.translation import gettext as _

from buzzar.leagues import nights
from buzzar.leagues.models import League
from buzzar.protocol import Credentials
from buzzar.room import BuzzarRoom
from rooms import access, live_rooms
from rooms.exceptions import RefusalError
from rooms.models import Player, Server
from rooms.ratelimit import GuessLimit
from rooms.runtime.calls import ask
from rooms.seats import hash_key


def quiz_with_code(typed: str, key_hash: str = "") -> Server | None:
    """Counts nothing, so tell nobody what it finds unless they have a key too."""
    code = access.tidy_code(typed)
    earlier = nights.earlier_room(code, key_hash) if key_hash else None
    return earlier or live_rooms.by_code(code, ["buzzar"])


def guess_quiz(typed: str, address: str) -> Server:
    code = access.tidy_code(typed)
    found = GuessLimit(address).attempt(
        code, lambda: quiz_with_code(typed) or League.objects.filter(code=code).first()
    )
    if not isinstance(found, Server):
        raise no_quiz_running() if found else RefusalError("unknown_game")
    return found


def no_quiz_running() -> RefusalError:
    return RefusalError("unknown_game", _("No quiz of this league is running."))


def open_quiz(typed: str, address: str, player: Player) -> Server:
    """For somebody without a key, to whom a quiz with a password does not exist."""
    server = guess_quiz(typed, address)
    if access.needs_password(player, server):
        raise RefusalError("unknown_game")
    return server


def hosted_quiz(typed: str, key: str, address: str) -> Server:
    server = quiz_with_code(typed, hash_key(key))
    if server is None or not ask(server, BuzzarRoom.accepts, Credentials(hash_key(key))):
        raise wrong_guess(server, address)
    return server


def wrong_guess(server: Server | None, address: str) -> RefusalError:
    """Raises the refusal for too many, which is the same whether the quiz exists or not."""
    GuessLimit(address).count_wrong()
    is_known = server is not None and server.visibility != Server.Visibility.PASSWORD
    return RefusalError("wrong_key" if is_known else "unknown_game")
