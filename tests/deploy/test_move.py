"""The move from SQLite to PostgreSQL, as docs/deploying.md gives it."""

import json
import shutil

import pytest

from tests.support.buzzar import Quiz, points
from tests.support.pack_editing import EditedPack, picture
from tests.support.people import Person
from tests.support.relay import call, create_room, join, room_id
from tests.support.site import Site

# Python's own form of each value, since JSON would round the times.
PRINT_TABLES = """
import json
from django.apps import apps
print(json.dumps({
    model._meta.db_table: [
        json.dumps(row, default=repr, sort_keys=True)
        for row in model._base_manager.order_by("pk").values()
    ] for model in apps.get_models(include_auto_created=True)
}))
"""
# What `migrate` makes by itself gets other ids and values than it has in a new database.
ODD_ROWS = """
from django.contrib.auth.models import Group, Permission, User
from rooms.models import Game
Game.objects.filter(kind="snake").delete()
Game.objects.create(kind="snake", name="Serpent", built_in=True, featured=True)
Permission.objects.filter(codename="view_session").update(id=5000)
group = Group.objects.create(name="Tab\\t, \\\\N and 🐍")
group.permissions.add(5000)
User.objects.get().groups.add(group)
"""


def shell(site, code):
    result = site.manage("shell", "--no-imports", "--command", code)
    assert result.returncode == 0, result.stderr
    return result.stdout


def tables(site):
    return {name: sorted(rows) for name, rows in json.loads(shell(site, PRINT_TABLES)).items()}


@pytest.fixture
def old(migrated_data, tmp_path):
    return Site(shutil.copytree(migrated_data, tmp_path / "old"))


@pytest.fixture
def new(old, postgres, tmp_path):
    key = (old.data / "secret_key").read_text()
    return Site(tmp_path, DATABASE_URL=postgres.url(postgres.new_database()), SECRET_KEY=key)


def move(old, new, **env):
    return new.manage("move_from_sqlite", old.data / "gamesite.sqlite3", **env)


async def test_every_row_cookie_code_and_id_survives_the_move(old, new, started):
    shell(old, ODD_ROWS)
    await started(old)
    alice, boss = await Person(old).rename("Alice"), await Person(old).sign_in_as_admin()
    private = await alice.create("snake", visibility="unlisted")
    token = await alice.token(private)
    relay = await create_room(old, data={"text": "line\nbreak", "big": 12345678901234567890})
    quiz = await Quiz.create(old)
    ann, host = await quiz.player("Ann"), await quiz.host()
    await host.do("addPoints", userId=ann.id, points=7)
    await host.do("finish")
    ledger = await quiz.table("ledger")
    pack = await EditedPack.create(alice)
    media = f"/packs/media/{await pack.add_media(picture())}"
    image = (await alice.get(media)).content
    last_id = room_id(old, await create_room(old))
    assert "still serving" in move(old, new).stderr
    await old.stop()
    old.query("delete from rooms_server where id = ?", last_id)

    result = move(old, new)
    assert result.returncode == 0, result.stderr
    assert tables(new) == tables(old)

    await started(new)
    guest = Person(new, cookies=alice.http.cookies)
    assert "Alice" in (await guest.get("/me")).text
    assert f'id="room-code">{private.code}<' in (await guest.get(private.url)).text
    assert (await guest.enter(private, token)).member
    assert (await Person(new, cookies=boss.http.cookies).get("/admin/")).status_code == 200
    assert (await join(new, relay)).connected["room"]["data"] == relay["data"]
    assert (await call(new, "room?game=Test+game"))["servers"][0]["uid"] == relay["uid"]
    assert (await guest.get(pack.url)).status_code == 200
    assert (await guest.get(media)).content == image
    assert (await guest.get(media, headers={"Range": "bytes=8-11"})).content == b"WEBP"
    moved = Quiz(new, quiz.code, quiz.key)
    assert points(await (await moved.host()).look()) == {"Ann": 7}
    assert await moved.table("ledger") == ledger
    assert (await guest.create("relay")).id == last_id + 1
    assert "already has a site" in move(old, new).stderr


def test_a_move_that_would_lose_something_says_why_and_can_be_tried_again(old, new):
    assert "every guest would become a stranger" in move(old, new, SECRET_KEY="another").stderr
    old.query("update auth_user set first_name = ?", "too long for PostgreSQL " * 10)
    assert "Nothing was copied" in move(old, new).stderr
    old.query("update auth_user set first_name = ''")
    old.query("update django_migrations set app = 'gone' where app = 'sessions'")
    assert "Run `gamesite migrate`" in move(old, new).stderr
    old.query("update django_migrations set app = 'sessions' where app = 'gone'")
    assert move(old, new).stdout.startswith("Copied")
