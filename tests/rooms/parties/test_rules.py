from collections import Counter
from random import Random

import pytest

from rooms.parties import rules


@pytest.mark.parametrize(("low", "high"), [(1, 2), (2, 2), (2, 12), (3, 4), (4, 4), (5, 6)])
def test_a_split_seats_as_many_as_it_can_in_rooms_of_nearly_one_size(low, high):
    for count in range(low, 30):
        people = [f"p{number}" for number in range(count)]
        groups, left_out = rules.split(people, low, high, {}, Random(count))
        sizes = [len(group) for group in groups]
        assert sorted([*left_out, *(each for group in groups for each in group)]) == sorted(people)
        assert low <= min(sizes) <= max(sizes) <= min(high, min(sizes) + 1)
        assert sum(sizes) == max(min(count, n * high) for n in range(1, count // low + 1))
        assert (len(groups) - 1) * high < sum(sizes)


@pytest.mark.parametrize("low", [1, 2])
def test_everybody_is_the_odd_one_out_once_before_anybody_is_twice(low):
    times_out, random = Counter(), Random(1)
    for _ in range(10):
        times_out.update(rules.split("abcde", low, 2, times_out, random).odd_ones_out)
        assert max(times_out.values()) - min(times_out[each] for each in "abcde") <= 1
    assert times_out == dict.fromkeys("abcde", 2)


@pytest.mark.parametrize(
    ("places", "points"),
    [
        ([1], [60]),
        ([2], [60]),  # Behind the computer.
        ([1, 2], [100, 20]),
        ([1, 1], [60, 60]),
        ([1, 2, 3, 4], [100, 73, 47, 20]),
        ([1, 1, 3, 4], [87, 87, 47, 20]),
        ([2, 5, 5], [100, 40, 40]),
    ],
)
def test_points_follow_the_share_of_opponents_beaten(places, points):
    assert list(rules.points_for(dict(enumerate(places))).values()) == points


def test_a_room_of_any_size_gives_the_same_average():
    random = Random(1)
    for size in range(1, 51):
        points = rules.points_for({n: random.randint(1, size) for n in range(size)})
        assert sum(points.values()) / size == pytest.approx(rules.AVERAGE_POINTS, abs=0.5)


def test_whoever_could_not_finish_gets_the_average_unless_nobody_did():
    assert rules.game_points([{"a": 1, "b": 2}], ["c"]) == {"a": 100, "b": 20, "c": 60}
    assert rules.game_points([], ["a", "b", "c"]) == {}


def test_the_most_votes_win_and_a_tie_is_drawn():
    def winners(ballots):
        return {rules.vote_winner("xyz", ballots, Random(seed)) for seed in range(30)}

    assert (winners("xyy"), winners("xy"), winners("")) == ({"y"}, {"x", "y"}, {"x", "y", "z"})
