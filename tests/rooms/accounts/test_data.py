import pytest
from django.contrib.auth.models import User

from rooms.models import Admission, Best, Player, Score, Server
from tests.support.accounts import PASSWORD, Browser, score

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    browser = Browser().named("Ada 🐍")
    browser.post("/new/relay", {"name": "Ada’s den", "visibility": "password", "password": "pw"})
    score(browser.player, 7), score("Bo", 9)
    return browser


def test_the_download_has_all_of_ones_own_data_and_no_secret(ada):
    ada.sign_up("ada")
    response = ada.get("/me/data")
    data = response.json()
    assert response["Content-Disposition"].startswith("attachment")
    assert (data["player"]["name"], data["account"]["username"]) == ("Ada 🐍", "ada")
    assert [(each["game_name"], each["points"]) for each in data["scores"]] == [("Snake", 7)]
    assert data["rooms_made"][0]["name"] == data["rooms_joined"][0]["name"] == "Ada’s den"
    room = Server.objects.get()
    for secret in (room.code, room.password, str(room.uid), User.objects.get().password):
        assert secret not in response.text


def test_a_visitor_with_nothing_stored_downloads_and_deletes_nothing(ada):
    Server.objects.update(owner=None)
    data = Browser().get("/me/data").json()
    assert data["scores"] == data["rooms_made"] == data["rooms_joined"] == []
    assert Browser().post("/me/delete").status_code == 302
    assert (Player.objects.count(), Server.objects.get().ended_at) == (2, None)


@pytest.mark.parametrize("account", [False, True])
def test_deleting_removes_all_of_one_player_and_nothing_of_another(ada, account):
    if account:
        ada.sign_up("ada")
        assert "not your password" in ada.post("/me/delete", {"password": "wrong"}).text
    uid = ada.player.uid
    assert ada.post("/me/delete", {"password": PASSWORD}).status_code == 302
    assert (ada.player.pk, ada.player.uid == uid) == (None, False)
    assert (Player.objects.get().name, Score.objects.get().points) == ("Bo", 9)
    assert set(Best.objects.values_list("points", flat=True)) == {9}
    assert User.objects.count() == Admission.objects.count() == 0
    assert Server.objects.exclude(ended_at=None).get().name == "Deleted room"


def test_staff_delete_their_play_but_keep_their_account(ada):
    User.objects.create_superuser("boss", password=PASSWORD)
    ada.sign_in("boss")
    ada.post("/me/delete", {"password": PASSWORD})
    assert Player.objects.get().name == "Bo"
    assert ada.sign_in("boss").status_code == 302
