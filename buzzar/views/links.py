"""Where links lead. Each page posts the secret from its fragment, or one that is typed in.

They all work when the room is locked, since none of them makes a new seat.
"""

from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from buzzar import queries
from buzzar.leagues.views.tables import between_nights
from buzzar.room import BuzzarRoom
from rooms.access import admit, look_up_code, tidy_code
from rooms.addresses import request_address
from rooms.exceptions import RefusalError
from rooms.lifecycle import CODE_LENGTH
from rooms.models import Seat, Server
from rooms.players import current_player, saved_player
from rooms.ratelimit import GuessLimit
from rooms.runtime.calls import ask
from rooms.seats import hash_key
from rooms.views.errors import form_page


@never_cache
def open_link(
    request: HttpRequest, enter: Callable[[HttpRequest, str], HttpResponse]
) -> HttpResponse:
    act = partial(enter, request, request.POST.get("secret", ""))
    return form_page(request, "buzzar/link.html", act, purpose=enter.__name__)


def host(request: HttpRequest, secret: str) -> HttpResponse:
    code, _dot, key = secret.rpartition("#")[2].partition(".")
    server = queries.hosted_quiz(code, key, request_address(request))
    admit(saved_player(request), server)
    return redirect(f"{reverse('buzzar_host', args=[server.pk])}#key={quote(key.strip())}")


def projector(request: HttpRequest, secret: str) -> HttpResponse:
    server, reserved = look_up_code(secret, request_address(request))
    # While a finished night's room is in use, its podium can go on another screen.
    is_in_use = server and server.lease
    if reserved and not is_in_use and (table := between_nights(request, reserved.code)):
        return table
    if server is None or server.game.kind != "buzzar":
        raise RefusalError("unknown_game")
    if server.visibility == Server.Visibility.UNLISTED:
        admit(saved_player(request), server)
    return redirect("buzzar_projector", server.pk)


def move(request: HttpRequest, secret: str) -> HttpResponse:
    typed = tidy_code(secret)
    server = queries.quiz_with_code(typed[:CODE_LENGTH])
    own = Seat.objects.filter(server=server, player=current_player(request).pk or 0, held=True)
    if "confirmed" not in request.POST and (seat := own.filter(removed=False).first()):
        return render(request, "buzzar/link.html", {"own_seat": seat, "secret": secret})

    def take_over() -> Server | None:
        code = hash_key(typed[CODE_LENGTH:])
        has_moved = server and ask(server, BuzzarRoom.move, code, saved_player(request).pk)
        return server if has_moved else None

    # Short enough to type is short enough to guess, so past the limit a right one fails too.
    if not GuessLimit(request_address(request)).attempt(typed, take_over) or not server:
        raise RefusalError("wrong_move_code")
    admit(saved_player(request), server)
    return redirect(server)
