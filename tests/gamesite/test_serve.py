import asyncio
import logging
import os
import pty
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from uuid import uuid4

import pytest
from websockets.exceptions import InvalidStatus

from bench.harness.services import free_port
from gamesite.logs import Formatter
from tests.support.people import Person
from tests.support.site import Site

pytestmark = pytest.mark.slow


async def test_a_second_worker_on_the_same_data_refuses_to_start_and_says_why(site):
    result = site.manage("serve", "--port", str(free_port()))
    assert result.returncode == 1
    assert "Another Gamesite worker is already serving" in result.stderr
    assert "Traceback" not in result.stderr


async def test_after_a_stop_the_database_file_alone_has_everything(start_site, tmp_path):
    site = await start_site()
    await Person(site).create("snake")
    await site.stop()
    copy = shutil.copy(site.data / "gamesite.sqlite3", tmp_path / "copy")
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("select count(*) from rooms_server").fetchone() == (1,)


async def test_a_port_in_use_is_named(site, tmp_path):
    result = Site(tmp_path).manage("serve", "--port", str(site.port))
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1 port {site.port}" in result.stderr


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("GAMESITE_URL", "games.example.org"),
        ("GAMESITE_PROXIES", "nginx"),
        ("GAMESITE_ROOMS_PER_HOUR", "many"),
        ("DATABASE_URL", "sqlite://:memory:"),
    ],
)
def test_a_bad_variable_is_named(tmp_path, variable, value):
    result = Site(tmp_path).manage("serve", **{variable: value, "SECRET_KEY": ""})
    assert result.returncode == 1
    assert variable in result.stderr
    assert "Traceback" not in result.stderr


def test_a_secret_that_starts_with_a_dollar_is_taken_as_it_is(tmp_path):
    shown = Site(tmp_path, SECRET_KEY="$HOME", metrics_token="$x").manage("diffsettings").stdout
    assert {"SECRET_KEY = '$HOME'", "METRICS_TOKEN = '$x'  ###"} <= set(shown.splitlines())


async def test_a_log_gets_a_command_that_works_here_and_no_setup_link(tmp_path):
    site = await Site(tmp_path).start()
    await site.stop()
    command = f"{re.search('Run: (.*)', site.log())[1]} --no-input --username=first --email="
    elsewhere = {"env": {"PATH": os.defpath, "HOME": str(tmp_path)}, "cwd": "/", "check": True}
    await asyncio.to_thread(subprocess.run, command, shell=True, **elsewhere)
    assert site.query("select username from auth_user") == [("first",)]
    assert "/setup" not in site.log()
    assert (tmp_path / "secret_key").stat().st_mode & 0o077 == 0


async def test_a_terminal_gets_a_link_that_creates_the_administrator_once(tmp_path):
    site = Site(tmp_path)
    ours, theirs = pty.openpty()
    site.process = subprocess.Popen(site.command(), env=site.env, stdout=theirs)  # noqa: ASYNC220
    os.close(theirs)
    try:
        printed = ""
        while not (link := re.search(r"/setup#(\S+)\s", printed)):
            printed += os.read(ours, 1000).decode()
        account = {
            "username": "first",
            "password1": "long and unusual",
            "password2": "long and unusual",
        }
        operator = Person(site)
        assert "too old" in (await operator.post("/setup", key=f"{link[1]}x", **account)).text
        await operator.post("/setup", key=link[1], **account)
        assert (await operator.get("/admin/")).status_code == 200
        second = await Person(site).post("/setup", key=link[1], **account | {"username": "second"})
        assert second.status_code == 404
    finally:
        await site.stop()
        os.close(ours)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("192.0.2.7:8080", 200), ("[2001:db8::1]", 200), ("evil.example", 400)],
)
async def test_without_a_public_address_only_local_names_and_ip_literals_are_served(
    site, host, status
):
    assert (await site.http.get("/", headers={"Host": host})).status_code == status


async def test_the_public_address_decides_hosts_cookies_and_invite_links(start_site):
    site = await start_site(url=" HTTPS://Spiele.Müller.example:443/ ")
    assert (await site.http.get("/", headers={"Host": "192.0.2.7"})).status_code == 400
    with pytest.raises(InvalidStatus):
        await site.socket("/ws/lobby", host_name="evil.example")

    proxied = {"Host": "spiele.xn--mller-kva.example", "X-Forwarded-Proto": "https"}
    form = await site.http.get("/new/relay", headers=proxied)
    assert all("Secure" in cookie for cookie in form.headers.get_list("Set-Cookie"))
    proxied |= {
        "Cookie": "; ".join(f"{name}={value}" for name, value in form.cookies.items()),
        "Origin": "https://spiele.xn--mller-kva.example",
        "X-CSRFToken": form.cookies["csrftoken"],
    }
    fields = {"name": "Room", "visibility": "public"}
    created = await site.http.post("/new/relay", data=fields, headers=proxied)
    page = await site.http.get(created.headers["Location"] + "?console", headers=proxied)
    assert 'value="https://spiele.xn--mller-kva.example/join#' in page.text


async def test_a_client_cannot_move_the_sites_root(site):
    page = await site.http.get("/", headers={"Daphne-Root-Path": "//evil.example"})
    assert "evil.example" not in page.text


def test_the_models_match_their_migrations(migrated_data):
    assert Site(migrated_data).manage("makemigrations", "--check", "--dry-run").returncode == 0


def test_the_deployment_check_is_clean_with_a_public_address(migrated_data):
    site = Site(migrated_data, url="https://games.example.org")
    assert site.manage("check", "--deploy", "--fail-level=WARNING").returncode == 0


def test_the_log_hides_uids():
    line = logging.makeLogRecord({"msg": f"Failed: /relay/{uuid4()} and {uuid4().hex}"})
    assert Formatter().format(line).endswith("Failed: /relay/<uuid> and <uuid>")
