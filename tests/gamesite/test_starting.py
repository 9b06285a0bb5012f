"""The site starts, or says in one line why it cannot."""

import asyncio
import io
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from packaging.requirements import Requirement

from gamesite import environment
from gamesite.banner import print_banner
from gamesite.versions import REQUIREMENTS
from tests.support.guide import CHECKOUT, fake_program
from tests.support.site import Site
from tests.support.small_disk import unshare
from tests.support.waiting import program


def refusal(site, before=()):
    """`before` is the start of the command."""
    result = subprocess.run(
        [*before, *site.command()], env=site.env, capture_output=True, text=True, timeout=60
    )
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "mode"), [("", 0o500), ("gamesite.sqlite3", 0o400), ("secret_key", 0o000)]
)
def test_data_that_the_user_may_not_use_is_named(tmp_path, name, mode):
    (tmp_path / name).touch()
    (tmp_path / name).chmod(mode)
    without_privileges = unshare() if os.geteuid() == 0 else []
    assert f"{tmp_path / name}: Permission denied" in refusal(Site(tmp_path), without_privileges)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [("ro", "Read-only file system"), ("size=4k,nr_inodes=1", "No space left on device")],
)
def test_a_read_only_or_full_disk_is_named(tmp_path, options, cause):
    mount = f'mount -t tmpfs -o {options} tmpfs {tmp_path} && exec "$@"'
    before = [*unshare("--map-root-user", "--mount"), "sh", "-c", mount, "sh"]
    assert f"the data folder {tmp_path}: {cause}" in refusal(Site(tmp_path), before)


@pytest.mark.slow
def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "gamesite.sqlite3").write_text("Not what SQLite wrote. " * 10)
    assert "Cannot use the database: file is not a database" in refusal(Site(tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("daphne", [False, True], ids=["serve", "daphne"])
def test_a_twisted_that_would_fail_every_request_is_named(tmp_path, daphne):
    (old := tmp_path / "twisted-24.11.0.dist-info").mkdir()
    (old / "METADATA").write_text("Name: Twisted\nVersion: 24.11.0\n")
    line = refusal(Site(tmp_path, daphne=daphne, PYTHONPATH=tmp_path))
    assert "twisted 24.11.0" in line
    assert 'pip install "twisted>=25.5' in line


def test_the_checked_versions_are_the_declared_ones():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    assert set(REQUIREMENTS) <= set(project["dependencies"])


def test_an_intel_mac_gets_the_last_versions_that_have_wheels_for_it():
    """`make pins` asks the package index about every package and platform."""
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    lines = re.findall(r"^\w.*", (CHECKOUT / "requirements.txt").read_text(), re.M)
    pins = {
        pin.name: str(pin.specifier)
        for pin in map(Requirement, lines)
        if not pin.marker or pin.marker.evaluate(mac)
    }
    assert pins["cryptography"].startswith("==48.")
    assert pins["autobahn"].startswith("==24.")
    assert "cbor2" not in pins


@pytest.mark.parametrize(
    ("value", "origin"),
    [
        ("https://Spiele.Müller.example/", "https://spiele.xn--mller-kva.example"),
        ("https://straße.example:8443", "https://xn--strae-oqa.example:8443"),
        ("http://[2001:DB8::1]:80", "http://[2001:db8::1]"),
    ],
)
def test_the_public_address_is_written_as_browsers_write_it(monkeypatch, value, origin):
    monkeypatch.setenv("GAMESITE_URL", value)
    assert environment.env_site_url("GAMESITE_URL") == (origin, "")


@pytest.mark.parametrize(
    ("read", "value"),
    [
        (environment.env_site_url, "https://games.example.org:https"),
        (environment.env_site_url, "https://games.example.org?a"),
        (environment.env_site_url, "https://example.org/my games"),
        (environment.env_site_url, "https://example.org/a/../b"),
        (environment.env_site_url, "https://-ü.example"),
        (environment.env_service_url, "redis://:secret#1@host"),
        (environment.env_time_zone, "Berlin"),
        (environment.env_apps, "snake, no_such_game"),
    ],
)
def test_a_value_that_would_fail_later_is_refused_by_name(monkeypatch, read, value):
    monkeypatch.setenv("GAMESITE_SOMETHING", value)
    with pytest.raises(ImproperlyConfigured, match="GAMESITE_SOMETHING") as caught:
        read("GAMESITE_SOMETHING")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_several_workers_on_one_port_are_refused_where_they_cannot_share_it(monkeypatch, system):
    from gamesite.management.commands.serve import Command

    monkeypatch.setattr(sys, "platform", system)
    with pytest.raises(CommandError, match=r"--workers needs Linux.*one `gamesite serve` per port"):
        call_command(Command(), workers=2)


@pytest.mark.parametrize(("encoding", "ink"), [("utf-8", "█"), ("cp1252", "\x1b[7m")])
def test_the_qr_code_is_printed_in_any_encoding(monkeypatch, settings, encoding, ink):
    settings.LAN_ADDRESS, settings.SITE_PATH = "192.0.2.7", "/games"
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), encoding))
    print_banner("0.0.0.0", 8080, needs_admin=False)
    assert "http://192.0.2.7:8080/games" in output.getvalue().decode(encoding)
    assert output.getvalue().decode(encoding).count(ink) > 100


async def test_a_server_that_fails_as_it_starts_does_not_report_success(migrated_data, tmp_path):
    site = Site.copy_of(migrated_data, tmp_path)
    process = await asyncio.create_subprocess_exec(
        *site.command(), env=site.env, stdout=(pipe := os.pipe())[1], stderr=subprocess.DEVNULL
    )
    for end in pipe:
        os.close(end)  # So the banner cannot be printed.
    assert await process.wait() != 0


def test_make_names_an_old_python_and_recovers_with_a_newer_one(tmp_path):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/installed").touch()
    (tmp_path / ".venv/pyvenv.cfg").touch()
    old = 'test "$1" = -V && echo Python 3.9.6'
    for name in ("old", ".venv/bin/python", ".venv/bin/pip"):
        fake_program(tmp_path, name, old)

    def make(*arguments):
        env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        command = [program("make"), "run", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    refused = make("PYTHON=./old")
    assert refused.returncode != 0
    assert "needs Python 3.11 or later, but ./old is Python 3.9.6" in refused.stderr
    steps = make("--dry-run").stdout
    assert re.search(r"python3 -m venv --clear .venv\n.*pip install.*gamesite serve", steps, re.S)
