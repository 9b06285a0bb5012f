"""Writes a night's results. Each function runs in the commit of the change that it records."""

from typing import NamedTuple

from django.utils import timezone

from buzzar.leagues import limits
from buzzar.leagues.models import Entrant, League, Night, SeatResult
from buzzar.rules.quiz import Quiz
from rooms.models import Player, Seat
from rooms.names import name_key


class Finish(NamedTuple):
    """A copy, since the room goes on while this is written."""

    match: int
    # By seat id: the points, and the team's id in the room.
    seats: dict[str, tuple[int, int]]
    teams: dict[int, str]

    @classmethod
    def of(cls, quiz: Quiz) -> "Finish":
        """With those who are banned, in case the ban ends."""
        seats = {each.id: (each.points, each.team) for each in quiz.everybody.values()}
        return cls(quiz.round.match, seats, dict(quiz.teams))


def write_finish(server_id: int, finish: Finish) -> None:
    seats = Seat.objects.filter(server=server_id, pk__in=finish.seats)
    # So that none of them is deleted, or merged into an account, before the commit.
    players = Player.objects.filter(pk__in=seats.values("player")).order_by("pk")
    list(players.select_for_update(no_key=True).values_list("pk"))
    if not (night := _locked_night(server_id)):
        return
    night.results.filter(match=finish.match).delete()
    night.is_finished = True
    if limits.free_rows(night.league_id) < 2 * len(finish.seats) + len(finish.teams):
        night.did_not_fit = True
    else:
        teams = _teams(night, finish)
        entrants = _players(night, [seat for seat in seats if seat.name])
        SeatResult.objects.bulk_create(
            SeatResult(
                night=night,
                match=finish.match,
                seat_id=seat_id,
                entrant=entrants.get(seat_id),
                team=teams.get(team_id),
                points=points,
            )
            for seat_id, (points, team_id) in finish.seats.items()
        )
    night.save(update_fields=["is_finished", "did_not_fit", "team_ids"])


def reopen(server_id: int, match: int) -> None:
    """After a resume or a rematch, `match` is the one that is being played."""
    if night := _locked_night(server_id):
        night.results.filter(match=match).delete()
        night.is_finished = False
        night.save(update_fields=["is_finished"])


def remove_seat(server_id: int, match: int, seat_id: str) -> None:
    """From a finished match. A deleted player's result has no entrant by now, and stays."""
    if night := _locked_night(server_id):
        night.results.filter(match=match, seat_id=seat_id).exclude(entrant=None).delete()


def rename_seat(server_id: int, seat_id: str, name: str) -> None:
    if night := _locked_night(server_id):
        entrants = Entrant.objects.filter(results__night=night, results__seat_id=seat_id)
        _save([entrant for entrant in entrants.distinct() if _see(night, entrant, name)])


def _locked_night(server_id: int) -> Night | None:
    """None if the host has deleted it, or its league."""
    nights = Night.objects.filter(server=server_id)
    list(League.objects.filter(pk__in=nights.values("league")).select_for_update())
    return nights.first()


def _teams(night: Night, finish: Finish) -> dict[int, Entrant]:
    """By their ids in the room. A team that was typed in again is known by its name."""
    known = {each.pk: each for each in Entrant.objects.filter(league=night.league_id, is_team=True)}
    teams = {
        team_id: known.pop(pk)
        for team_id in finish.teams
        if (pk := night.team_ids.get(str(team_id))) in known
    }
    by_name = {name_key(each.name): each for each in known.values()}
    in_use = {team_id for _points, team_id in finish.seats.values()}
    for team_id, name in finish.teams.items():
        if team_id in in_use and team_id not in teams:
            teams[team_id] = by_name.get(name_key(name)) or _new(night, name, is_team=True)
    changed = [
        team
        for team_id, team in teams.items()
        if (team_id in in_use or finish.teams[team_id] != team.name)
        and _see(night, team, finish.teams[team_id])
    ]
    _save(changed)
    night.team_ids = {str(team_id): team.pk for team_id, team in teams.items()}
    return teams


def _players(night: Night, seats: list[Seat]) -> dict[str, Entrant]:
    """By seat id. Somebody without a player is known by their seat, or else by their name."""
    known: dict[object, Entrant] = {}
    for each in Entrant.objects.filter(league=night.league_id, is_team=False).order_by("named_at"):
        if each.player_id:
            known[each.player_id] = each
        else:
            known[each.seat_id] = known["name", name_key(each.name_in_quiz)] = each
    found, changed = {}, {}
    for seat in seats:
        key = seat.player_id or (seat.pk if seat.pk in known else ("name", name_key(seat.name)))
        if key not in known:
            known[key] = _new(night, seat.name, player_id=seat.player_id)
        found[seat.pk] = entrant = known[key]
        if _see(night, entrant, seat.name):
            entrant.seat_id, changed[key] = seat.pk, entrant
    _save(list(changed.values()))
    return found


def _new(night: Night, name: str, **fields: object) -> Entrant:
    return Entrant(league_id=night.league_id, name=name, seen_at=night.started_at, **fields)


def _see(night: Night, entrant: Entrant, name: str) -> bool:
    """False if it has played a later night, whose name stands."""
    if night.started_at < entrant.seen_at:
        return False
    if name != entrant.name_in_quiz:
        entrant.name, entrant.name_in_quiz, entrant.named_at = name, name, timezone.now()
    entrant.seen_at = night.started_at
    return True


def _save(entrants: list[Entrant]) -> None:
    """An upsert, since `bulk_update` takes far longer to build its statement."""
    columns = ["name", "name_in_quiz", "named_at", "seen_at", "seat_id"]
    Entrant.objects.bulk_create(
        entrants, update_conflicts=True, update_fields=columns, unique_fields=["id"]
    )
