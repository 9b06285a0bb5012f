from io import StringIO

import pytest
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command
from django.utils import timezone

from rooms.catalogue.models import Release, ReleaseFile
from rooms.catalogue.scores import write_reported_scores
from rooms.catalogue.store import KEEP_UNUSED
from rooms.games import find_game, set_catalogued
from rooms.lifecycle import end_rooms, sweep
from rooms.models import Player, Score, Server
from rooms.moderation.policy import policy
from rooms.offers import offered_games
from rooms.runtime.config import RoomConfig
from tests.support.catalogue import ADD, game_files, write_folder

pytestmark = pytest.mark.django_db


@pytest.fixture
def add(tmp_path):
    def add(files=None, **manifest):
        folder = write_folder(tmp_path, game_files(files, **manifest))
        call_command("add_game", str(folder), stdout=(output := StringIO()))
        policy.reload()
        return output.getvalue()

    policy.revision = -1
    yield add
    policy.revision = -1
    set_catalogued([])


def play_now(client):
    return Server.objects.get(pk=client.post("/play/duel")["Location"].split("/")[2])


def test_an_update_gives_new_rooms_its_files_and_open_rooms_keep_theirs(add, client):
    assert add({"game.js": "old"}) == "Added Duel 1. Its slug is duel.\n"
    assert "already" in add({"game.js": "old"})
    assert [game.slug for game in offered_games()][-1] == "duel"
    assert "relay" not in [game.slug for game in offered_games()]
    old_room, old = play_now(client), Release.objects.get()
    assert play_now(client) == old_room

    assert "Updated to Showdown 2" in add(
        {"game.js": "new"}, name="Showdown", slug="duel", version=2
    )
    new_room, new = play_now(client), Release.objects.get(is_current=True)
    assert (new_room.game, new_room.game_version) == (old_room.game, "2")
    Release.objects.update(changed_at=timezone.now() - KEEP_UNUSED)
    sweep()
    for room, release, script in ((old_room, old, b"old"), (new_room, new, b"new")):
        assert f'data-src="{release.page_url}"' in client.get(room.get_absolute_url()).text
        assert client.get(release.file_url("game.js")).content == script

    end_rooms(Server.objects.all())
    sweep()
    assert set(ReleaseFile.objects.values_list("release", flat=True)) == {new.key}


def test_a_removed_game_leaves_scores_on_profiles_and_gets_its_leaderboard_back(
    add, client, settings
):
    add()
    client.post("/me", {"name": "Ann"})
    room, ann = play_now(client), Player.objects.get().pk
    settings.REPORTED_SCORES_PER_HOUR = 2
    for points in (7, 8, 9):
        scores = [(ann, "", points), (ann, "", 1), (None, "", 5)]
        write_reported_scores(RoomConfig.of(room), scores, "")
    assert sorted(Score.objects.values_list("points", flat=True)) == [7, 8]

    call_command("remove_game", "Duel", stdout=StringIO())
    policy.reload()
    sweep()
    assert find_game("duel") is None
    assert not ReleaseFile.objects.exists()
    assert not Server.objects.filter(ended_at=None).exists()
    for page in ("/leaderboards/duel", "/new/duel", room.get_absolute_url()):
        assert client.get(page).status_code == 404
    assert "Reported by players" in client.get("/me").text
    with pytest.raises(CommandError, match="The site has: none"):
        call_command("remove_game", "duel")
    add()
    assert "with a best of 8" in client.get("/leaderboards/duel").text
    assert "Ann" not in client.get("/leaderboards/snake").text.partition("<main")[2]


def test_a_game_cannot_take_the_place_of_a_built_in_one(add):
    with pytest.raises(CommandError, match="built-in game has the slug “snake”"):
        add(name="Snake")


def test_every_answer_for_a_file_is_sandboxed_and_sets_no_cookie(add, client):
    add({"a.wasm": b"\0asm", "a.svg": "<svg/>", "é.woff2": "font"})
    url = Release.objects.get().file_url
    expected = {
        "": (200, "text/html; charset=utf-8"),
        "game.js": (200, "text/javascript; charset=utf-8"),
        "a.wasm": (200, "application/wasm"),
        "a.svg": (200, "image/svg+xml"),
        "e\u0301.woff2": (200, "font/woff2"),
        "gamesite.js": (302, "text/html; charset=utf-8"),
        "../../admin/": (404, "text/plain"),
        "\0\n": (404, "text/plain"),
    }
    for path, answer in expected.items():
        response = client.get(url(path))
        assert (response.status_code, response["Content-Type"]) == answer
        sandbox = response["Content-Security-Policy"].split(";")[0]
        assert sandbox == "sandbox allow-scripts allow-forms allow-pointer-lock"
        assert not response.cookies
    assert client.get(url("a.wasm"), headers={"Range": "bytes=1-2"}).content == b"as"


def test_moderators_cannot_add_games_and_an_empty_form_says_what_is_missing(client):
    user = User.objects.create(username="mod", is_staff=True)
    user.groups.add(Group.objects.get(name="Moderators"))
    client.force_login(user)
    assert client.post(ADD).status_code == 403
    User.objects.update(is_superuser=True)
    assert "either a zip file or an address" in client.post(ADD).text
