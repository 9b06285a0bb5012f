import pytest

from rooms.models import Game
from rooms.moderation.policy import policy


@pytest.mark.django_db
def test_the_start_page_is_not_offered_while_the_game_is_switched_off(client):
    for enabled, status in ((False, 403), (True, 200)):
        Game.objects.filter(kind="nightwatch").update(enabled=enabled)
        policy.reload()
        assert client.get("/nightwatch/").status_code == status
