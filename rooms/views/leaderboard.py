from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from rooms.games import all_games
from rooms.models import Best
from rooms.moderation.policy import policy
from rooms.offers import game_row
from rooms.players import current_player
from rooms.scores.boards import Leaderboard


@never_cache
@require_safe
def leaderboard(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    games = [game for game in all_games() if game.has_leaderboard]
    game = next((each for each in games if slug in (None, each.slug)), None)
    if game is None:
        raise Http404
    period = request.GET.get("period", "")
    if period not in Best.Period.values:
        period = Best.Period.WEEK
    board = Leaderboard(game_row(game).pk, period)
    top, own = board.top(), board.entry_of(current_player(request))
    context = {
        "games": games,
        "game": game,
        "can_start": policy.allow_new_rooms and not policy.is_off(game.slug),
        "periods": Best.Period.choices,
        "period": period,
        "top": top,
        "own": own,
        "own_is_below": own and all(entry.best != own.best for entry in top),
    }
    return render(request, "scores/leaderboard.html", context)
