"""While nothing can be stored, everybody is told why, and no command is lost."""

import sqlite3
from contextlib import closing

import pytest
from playwright.async_api import expect

from tests.support.buzzar import Quiz
from tests.support.pages import assert_usable, is_live, press
from tests.support.people import Person
from tests.support.site import Site
from tests.support.small_disk import SiteOnSmallDisk


@pytest.fixture
async def site(started, migrated_data, tmp_path, request):
    if getattr(request, "param", None) == "small disk":
        return await started(SiteOnSmallDisk(tmp_path, migrated_data))
    return await started(Site.copy_of(migrated_data, tmp_path))


async def open_quiz(visit, site):
    quiz = await Quiz.create(site)
    await quiz.player("Ann")
    host = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}")
    await is_live(host)
    return host


@pytest.mark.parametrize("site", ["small disk"], indirect=True)
async def test_a_full_disk_is_named_to_the_host_to_forms_and_by_healthz(visit, site):
    host = await open_quiz(visit, site)
    alice = await Person(site).rename("Alice")
    site.fill_disk()

    await press(host, "Give Ann a point")
    await expect(host.locator("#database-problem")).to_contain_text("disk is full")
    assert "database: unavailable (the disk is full)" in await site.health_is(503)
    form = await alice.post("/me", name="Alicia")
    assert (form.status_code, "disk is full" in form.text) == (503, True)
    assert "disk is full" in (await alice.get("/")).text
    assert "disk is full" in (await site.http.post("/api/game", json={})).text

    site.free_disk()
    await site.health_is(200)
    await expect(host.locator("#database-problem")).to_have_count(0)
    await expect(host.locator("#players .points")).to_have_text("1")


async def test_a_host_whose_command_waits_for_a_lock_is_told_and_it_counts_once(visit, site):
    host = await open_quiz(visit, site)
    alice = await Person(site).rename("Alice")
    with closing(sqlite3.connect(site.data / "gamesite.sqlite3")) as db:
        db.execute("begin immediate")
        await press(host, "Give Ann a point")
        await expect(host.locator("#database-problem")).to_contain_text("database is locked")
        assert "database: unavailable (it is locked" in await site.health_is(503)
        form = await alice.post("/me", name="Alicia")
        assert (form.status_code, "database is locked" in form.text) == (503, True)
        lobby = await visit("/", phone=True)
        await is_live(lobby)
        await expect(lobby.locator("#database-problem")).to_contain_text("database is locked")
        await assert_usable(lobby)

    await site.health_is(200)
    for page in (host, lobby):
        await expect(page.locator("#database-problem")).to_have_count(0)
    await expect(host.locator("#players .points")).to_have_text("1")
