from datetime import timedelta

import pytest
from django.utils import timezone

from rooms.lifecycle import end_rooms, open_room, sweep
from rooms.models import Game, Player, Score, Server

pytestmark = pytest.mark.django_db


def brought_room(name="Room"):
    game = Game(kind="relay", name="Kobbo", version="1")
    return open_room(Server(game=game, name=name), "127.0.0.1")


def test_an_ended_room_keeps_its_code_for_thirty_days_and_its_scores_for_good():
    room = brought_room()
    Score.objects.create(game=room.game, server=room, player=Player.objects.create(), points=3)
    end_rooms(Server.objects.all())
    for days, codes in ((29, [room.code]), (31, [])):
        Server.objects.update(ended_at=timezone.now() - timedelta(days=days))
        sweep()
        assert list(Server.objects.values_list("code", flat=True)) == codes
    assert Score.objects.get().points == 3


@pytest.mark.parametrize("featured", [False, True])
def test_a_game_that_clients_brought_goes_with_its_last_room_unless_featured(featured):
    first, last = brought_room("first"), brought_room("last")
    entry = Game.objects.filter(name="Kobbo")
    entry.update(featured=featured)
    end_rooms(Server.objects.filter(pk=first.pk))
    assert entry.exists()
    end_rooms(Server.objects.filter(pk=last.pk))
    assert entry.exists() is featured
