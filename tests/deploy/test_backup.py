"""`gamesite backup` and `gamesite restore`, and the copy that `serve` makes before it migrates."""

import asyncio
import io
import json
import sqlite3
import subprocess
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest
from django.core.management import CommandError

from gamesite.backups.format import End, Header, Reader, Rows, Writer
from tests.support.buzzar import Quiz, points
from tests.support.cluster import SECRET_KEY
from tests.support.people import Person
from tests.support.relay import create_room, join, room_id
from tests.support.site import BIN, Site

# A third party's app, with every kind of column.
FIELDS = """
FIELDS = {
    "data": JSONField(null=True), "picture": BinaryField(), "born": DateTimeField(null=True),
    "age": DurationField(null=True), "day": DateField(null=True), "fed": TimeField(null=True),
    "price": DecimalField(max_digits=5, decimal_places=2, null=True),
    "weight": FloatField(null=True), "address": GenericIPAddressField(null=True),
    "heavy": GeneratedField(expression=F("weight") * 2, output_field=FloatField(), db_persist=True),
}
"""
IMPORTS = "from django.db import migrations\nfrom django.db.models import *\n"
MODELS = f"{IMPORTS}{FIELDS}Pet = type('Pet', (Model,), FIELDS | {{'__module__': __name__}})"
FIRST_MIGRATION = f"""{IMPORTS}{FIELDS}
class Migration(migrations.Migration):
    fields = [("id", BigAutoField(primary_key=True)), *FIELDS.items()]
    operations = [migrations.CreateModel("Pet", fields)]
"""
FAILING_MIGRATION = f"""{IMPORTS}
class Migration(migrations.Migration):
    dependencies = [("pets", "0001_initial")]
    operations = [migrations.RunSQL("select no_such_column")]
"""
# Python's own form of each value, since JSON would round the times.
PRINT_TABLES = """
import json
from hashlib import sha256
from django.apps import apps
from pets.models import Pet
def show(value):
    return sha256(value).hexdigest() if isinstance(value, bytes | memoryview) else repr(value)
print(json.dumps({
    model._meta.db_table: [
        json.dumps(row, default=show, sort_keys=True)
        for row in model._base_manager.order_by("pk").values()
    ] for model in apps.get_models(include_auto_created=True)
    if model.__name__ not in ("Lease", "RateLimit")
} | {"without JSON": list(Pet.objects.filter(data__isnull=True).values_list("pk"))}))
"""
# What `migrate` makes by itself gets other ids and values than it has in a new database.
ODD_ROWS = """
import random
from django.contrib.auth.models import Group, Permission, User
from rooms.models import Game
Game.objects.filter(kind="snake").delete()
Game.objects.create(kind="snake", name="Serpent", built_in=True, featured=True)
Permission.objects.filter(codename="view_session").update(id=5000)
group = Group.objects.create(name="Tab\\t, \\\\N and 🐍")
group.permissions.add(5000)
User.objects.get().groups.add(group)
from datetime import *
from decimal import Decimal
from django.db.models import JSONField, Value
from pets.models import Pet
Pet.objects.create()
Pet.objects.create(data=Value(None, JSONField()))
Pet.objects.create(
    data={"big": 12345678901234567890, "text": "a\\n🐍"},
    picture=random.Random(1).randbytes(3_000_000),
    born=datetime(2001, 2, 3, 4, 5, 6, 789012, UTC), age=timedelta(-3, 4, 5), day=date(2001, 2, 3),
    fed=time(1, 2, 3, 4), price=Decimal("12.30"), weight=0.1 + 0.2, address="2001:db8::1",
)
Pet.objects.create().delete()
"""


def shell(site, code):
    result = site.manage("shell", "--no-imports", "--command", code)
    assert result.returncode == 0, result.stderr
    return result.stdout


def tables(site):
    return {name: sorted(rows) for name, rows in json.loads(shell(site, PRINT_TABLES)).items()}


@pytest.fixture
def pets(tmp_path):
    """The settings that install that app."""
    (migrations := tmp_path / "apps/pets/migrations").mkdir(parents=True)
    (migrations / "__init__.py").touch()
    (migrations / "0001_initial.py").write_text(FIRST_MIGRATION)
    (migrations.parent / "__init__.py").touch()
    (migrations.parent / "models.py").write_text(MODELS)
    return {"apps": "pets", "PYTHONPATH": tmp_path / "apps"}


def succeed(site, *arguments, **env):
    result = site.manage(*arguments, **env)
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(site, *arguments, **env):
    result = site.manage(*arguments, **env)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr, result.stderr
    return result.stderr


