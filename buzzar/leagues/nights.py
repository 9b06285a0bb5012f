"""Starting a night, finding the current one, and what it offers to those who return."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from buzzar.leagues import limits
from buzzar.leagues.entries import entry_of_player, read_entries
from buzzar.leagues.models import Entrant, League, Night, SeatResult
from buzzar.leagues.store import lock
from buzzar.rules.quiz import Quiz
from buzzar.state import State
from buzzar.validators import MAX_TEAMS
from rooms import live_rooms
from rooms.lifecycle import pass_code
from rooms.models import Player, Server
from rooms.names import name_key

# After this, a night that nobody finished is taken to be over, until somebody opens its room.
IDLE = timedelta(hours=12)


class LastTime(NamedTuple):
    name: str
    # Its id in tonight's quiz, or 0.
    team: int


def start_night(league: League, server: Server) -> None:
    """In the transaction that saves the room."""
    pass_code(league.code, server)  # First, since a finish locks its room before its league.
    lock(league)
    limits.check_new_night(league)
    teams = read_entries(league.entrants.filter(is_team=True))
    teams.sort(key=lambda team: max(each.seen_at for each in team.entrants))
    by_name = {name_key(team.name): team for team in teams[-MAX_TEAMS:]}
    numbered = dict(enumerate((by_name[key] for key in sorted(by_name)), 1))
    team_ids = {number: team.id for number, team in numbered.items()}
    Night.objects.create(league=league, server=server, team_ids=team_ids)
    names = {number: team.name for number, team in numbered.items()}
    server.state = State(Quiz(teams=names, last_team=len(names))).text()
    server.save(update_fields=["state"])


def current_room(league: League) -> Server | None:
    """The room that has the code. Its quiz may be over."""
    return live_rooms.by_code(league.code)


def running_room(league: League) -> Server | None:
    server = current_room(league)
    return server if server and is_running(server) else None


def is_running(server: Server) -> bool:
    emptied_at = server.expires_at - server.keep_empty
    is_in_use = bool(server.lease) or timezone.now() < emptied_at + IDLE
    return is_in_use and Night.objects.filter(server=server, is_finished=False).exists()


def league_between_nights(code: str) -> League | None:
    league = League.objects.filter(code=code).first()
    return None if league is None or running_room(league) else league


def earlier_room(code: str, key_hash: str) -> Server | None:
    """A key that was given out with the league's code goes on opening its own night."""
    nights = Night.objects.filter(league__code=code).values("server")
    rooms = Server.objects.live().with_game().filter(pk__in=nights)
    return rooms.filter(seats__key_hash=key_hash).first()


def last_time(server: Server, player: Player) -> LastTime | None:
    if not (server.options.get("league") and player.pk):
        return None
    night = Night.objects.filter(server=server).first()
    if not night or not (entry := entry_of_player(night.league_id, player.pk)):
        return None
    results = SeatResult.objects.filter(entrant__in=entry.ids).exclude(team=None)
    if not (latest := results.select_related("team").order_by("night", "match").last()):
        return LastTime(entry.name, 0)
    same = {latest.team_id}
    if latest.team and (merge_key := latest.team.merge_key):
        merged = Entrant.objects.filter(league=night.league_id, merge_key=merge_key)
        same.update(merged.values_list("pk", flat=True))
    return LastTime(entry.name, next((int(n) for n, pk in night.team_ids.items() if pk in same), 0))
