import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rooms.lifecycle import open_room
from rooms.models import Admission, Game, Player, Server
from tests.support.accounts import score

ADMIN_LISTS = ["rooms/game", "rooms/server", "rooms/player", "rooms/score", "auth/user"]
PAGES = ["/", "/me", "/me/data", "/leaderboards/snake", *(f"/admin/{x}/" for x in ADMIN_LISTS)]


def add_play(visitor, number):
    name = f"Rival {number}"
    rival = Player.objects.create(name=name, user=User.objects.create(username=name))
    server = Server(game=Game(kind="relay", name=name), name=name, owner=visitor)
    Admission.objects.create(server=open_room(server, "127.0.0.1"), player=visitor)
    score(rival, number), score(visitor, number)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_makes_as_many_queries_for_many_rows_as_for_one(admin_client, admin_user, path):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert admin_client.get(path).status_code == 200
        return len(captured)

    add_play(admin_user.player, 0)
    few = queries()
    for number in range(1, 8):
        add_play(admin_user.player, number)
    assert queries() == few
