"""Groups, points and votes. People are member ids, and randomness is passed in."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import ceil
from random import Random
from typing import NamedTuple

FIRST_POINTS = 100
LAST_POINTS = 20
# What a room of any size gives on average, with or without ties.
AVERAGE_POINTS = (FIRST_POINTS + LAST_POINTS) // 2


class Split(NamedTuple):
    groups: list[list[str]]
    left_out: list[str]

    @property
    def odd_ones_out(self) -> list[str]:
        """Those who have no seat, or nobody to play with while others do."""
        has_company = any(len(group) > 1 for group in self.groups)
        alone = [group[0] for group in self.groups if len(group) == 1 and has_company]
        return self.left_out + alone


def split(
    people: Collection[str], low: int, high: int, times_out: Mapping[str, int], random: Random
) -> Split:
    """Seats as many as possible in as few groups as possible, whose sizes differ by at most one.

    There must be at least `low` people. Whoever has been the odd one out least often is next.
    """
    order = random.sample(sorted(people), len(people))
    order.sort(key=lambda person: times_out.get(person, 0))
    count = min(ceil(len(order) / high), len(order) // low)
    extra = max(0, len(order) - count * high)
    left_out, playing = order[:extra], order[extra:]
    sizes = [(len(playing) + index) // count for index in range(count)]
    # The smallest group comes first, and may be one person. The rest are drawn afresh.
    playing[1:] = random.sample(playing[1:], len(playing) - 1)
    remaining = iter(playing)
    return Split([[next(remaining) for _ in range(size)] for size in sizes], left_out)


def points_for(places: Mapping[str, int]) -> dict[str, int]:
    """By the share of their opponents that each has beaten. A tie counts as half."""
    if len(places) == 1:
        return dict.fromkeys(places, AVERAGE_POINTS)

    def points(place: int) -> int:
        beaten = sum(other > place for other in places.values())
        tied = sum(other == place for other in places.values()) - 1
        share = (beaten + tied / 2) / (len(places) - 1)
        return round(LAST_POINTS + share * (FIRST_POINTS - LAST_POINTS))

    return {person: points(place) for person, place in places.items()}


def game_points(
    results: Sequence[Mapping[str, int]], without_result: Collection[str]
) -> dict[str, int]:
    """`without_result` had no seat, or a room that did not finish. They get the average.

    A game that no room finished gives nothing.
    """
    points = dict.fromkeys(without_result if results else (), AVERAGE_POINTS)
    for places in results:
        points |= points_for(places)
    return points


def vote_winner(candidates: Sequence[str], ballots: Collection[str], random: Random) -> str:
    """A tie is decided by lot."""
    votes = Counter(ballots)
    most = max(votes[each] for each in candidates)
    return random.choice([each for each in candidates if votes[each] == most])
