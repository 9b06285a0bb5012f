from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rooms.games import all_games
from rooms.models import Game, Player, Server, ServerQuerySet
from rooms.moderation.policy import policy
from rooms.names import tidy
from rooms.offers import offered_games
from rooms.players import current_player
from rooms.search import MAX_QUERY_LENGTH

ROOMS_PER_PAGE = 12
OWN_ROOMS_SHOWN = 6


@dataclass(frozen=True)
class Filter:
    value: str
    label: str
    matches: Q


@never_cache
@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    playing = count_playing()
    offers = {
        "cards": [(game, playing.get(game.slug, 0)) for game in offered_games()],
        "can_start_party": can_start_party(),
        "new_rooms": policy.allow_new_rooms,
    }
    return render(request, "rooms/lobby.html", offers | listing(request))


@never_cache
@require_safe
def room_list(request: HttpRequest) -> HttpResponse:
    """The part of the lobby that its script fetches again."""
    return render(request, "rooms/room_list.html", listing(request))


def count_playing() -> dict[str, int]:
    """Seated players by game. Unlisted rooms count too, since a sum tells nothing of them."""
    running = Server.objects.exclude(lease="").filter(ended_at=None, member_count__gt=0)
    return dict(running.values_list("game__kind").annotate(Sum("member_count")))


def can_start_party() -> bool:
    return policy.allow_new_rooms and not policy.is_off("party")


def listing(request: HttpRequest) -> dict[str, Any]:
    filters = game_filters()
    chosen = next((each for each in filters if each.value == request.GET.get("game")), None)
    search = tidy(request.GET.get("q", "")[:MAX_QUERY_LENGTH])
    rooms = for_cards(Server.objects.listed().matching(search)).order_by("-member_count", "-id")
    if chosen:
        rooms = rooms.filter(chosen.matches)
    return {
        "filters": filters,
        "chosen": chosen,
        "search": search,
        "page": Paginator(rooms, ROOMS_PER_PAGE).get_page(request.GET.get("page")),
        "own_rooms": Paginator(own_rooms(current_player(request)), OWN_ROOMS_SHOWN).page(1),
    }


def game_filters() -> list[Filter]:
    games = offered_games()
    built_in = [Filter(game.slug, str(game.title), Q(game__kind=game.slug)) for game in games]
    featured = Game.objects.filter(
        featured=True, enabled=True, built_in=False, catalogued=False
    ).order_by("name", "version")
    featured = featured.exclude(kind__in=policy.kinds_off)
    return built_in + [Filter(str(game.pk), str(game), Q(game=game)) for game in featured]


def own_rooms(player: Player) -> ServerQuerySet:
    """Rooms that the player made or worked on, and unlisted ones that they could not find again."""
    if player.pk is None:
        return Server.objects.none()
    collaborative = Q(game__kind__in=[game.slug for game in all_games() if game.is_collaborative])
    theirs = Q(owner=player) | Q(visibility=Server.Visibility.UNLISTED) | collaborative
    rooms = for_cards(Server.objects.live()).filter(theirs, admissions__player=player, party=None)
    return rooms.order_by("-id")


def for_cards(rooms: ServerQuerySet) -> ServerQuerySet:
    rooms = rooms.exclude(game__kind__in=policy.kinds_off).exclude(game__in=policy.games_off)
    return rooms.with_game()
