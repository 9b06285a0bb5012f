"""Which entrants are the same team or player, and what each is called."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Q

from buzzar.leagues.models import Entrant
from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy


@dataclass(eq=False)
class Entry:
    """A row of the season table."""

    # The one whose name it has comes first.
    entrants: list[Entrant]
    name: str

    @property
    def id(self) -> int:
        return self.entrants[0].pk

    @property
    def ids(self) -> list[int]:
        return [each.pk for each in self.entrants]

    @property
    def is_team(self) -> bool:
        return self.entrants[0].is_team

    @property
    def is_merged(self) -> bool:
        return len(self.entrants) > 1 and any(each.merge_key for each in self.entrants)

    @property
    def is_banned(self) -> bool:
        return policy.has_sanctions and any(
            policy.find_ban(each.player_id, "", each.seat_id) for each in self.entrants
        )


def read_entries(entrants: Iterable[Entrant]) -> list[Entry]:
    entrants = list(entrants)
    _apply_forced_names(entrants)
    entries = []
    for group in _groups(entrants):
        group.sort(key=lambda each: (each.named_at, each.pk), reverse=True)
        entries.append(Entry(group, group[0].name))
    return entries


def entry_of_player(league_id: int, player_id: int) -> Entry | None:
    entrants = Entrant.objects.filter(league=league_id)
    keys = entrants.filter(player=player_id).exclude(merge_key=None).values("merge_key")
    found = read_entries(entrants.filter(Q(player=player_id) | Q(merge_key__in=keys)))
    return found[0] if found else None


def _groups(entrants: list[Entrant]) -> Iterator[list[Entrant]]:
    """The connected components. A sign-in can link two merged entries through one player."""

    def links(entrant: Entrant) -> list[object]:
        return [link for link in (entrant.player_id, entrant.merge_key) if link]

    linked = defaultdict(list)
    for entrant in entrants:
        for link in links(entrant):
            linked[link].append(entrant)
    seen: set[int] = set()
    for entrant in entrants:
        group, waiting = [], [entrant]
        while waiting:
            if (each := waiting.pop()).pk not in seen:
                seen.add(each.pk)
                group.append(each)
                waiting += [other for link in links(each) for other in linked.pop(link, ())]
        if group:
            yield group


def _apply_forced_names(entrants: list[Entrant]) -> None:
    """A moderator's rename counts until it is undone, or the player plays under another name."""
    if all(each.is_team for each in entrants):
        return
    league = Entrant.objects.filter(league=entrants[0].league_id)
    concerned = Q(player__in=league.values("player")) | Q(seat__in=league.values("seat_id"))
    renames = Sanction.objects.filter(concerned, kind=Sanction.Kind.RENAME, undone=False)
    latest = {each.player_id or each.seat: each for each in renames.order_by("created_at")}
    for entrant in entrants:
        rename = latest.get(entrant.player_id or entrant.seat_id or 0)
        if rename and (rename.in_force or rename.created_at > entrant.named_at):
            entrant.name = rename.new_name
