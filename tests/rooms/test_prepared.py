from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from rooms import live_rooms
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Game, Player, Server
from rooms.prepared import prepared


def test_each_call_gets_the_rows_of_its_own_arguments(db):
    built = []

    @prepared
    def find(uid, name, since):
        built.append(uid)
        return Player.objects.filter(created_at__gt=since, name=name, uid=uid, user=None)

    with pytest.raises(TypeError):
        find(None, "Ann", timezone.now())
    players = [Player.objects.create(name=name) for name in ("Ann", "%s'); --")]
    now = timezone.now()
    for player in players * 2:
        assert find(player.uid, player.name, now - timedelta(hours=1)) == [player]
        assert find(player.uid, player.name, now) == []
        assert find(uuid4(), player.name, now - timedelta(hours=1)) == []
    assert len(built) == 1


def test_a_room_is_found_just_when_the_orm_counts_it_as_live(db, django_assert_num_queries):
    past, gone = timezone.now() - timedelta(seconds=1), Game.objects.create(kind="gone")
    changes = [
        {},
        {"expires_at": past, "lease": "running"},
        {"expires_at": past},
        {"ended_at": past},
        {"game": gone},
    ]
    for change, is_live in zip(changes, [True, True, False, False, False], strict=True):
        room = open_room(Server(game=built_in_game("snake"), name="Room"), "127.0.0.1")
        Server.objects.filter(pk=room.pk).update(**change)
        expected = Server.objects.live().filter(pk=room.pk).first()
        assert bool(expected) == is_live
        with django_assert_num_queries(3):
            assert live_rooms.by_id(room.pk) == expected
            assert live_rooms.by_code(room.code, ["snake"]) == expected
            assert live_rooms.by_uid(f" {room.uid} ".upper()) == expected
        assert live_rooms.by_id(room.pk, ["buzzar"]) is None
    assert live_rooms.by_id(2**70) is live_rooms.by_uid("none") is None