async def test_a_backup_under_load_restores_to_an_equal_site_on_postgres_and_back(
    start_site, started, postgres, redis, pets, tmp_path
):
    old, file = await start_site(**pets), tmp_path / "site.backup"
    shell(old, ODD_ROWS)
    alice, boss = await Person(old).rename("Alice"), await Person(old).sign_in_as_admin()
    private = await alice.create("snake", visibility="unlisted")
    token = await alice.token(private)
    relay = await create_room(old, data={"text": "line\nbreak"})
    last_id = room_id(old, await create_room(old))
    quiz = await Quiz.create(old)
    ann, host = await quiz.player("Ann"), await quiz.host()
    await host.do("addPoints", userId=ann.id, points=1)
    old.query("delete from rooms_server where id = ?", last_id)
    assert "is running" in refusal(old, "restore", "--replace", make_empty_backup(file))

    # A full pipe holds the backup in the middle of its snapshot, while the room writes on.
    before = tables(old)
    backup = await asyncio.create_subprocess_exec(
        BIN / "gamesite", "backup", "-", env=old.env, stdout=subprocess.PIPE
    )
    start = await backup.stdout.readexactly(100_000)
    for _ in range(20):
        await host.do("addPoints", userId=ann.id, points=1)
    assert backup.returncode is None
    file.write_bytes(start + await backup.stdout.read())
    assert await backup.wait() == 0
    await old.stop()

    key = (old.data / "secret_key").read_text()
    database = {"DATABASE_URL": postgres.url(postgres.new_database()), "REDIS_URL": redis.url}
    new = Site(tmp_path, SECRET_KEY=key, **database, **pets)
    succeed(new, "restore", file)
    restored = tables(new)
    assert without_progress(restored) == without_progress(before)

    async def check(site):
        """Returns Ann's points, which the room's state and its history must agree on."""
        guest = Person(site, cookies=alice.http.cookies)
        assert "Alice" in (await guest.get("/me")).text
        assert (await guest.enter(private, token)).member
        assert (await Person(site, cookies=boss.http.cookies).get("/admin/")).status_code == 200
        assert (await join(site, relay)).connected["room"]["data"] == relay["data"]
        total = points(await (await Quiz(site, quiz.code, quiz.key).host()).look())["Ann"]
        assert site.query("select count(*) from buzzar_quizevent") == [(total,)]
        return total

    assert await check(await started(new)) == 1
    assert "is running" in refusal(new, "restore", "--replace", file)

    # And back, with the room writing all the time.
    host, confirmed = await Quiz(new, quiz.code, quiz.key).host(), 1
    backup = asyncio.create_task(asyncio.to_thread(succeed, new, "backup", file))
    while not backup.done():
        await host.do("addPoints", userId=ann.id, points=1)
        confirmed += 1
        await asyncio.wait([backup], timeout=0.02)  # Within the socket's rate limit.
    await backup
    assert file.stat().st_mode & 0o077 == 0
    (data := tmp_path / "last").mkdir()
    last = Site(data, **pets)
    succeed(last, "restore", file)
    assert last.query("select * from rooms_lease") == []
    final = tables(last)
    for name in before.keys() - {"rooms_server", "rooms_seat", "buzzar_quizevent"}:
        assert final[name] == before[name]
    assert last.query("insert into pets_pet (picture) values ('') returning id") == [(5,)]
    assert 1 < await check(await started(last)) <= confirmed


def without_progress(rows):
    """A room falls asleep by itself, a few seconds after it was last used."""
    changing = {"lease": 0, "expires_at": 0, "member_count": 0}
    rooms = [json.loads(row) | changing for row in rows["rooms_server"]]
    return rows | {"rooms_server": sorted(rooms, key=lambda room: room["id"])}


def make_empty_backup(path, migrations=(), release="0.1.0"):
    with path.open("wb") as file:
        writer = Writer(file, release)
        writer.write(Header("", SECRET_KEY, list(migrations)))
        writer.write(End())
    return path


def test_every_damaged_or_missing_byte_is_noticed():
    records = [Header("", "key", [("rooms", "0001_initial")]), Rows([[1, b"\0", None]]), End()]
    writer = Writer(file := io.BytesIO(), "0.1.0")
    for record in records:
        writer.write(record)

    def read(data):
        reader = Reader(io.BytesIO(data))
        return [reader.header, reader.read(), reader.read()]

    whole = file.getvalue()
    assert read(whole) == records
    for at, byte in enumerate(whole):
        for damaged in (whole[:at], whole[:at] + bytes([byte ^ 1]) + whole[at + 1 :], whole + b"x"):
            with pytest.raises(CommandError, match=r"damaged|not a backup"):
                read(damaged)
    with pytest.raises(CommandError, match=r"newer release, Gamesite 7\.0"):
        read(b"Gamesite backup, format 2, release 7.0\n")


