import json
import os
import stat
import struct
import warnings
from zipfile import ZIP_BZIP2, ZipInfo

import pytest

from rooms.catalogue import sources
from rooms.catalogue.reading import zips
from rooms.catalogue.reading.addresses import page_address, read_address
from rooms.catalogue.reading.errors import BadGameError
from rooms.catalogue.reading.folders import read_folder
from rooms.catalogue.reading.manifest import Players, read_manifest, slug_for
from rooms.catalogue.reading.package import Limits
from tests.support.catalogue import game_files, serving, write_folder, zipped

LIMITS = Limits(files=6, file_bytes=2000, total_bytes=3000)


def read(files):
    return zips.read_zip(zipped(files), LIMITS)


def entry(name, **attributes):
    info = ZipInfo(name)
    for key, value in attributes.items():
        setattr(info, key, value)
    return info


def patched(data, offset, layout, value):
    """Changes a field of the last entry of the zip's directory."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


def test_a_zip_as_people_make_it_gives_the_same_game_as_the_folder(tmp_path):
    files = game_files({"art/é.svg": "<svg/>"}, picture="./art/é.svg")
    clutter = {".env": "secret", ".git/config": "", "art/.DS_Store": ""}
    clean = read_folder(write_folder(tmp_path, files | clutter), LIMITS)
    assert sorted(clean.files) == ["art/é.svg", "game.js", "gamesite.json", "index.html"]
    on_a_mac = {f"dist/{path}".replace("é", "e\u0301"): data for path, data in files.items()}
    on_a_mac |= {"dist/": "", "__MACOSX/dist/._index.html": "x"}
    on_windows = {f"my game/dist/{path}".replace("/", "\\"): data for path, data in files.items()}
    assert read(on_a_mac).digest() == read(on_windows).digest() == clean.digest()
    unmarked = zipped(game_files({"é.png": ""}))
    assert (
        "é.png"
        in zips.read_zip(
            patched(unmarked, 8, "<H", 0).replace(
                b"PK\x03\x04\x14\x00\x00\x08", b"PK\x03\x04\x14\x00\x00\x00"
            ),
            LIMITS,
        ).files
    )


def test_an_entry_that_names_the_folder_itself_is_no_file():
    assert read(game_files() | {".": "x"}).digest() == read(game_files()).digest()


def test_the_built_game_is_found_in_a_zip_of_its_whole_project():
    built = {f"p/dist/{path}": data for path, data in game_files().items()}
    source = {"p/public/gamesite.json": "{}", "p/index.html": "", "README": ""}
    assert read(source | built).digest() == read(game_files()).digest()


def test_a_page_may_name_its_files_in_any_way_that_a_browser_finds():
    names = ["./game.js?v=2", "a%20b.js", "lib/gamesite.js", "data:,"]
    page = "".join(f'<script src="{name}"></script>' for name in names)
    files = game_files({"index.html": page, "a b.js": "", "a b.js:Zone.Identifier": ""})
    assert read(files).files.keys() == files.keys()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('import { Gamesite } from "http://a.test/gamesite.js";', "http://a.test/gamesite.js"),
        ("await import('https://a.test/b.js')", "https://a.test/b.js"),
        ('{"imports": {"a": "./a.js", "b": "https://a.test/b.js"}}', "https://a.test/b.js"),
        ('import "./a.js"; new Gamesite({ url: "http://a.test" })', ""),
    ],
)
def test_an_import_by_a_full_address_is_noticed(text, found):
    assert read(game_files({"index.html": f"<script>{text}</script>"})).full_import == found


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        *(({path: ""}, "leads out") for path in ("../x", "a/../../x", "/etc/x", "C:/x", "..\\x")),
        ({"a\nb": ""}, "control characters"),
        ({entry("x", external_attr=(stat.S_IFLNK | 0o777) << 16): "game.js"}, "is a link"),
        ({"./game.js": "other"}, "two files named game.js"),
        ({entry("game.js"): "other"}, "two files named game.js"),
        ({entry("x", compress_type=ZIP_BZIP2): "x"}, "unusual compression"),
        ({str(number): "" for number in range(4)}, "at most 6 files"),
        ({"x": "0" * 2001}, "x is too large"),
        ({"x": "0" * 1500, "y": "0" * 1500}, "when it is unpacked"),
        (patched(zipped(game_files()), 8, "<H", 1), "has a password"),
        (b"<html>", "not a zip file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_before_anything_is_unpacked(data, reason, monkeypatch):
    monkeypatch.setattr(zips, "read_entry", lambda *args: pytest.fail("unpacked"))
    with warnings.catch_warnings(action="ignore"):
        data = data if isinstance(data, bytes) else zipped(game_files(data))
    with pytest.raises(BadGameError, match=reason):
        zips.read_zip(data, LIMITS)


@pytest.mark.parametrize(("true_size", "stated_size"), [(1_000_000, 10), (10, 1000)])
def test_a_zip_that_misstates_a_size_is_refused(true_size, stated_size):
    data = patched(zipped(game_files({"x": "0" * true_size})), 24, "<I", stated_size)
    with pytest.raises(BadGameError, match="damaged"):
        zips.read_zip(data, LIMITS)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (game_files({"gamesite.json": None}), "put it in public/"),
        (game_files({"index.html": None}), "no index.html"),
        (game_files({"index.html": '<script src="/assets/a.js"></script>'}), 'base: "./"'),
        (game_files({"index.html": '<link rel="stylesheet" href="/a.css">'}), 'base: "./"'),
        (game_files({"index.html": '<script src="/src/main.ts"></script>'}), "Build the game"),
        (game_files({"index.html": '<script src="//cdn.test/a.js"></script>'}), "another site"),
        (game_files({"game.js": None, "Game.js": ""}), "Capital letters matter"),
        (game_files({"index.html": '<script src="../game.js"></script>'}), "not in the game"),
        (
            {f"{x}/{path}": data for x in "ab" for path, data in game_files().items()},
            "a/ and in b/",
        ),
        (game_files({"gamesite.json": '{"name": "A",}'}), "line 1 column"),
        (game_files({"gamesite.json": '{"name": "A", "version": 1}'}), "`description`"),
        (game_files(name=" \u200b"), "“name” is empty"),
        (game_files(player=2), "Did you mean “players”"),
        (game_files(players={"min": 3, "max": 2}), "at least its min"),
        (game_files(players=0), r"\$.players.min"),
        (game_files(slug="A/b"), r"\$.slug"),
        (game_files(picture="gone.png"), "not in the game"),
        (game_files(picture="index.html"), "must be an SVG"),
        (game_files(picture="../a.png"), "leads out"),
    ],
)
def test_a_game_that_would_not_work_is_refused_with_the_reason(files, reason):
    with pytest.raises(BadGameError, match=reason):
        read(files)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_is_read_as_it_was_saved(encoding):
    text = '{"$schema": "", "name": " Café  Race ",\r\n"version": 1.10, "description": "Go"}'
    manifest = read_manifest(text.encode(encoding))
    assert (manifest.name, manifest.slug, manifest.version) == ("Café Race", "cafe-race", "1.10")
    assert manifest.players == Players(1, 8)


def test_names_in_other_scripts_get_slugs_of_their_own():
    assert len({slug_for(name) for name in ("Шашки 2", "Змейка 2", "将棋", "🎲", "2")}) == 5
    assert slug_for("ШАШКИ") == slug_for("шашки")


def test_a_folder_with_a_link_or_a_pipe_is_refused(tmp_path):
    folder = write_folder(tmp_path / "game", game_files())
    for make in (lambda path: path.symlink_to(tmp_path), os.mkfifo):
        make(folder / "odd")
        with pytest.raises(BadGameError, match="odd is a link or a special file"):
            read_folder(folder, LIMITS)
        (folder / "odd").unlink()


def test_of_a_game_at_an_address_only_the_manifest_and_the_picture_are_fetched(tmp_path):
    write_folder(tmp_path / "duel", game_files({"a b.png": "png"}, picture="a b.png"))
    with serving(tmp_path) as server:
        for typed in ("duel", "duel/", "duel/gamesite.json#top"):
            package = read_address(f" {server.url}{typed} ")
            assert (package.address, package.files) == (f"{server.url}duel/", {"a b.png": b"png"})
        assert set(server.requests) == {"/duel/gamesite.json", "/duel/a%20b.png"}

        manifest = json.loads(game_files()["gamesite.json"])
        refused = {
            "leads out": {
                "gamesite.json": json.dumps(manifest | {"picture": f"{server.url}a.png"})
            },
            "too large": {"gamesite.json": " " * 20_000},
            "status 404": {},
            "redirects to": {"gamesite.json/index.html": json.dumps(manifest)},
        }
        for number, (reason, files) in enumerate(refused.items()):
            write_folder(tmp_path / str(number), files)
            server.requests.clear()
            with pytest.raises(BadGameError, match=reason):
                read_address(f"{server.url}{number}")
            assert set(server.requests) == {f"/{number}/gamesite.json"}


@pytest.mark.parametrize(
    "typed",
    ["file:///a", "ftp://a.test", "http://", "http://a@b.test", "http://a;b", "http://a:99999"],
)
def test_only_a_plain_web_address_is_taken(typed):
    with pytest.raises(BadGameError, match="not the http or https address"):
        page_address(typed)


def test_an_address_that_would_get_the_cookies_or_be_blocked_is_not_fetched(settings, monkeypatch):
    monkeypatch.setattr(sources, "in_child", lambda *args: pytest.fail("fetched"))
    settings.SITE_ORIGIN = "https://site.test"
    for typed, reason in (("https://site.test:8443/a", "cookies"), ("http://a.test", "only https")):
        with pytest.raises(BadGameError, match=reason):
            sources.from_address(typed)
