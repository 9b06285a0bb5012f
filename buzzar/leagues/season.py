"""The season table: the sum of the nights that count."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from buzzar.leagues.entries import Entry, read_entries
from buzzar.leagues.models import Correction, League, Night, SeatResult
from buzzar.rules.history import Standing, ranked

WINNER_POINTS = 100


class Row(NamedTuple):
    rank: int
    entry: Entry
    points: int
    nights: int
    # In the latest night that counts. None if they missed it.
    latest: int | None


@dataclass
class Table:
    teams: list[Row]
    players: list[Row]
    night_count: int


class Season:
    """A banned player's points count for nobody while the ban lasts, as on the podium."""

    def __init__(self, league: League, only: Night | None = None) -> None:
        self._scales_nights = league.scales_nights and not only
        self.nights = [only] if only else list(league.nights.order_by("pk"))
        everybody = read_entries(league.entrants.all())
        self.entries = [entry for entry in everybody if not entry.is_banned]
        self._entry_of = {pk: entry for entry in self.entries for pk in entry.ids}
        # By night id. `scored` is without the corrections.
        self.scored: dict[int, Counter[Entry]] = defaultdict(Counter)
        self.corrections: dict[int, Counter[Entry]] = defaultdict(Counter)
        self.matches: dict[int, set[int]] = defaultdict(set)
        self._read_results()
        corrections = Correction.objects.filter(night__in=self.nights)
        for night_id, entrant_id, points in corrections.values_list("night", "entrant", "points"):
            if entry := self._entry_of.get(entrant_id):
                self.corrections[night_id][entry] += points

    def _read_results(self) -> None:
        """A player with two seats in a match gets the better. Merged entries get the sum."""
        left_out = {(night.pk, match) for night in self.nights for match in night.left_out_matches}
        player_of = {each.pk: each.player_id for entry in self.entries for each in entry.entrants}
        counted: set[tuple[int, int, int]] = set()
        results = SeatResult.objects.filter(night__in=self.nights).order_by("-points")
        rows = results.values_list("night", "match", "entrant", "team", "points")
        for night_id, match, entrant_id, team_id, points in rows:
            self.matches[night_id].add(match)
            entry, scored = self._entry_of.get(entrant_id), self.scored[night_id]
            if (night_id, match) in left_out or (entrant_id and not entry):
                continue
            if team := self._entry_of.get(team_id):
                scored[team] = scored.get(team, 0) + points
            if entry and (who := (night_id, match, player_of[entrant_id] or 0)) not in counted:
                scored[entry] = scored.get(entry, 0) + points
                if player_of[entrant_id]:
                    counted.add(who)

    def points(self, night: Night) -> Counter[Entry]:
        points = self.scored[night.pk].copy()
        points.update(self.corrections[night.pk])
        return points

    def table(self, with_left_out: bool = False) -> Table:
        counting = (night for night in self.nights if with_left_out or not night.is_left_out)
        nights = [points for points in map(self.points, counting) if points]
        if self._scales_nights:
            nights = list(map(scaled, nights))
        totals: Counter[Entry] = Counter()
        played: Counter[Entry] = Counter()
        for points in nights:
            totals.update(points)
            played.update(points.keys())

        def rows(is_team: bool) -> list[Row]:
            chosen = (entry for entry in totals if entry.is_team == is_team)
            by_id = {str(e.id): e for e in sorted(chosen, key=lambda e: e.name.casefold())}
            standings = ranked([Standing(0, key, totals[entry]) for key, entry in by_id.items()])
            return [
                Row(each.rank, entry, each.points, played[entry], nights[-1].get(entry))
                for each in standings
                for entry in [by_id[each.id]]
            ]

        return Table(rows(is_team=True), rows(is_team=False), len(nights))


def scaled(points: Counter[Entry]) -> Counter[Entry]:
    """As shares of the best team's or player's points. Nobody gets less than 0."""
    best = {True: 1, False: 1}
    for entry, each in points.items():
        best[entry.is_team] = max(best[entry.is_team], each)
    return Counter(
        {e: round(WINNER_POINTS * max(each, 0) / best[e.is_team]) for e, each in points.items()}
    )