def test_a_malformed_record_with_right_checksums_is_refused():
    Writer(file := io.BytesIO(), "1.0").write({"type": "header"})
    with pytest.raises(CommandError, match="damaged"):
        Reader(io.BytesIO(file.getvalue()))


def test_a_refused_or_failed_restore_changes_nothing(migrated_data, pets, tmp_path):
    site, file = Site.copy_of(migrated_data, tmp_path), tmp_path / "site.backup"
    assert "not a backup" in refusal(site, "backup", site.data / "gamesite.sqlite3")
    succeed(site, "backup", file)
    (site.data / "secret_key").write_text("another key")
    site.query("update auth_user set first_name = 'Since'")

    def contents():
        return {each.name: each.read_bytes() for each in site.data.glob("*[!k]")}  # No locks.

    before = contents()
    assert "already has a site" in refusal(site, "restore", file)
    assert "stranger" in refusal(site, "restore", "--replace", file, SECRET_KEY="a third")
    newer = make_empty_backup(tmp_path / "newer", [("rooms", "9999_future")], "7.0")
    assert "Gamesite 7.0, with the migration rooms.9999" in refusal(site, "restore", newer)
    other = make_empty_backup(tmp_path / "other", [("pets", "0001_initial")])
    assert "not installed: pets" in refusal(site, "restore", other)
    (cut := tmp_path / "cut").write_bytes(file.read_bytes()[:-1])
    assert "end is missing" in refusal(site, "restore", "--replace", cut)
    assert contents() == before

    (site.data / "gamesite.sqlite3").write_text("Not what SQLite wrote. " * 10)
    succeed(site, "restore", "--replace", file)
    assert site.query("select username, first_name from auth_user") == [("boss", "")]
    assert (site.data / "secret_key").read_text() == (migrated_data / "secret_key").read_text()


def test_an_earlier_release_is_migrated_and_a_failure_there_leaves_postgres_as_it_was(
    postgres, pets, tmp_path
):
    with closing(sqlite3.connect(tmp_path / "gamesite.sqlite3")) as database:
        database.executescript(
            (Path(__file__).parents[1] / "releases/263e77a/sqlite.sql").read_text()
        )
    old, file = Site(tmp_path, SECRET_KEY=SECRET_KEY), tmp_path / "site.backup"
    succeed(old, "backup", file)
    url = postgres.url(postgres.new_database(postgres.migrated))
    new = Site(tmp_path, SECRET_KEY=SECRET_KEY, DATABASE_URL=url, **pets)
    new.query("create table not_ours as select 1")
    (failing := tmp_path / "apps/pets/migrations/0002_bad.py").write_text(FAILING_MIGRATION)
    assert "Nothing was changed" in refusal(new, "restore", "--replace", file)
    assert new.query("select username from auth_user") == [("boss",)]
    failing.unlink()
    succeed(new, "restore", "--replace", file)
    for sql in ("select code from rooms_server", "select id, name from rooms_player"):
        assert sorted(new.query(sql)) == sorted(old.query(sql))
    assert new.query("select * from rooms_seat")  # A later migration made these.
    assert new.query("select * from not_ours") == [(1,)]


def test_serve_keeps_a_few_private_copies_from_before_it_migrated(migrated_data, pets, tmp_path):
    site = Site.copy_of(migrated_data, tmp_path, **pets)
    (tmp_path / "apps/pets/migrations/0002_bad.py").write_text(FAILING_MIGRATION)
    (folder := site.data / "before-migration").mkdir()
    for number in range(3):
        (folder / f"gamesite.sqlite3.{number}").touch()
    [(applied,)] = site.query("select count(*) from django_migrations")
    for _start in range(3):
        assert "no_such_column" in refusal(site, "serve")
    assert len(list(folder.iterdir())) == 3
    copy = folder / f"gamesite.sqlite3.{applied}"
    assert copy.stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("select username from auth_user").fetchall() == [("boss",)]
        assert not database.execute("select * from django_migrations where app = 'pets'").fetchall()


def test_an_impossible_length_is_refused_although_its_checksum_is_right():
    Writer(file := io.BytesIO(), "1.0")
    start = file.getvalue() + b"\xff" * 8
    with pytest.raises(CommandError, match="damaged"):
        Reader(io.BytesIO(start + sha256(start).digest()[:8]))
