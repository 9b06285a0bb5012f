import os
from io import BytesIO
from zipfile import ZipFile

import msgspec
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from bench.loads.sheets import files
from buzzar.packs.archive import export_chunks
from buzzar.packs.archive_format import check_archive
from buzzar.packs.media.uploads import store_media
from buzzar.packs.models import Media, Pack
from buzzar.packs.store import create_pack
from buzzar.rules.pack import PackContent, PackRound, Question
from rooms.files.subprocesses import ChildFailedError, run_limited
from rooms.models import Player

pytestmark = pytest.mark.django_db
ADDRESS = "192.0.2.1"


def post(client, route, content, **fields):
    fields["file"] = SimpleUploadedFile("quiz", content)
    return client.post(f"/packs/import/{route}", fields, headers={"Accept": "application/json"})


@pytest.fixture
def pack():
    owner = Player.objects.create(name="Ann")
    picture = store_media(owner, "Grey.png", files.picture("PNG"), ADDRESS).pk
    questions = [
        Question(text=" a | b ", options=["1", "2"], right=[0, 1], needs_all=True, picture=picture),
        Question(type="number", answers=["1.234"], tolerance="0.5", seconds=9, picture=picture),
        Question(missing_media=["later.mp3"]),
    ]
    rounds = [PackRound(name="One", questions=questions), PackRound(name="Empty")]
    return create_pack(owner, PackContent("Früh", "About", True, rounds), ADDRESS)


def test_an_export_imports_again_unchanged(client, pack, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0  # So the child reads it from disk.
    reply = post(client, "archive", b"".join(export_chunks(pack)))
    copy = Pack.objects.exclude(pk=pack.pk).get()
    assert reply.json() == {"url": copy.get_absolute_url()}
    old, new = pack.media.get(), copy.media.get()
    assert (new.name, new.file.data, new.uploader) == (old.name, old.file.data, copy.owner)
    assert copy.data.replace(new.pk, old.pk) == pack.data


def test_a_site_that_lacks_an_exports_picture_stores_the_same_bytes(client, pack):
    exported, picture = b"".join(export_chunks(pack)), bytes(pack.media.get().file.data)
    Media.objects.update(digest="")
    post(client, "archive", exported)
    assert bytes(Pack.objects.exclude(pk=pack.pk).get().media.get().file.data) == picture


def test_only_its_owner_exports_a_pack_or_adds_to_it(pack):
    stranger = Client()
    assert stranger.get(f"{pack.get_absolute_url()}export").status_code == 404
    assert stranger.get(f"/packs/import/?pack={pack.uid}").status_code == 404
    for route in ("save", "archive"):
        assert post(stranger, route, b"{}", pack=pack.uid).status_code == 404


def test_a_refused_sheet_says_why_and_stores_nothing(client):
    reply = post(client, "read", files.repeated_ods(10**9, 2))
    assert (reply.status_code, reply.json()["message"][:22]) == (422, "Row 10001 has a cell b")
    assert not Player.objects.exists()


def archive(version=1, folder="", picture=b"x", count=1, **parts):
    content = {"rounds": [{"questions": [{"picture": "a"}] * count}] * 2}
    media = {"a": {"path": "media/1.webp", "name": "a"}}
    manifest = msgspec.json.encode({"version": version, "pack": content, "media": media})
    parts = {"pack.json": manifest, "media/1.webp": picture} | parts
    return files.zipped({folder + name: data for name, data in parts.items() if data})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"version": 99}, "newer_version"),
        ({"picture": b"x" * 101}, "too_large"),
        ({"count": 501}, "too_large"),
        ({"pack.json": " " * 5_000_000}, "too_large"),
        ({"picture": None}, "not_a_pack"),
        ({"pack.json": None}, "not_a_pack"),
        ({"pack.json": "[]"}, "not_a_pack"),
    ],
)
def test_a_bad_archive_is_refused(options, cause):
    assert check_archive(archive(**options), 100, 1000) == cause


def test_an_export_that_was_unpacked_and_zipped_again_is_read():
    data = archive(folder="quiz/")
    assert ZipFile(BytesIO(data)).read(check_archive(data, 100, 1000).media["a"].path) == b"x"


def test_a_child_that_dies_or_wants_too_much_memory_is_an_error_for_its_caller():
    with pytest.raises(ChildFailedError):
        run_limited(os.abort)
    if os.uname().sysname == "Linux":
        with pytest.raises(ChildFailedError):
            run_limited(bytearray, 2**30)
