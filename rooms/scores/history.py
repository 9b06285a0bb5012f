"""One player's scores, ranked or not."""

from dataclasses import dataclass

from django.db.models import Count, Max, QuerySet

from rooms.games import GameKind, find_game
from rooms.models import Best, Player, Score
from rooms.scores.boards import Entry, Leaderboard
from rooms.scores.chart import BARS, Chart


@dataclass(frozen=True)
class PersonalBest:
    game: GameKind
    points: int
    played: int
    entry: Entry | None
    chart: Chart


def history(player: Player) -> QuerySet[Score]:
    scores = player.scores.all() if player.pk else Score.objects.none()
    return scores.select_related("game").order_by("-created_at", "-id")


def personal_bests(player: Player) -> list[PersonalBest]:
    counted = history(player).filter(voided=False)
    totals = counted.values_list("game", "game__kind").annotate(Max("points"), Count("id"))
    bests = []
    for game_id, kind, points, played in totals.order_by("game"):
        if game := find_game(kind):
            scores = counted.filter(game=game_id).values_list("points", flat=True)
            earlier_best = scores[BARS:].aggregate(best=Max("points"))["best"]
            chart = Chart(list(scores[:BARS])[::-1], earlier_best)
            entry = Leaderboard(game_id, Best.Period.ALL).entry_of(player)
            bests.append(PersonalBest(game, points, played, entry, chart))
    return bests
