import pytest

from rooms.games import all_games
from rooms.results import result_saved, write_result
from tests.support.groups import open_for_group

pytestmark = pytest.mark.django_db


@pytest.fixture
def reported():
    results = []

    def receive(placings, **kwargs):
        results.append([(each.seat_id, each.place, each.points) for each in placings])

    result_saved.connect(receive)
    yield results
    result_saved.disconnect(receive)


@pytest.mark.parametrize("size", [1, 2, 30])
def test_every_game_that_suits_groups_opens_a_room_without_a_creator(size):
    for kind in all_games():
        if kind.suits_groups and kind.players.min <= size <= kind.players.max:
            server = open_for_group(kind.slug, size)
            assert (server.owner, server.visibility) == (None, "unlisted")
            assert server.limit >= server.group_size == size


def test_a_group_has_one_result_with_shared_places_and_the_missing_last(reported):
    server = open_for_group("snake", 4)
    for seat in "abcd":
        server.seats.create(pk=seat, joined_at=server.created_at)
    server.seats.create(pk="watcher", role="watcher", joined_at=server.created_at)
    write_result(server.pk, {"a": -1, "b": 5, "c": 5, "computer": 2}, is_for_group=True)
    write_result(server.pk, {"a": 9}, is_for_group=True)
    assert reported == [[("b", 1, 5), ("c", 1, 5), ("a", 4, -1), ("d", 5, None)]]
