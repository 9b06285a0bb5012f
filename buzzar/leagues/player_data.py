"""Leagues in the download of a player's data. Deleting needs no code: the rows cascade."""

from typing import Any

from django.db.models import F

from buzzar.leagues.models import Entrant, League
from buzzar.leagues.season import Row, Season
from rooms.models import Player


def export(player: Player) -> dict[str, Any]:
    """Without codes and links, so that the file opens nothing."""
    owned = League.objects.filter(owner__uid=player.uid).order_by("pk")
    entrants = Entrant.objects.filter(player__uid=player.uid).select_related("league")
    columns = {"started_at": F("night__started_at"), "team_name": F("team__name")}
    return {
        "made": [_league(league) for league in owned],
        "played": [
            {
                "league": entrant.league.name,
                "name": entrant.name,
                "results": list(
                    entrant.results.order_by("pk").values("match", "points", **columns)
                ),
            }
            for entrant in entrants.order_by("pk")
        ],
    }


def _league(league: League) -> dict[str, Any]:
    season = Season(league)
    table = season.table()
    return {
        "name": league.name,
        "created_at": league.created_at,
        "nights": [
            {"started_at": night.started_at, "is_left_out": night.is_left_out}
            for night in season.nights
        ],
        "teams": list(map(_row, table.teams)),
        "players": list(map(_row, table.players)),
    }


def _row(row: Row) -> dict[str, Any]:
    return {"rank": row.rank, "name": row.entry.name, "nights": row.nights, "points": row.points}
