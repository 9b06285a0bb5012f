"""One press that leads to the best open room of a game, or to a new one."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rooms.addresses import request_address
from rooms.exceptions import RefusalError
from rooms.games import GameKind
from rooms.languages import OPEN_ROOM_NAME
from rooms.lifecycle import open_room
from rooms.models import Game, Player, Seat, Server
from rooms.moderation.policy import policy
from rooms.offers import find_latest_game, game_rows
from rooms.players import current_player


@require_POST
def play_now(request: HttpRequest, slug: str) -> HttpResponse:
    kind = find_latest_game(slug)
    if kind is None or kind.play_now is None:
        raise Http404
    player, address = current_player(request), request_address(request)
    policy.check_game(slug)
    policy.check_ban(player.pk, address)
    with transaction.atomic():
        # The lock brings two people who press at once into one room.
        game = game_rows(kind).select_for_update(no_key=True).get()
        server = best_room(game, kind.play_now, player, address, request.POST.get("except", ""))
        return redirect(server or open_default_room(request, kind, game, player))


def best_room(
    game: Game, suits: Callable[[dict[str, Any]], bool], player: Player, address: str, leaving: str
) -> Server | None:
    """The fullest with a free seat. Somebody's own room counts only while people are in it."""
    rooms = Server.objects.live().filter(
        Q(limit=0) | Q(member_count__lt=F("limit")),
        Q(owner=None) | Q(member_count__gt=0),
        game=game,
        visibility=Server.Visibility.PUBLIC,
        locked=False,
        made_by_api=False,
    )
    # They may go back by themselves, but are not sent there.
    removed_from = Seat.objects.filter(player=player.pk or 0, removed=True).values("server")
    rooms = rooms.exclude(pk__in=removed_from)
    for server in rooms.only("options").order_by("-member_count", "id"):
        if str(server.pk) != leaving and suits(server.options):
            with suppress(RefusalError):
                policy.check_newcomer(server.pk, player.pk, address)
                return server
    return None


def open_default_room(request: HttpRequest, kind: GameKind, game: Game, player: Player) -> Server:
    name = OPEN_ROOM_NAME % {"game": game.name}
    form = kind.form(kind.form.play_now_data(player) | {"name": name})
    form.prepare(request, player)
    if not form.is_valid():  # The word list can forbid even this name.
        raise RefusalError("no_open_room", _("No room is open. Make one from the lobby."), 409)
    server: Server = form.build(game, player)
    server.owner = None  # Pressing first gives no power over the strangers who follow.
    return open_room(server, request_address(request), also=form.save_related)
