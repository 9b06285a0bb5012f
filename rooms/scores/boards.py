"""Reading a leaderboard. Equal points share a rank, and whoever got there first is listed first."""

from dataclasses import dataclass

from rooms.models import Best, Player
from rooms.scores.bests import period_starts

ENTRIES_SHOWN = 50


@dataclass(frozen=True)
class Entry:
    rank: int
    best: Best


class Leaderboard:
    def __init__(self, game_id: int, period: str) -> None:
        start = period_starts()[period]
        self.bests = Best.objects.filter(game=game_id, period=period, scored_at__gte=start)

    def top(self) -> list[Entry]:
        entries: list[Entry] = []
        ordered = self.bests.select_related("player").order_by("-points", "scored_at", "id")
        for place, best in enumerate(ordered[:ENTRIES_SHOWN], 1):
            tied = entries and entries[-1].best.points == best.points
            entries.append(Entry(entries[-1].rank if tied else place, best))
        return entries

    def entry_of(self, player: Player) -> Entry | None:
        best = self.bests.filter(player=player).first() if player.pk else None
        if best is None:
            return None
        best.player = player
        return Entry(self.bests.filter(points__gt=best.points).count() + 1, best)
