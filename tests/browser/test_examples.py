"""The games of docs/library-tutorial.md, added and played as it says."""

import asyncio
import re
import sys

import pytest
from django.urls import reverse
from playwright.async_api import expect

from tests.support.catalogue import serving, write_folder, zipped
from tests.support.guide import CHECKOUT, block_with
from tests.support.library import workers
from tests.support.pages import assert_usable, press
from tests.support.tutorial import PAGE, install_from_site, run_in_project, write_project
from tests.support.waiting import until

EXAMPLES = CHECKOUT / "examples"


def game(page):
    return page.frame_locator("#game-frame")


def files_of(name):
    paths = (EXAMPLES / name).iterdir()
    return {path.name: path.read_text() for path in paths if path.name != "gamesite.js"}


async def play_now(visit, title, **options):
    page = await visit("/", **options)
    await press(page, f"Play now : {title}")
    return page, await page.locator("#room").get_attribute("data-code")


async def is_offered(site, title):
    """By every worker, which each learn of a new game by an event."""
    return all([title in (await worker.http.get("/")).text for worker in workers(site)])


async def leaderboard(site, visit, slug):
    """The names and points of its two rows."""
    path = reverse("leaderboard", args=[slug])

    async def has_rows():
        return "<tbody>" in (await site.http.get(path)).text

    await until(has_rows)
    page = await visit(path)
    await expect(page.locator("tbody tr")).to_have_count(2)
    names = await page.locator("tbody th bdi").all_text_contents()
    points = await page.locator("tbody .number").all_text_contents()
    return dict(zip(names, map(int, points), strict=True))


async def join_by_code(visit, site, code):
    page = await visit(f"{workers(site)[-1].url}/", phone=True)
    await page.get_by_label("Room code").fill(code)
    await page.keyboard.press("Enter")
    return page


@pytest.mark.parametrize("name", ["pong", "cards"])
def test_an_example_is_short_and_has_the_lines_that_the_tutorial_quotes(name):
    files = files_of(name)
    assert sum(len(text.splitlines()) for text in files.values()) < 200
    sections = (CHECKOUT / "docs" / PAGE).read_text().split("\n## ")
    [section] = [each for each in sections if f"examples/{name}/game.js" in each]
    quoted = re.findall(r"```js\n +(.*?);?\n", section)
    assert quoted
    assert [each for each in quoted if each not in files["game.js"]] == []


class TestOnTwoWorkers:
    @pytest.fixture
    def site(self, shared_cluster):
        yield shared_cluster
        shared_cluster.finish_test()

    async def test_a_vite_game_from_the_docs_reaches_its_leaderboard(
        self, site, publisher, visit, tmp_path
    ):
        write_project(project := tmp_path / "game")
        await install_from_site(project, site)
        build, add = block_with("npm run build", PAGE).splitlines()
        await run_in_project(project, site, build)
        _gamesite, command, folder = add.split()
        added = site.manage(command, project / folder)
        assert added.returncode == 0, added.stderr
        publisher.slugs.add("tap-race")

        await until(lambda: is_offered(site, "Tap race"))
        ann, code = await play_now(visit, "Tap race")
        bob = await join_by_code(visit, site, code)
        await press(ann, "Start")
        await game(ann).get_by_role("button").click()
        await expect(game(bob).locator("pre")).to_contain_text(": 1")
        for _ in range(5):
            await game(bob).get_by_role("button").tap()
        await expect(game(ann).locator("pre")).to_contain_text(": 5 (winner)")
        lines = re.findall(r"(.+): (\d)", await game(ann).locator("pre").text_content())
        assert await leaderboard(site, visit, "tap-race") == {
            name: int(taps) for name, taps in lines
        }


async def test_pong_goes_on_under_a_new_host_and_reports_its_score(site, publisher, visit):
    files = files_of("pong")
    files["game.js"] = files["game.js"].replace("WINNING_POINTS = 5", "WINNING_POINTS = 2")
    await publisher.send("pong", files={"file": zipped(files)})
    ann, code = await play_now(visit, "Pong")
    bob = await join_by_code(visit, site, code)
    await press(ann, "Start")
    await expect(game(ann).locator("#status")).to_contain_text("First to 2")

    await ann.keyboard.down("ArrowLeft")
    await expect(game(bob).locator("#their-paddle")).to_have_attribute("x", "0")
    await ann.keyboard.up("ArrowLeft")
    await game(bob).locator("rect").first.tap(position={"x": 10, "y": 100})
    await expect(game(ann).locator("#their-paddle")).to_have_attribute("x", "0")

    await expect(game(bob).locator("h1")).to_contain_text(re.compile(": [12]"))
    await ann.reload()
    for page in (ann, bob):
        await expect(game(page).locator("#status")).to_have_text(re.compile("You (win|lose)"))
    shown = re.findall(r": (\d)", await game(bob).locator("h1").text_content())
    assert sorted((await leaderboard(site, visit, "pong")).values()) == sorted(map(int, shown))
    await game(bob).get_by_role("button", name="Play again").tap()
    await expect(game(ann).locator("h1")).to_have_text(re.compile("You: 0 .*: 0"))


async def test_five_tricks_is_played_against_the_bot_in_the_docs(site, publisher, visit):
    await publisher.send("five-tricks", files={"file": zipped(files_of("cards"))})
    ann, code = await play_now(visit, "Five Tricks", phone=True)
    source = block_with("asyncio.run", "python-client.md", "python")
    bot = await asyncio.create_subprocess_exec(
        sys.executable, "-c", source, site.url, code, cwd=CHECKOUT / "clients/python"
    )
    try:
        await press(ann, "Start")
        hand = game(ann).locator("#hand button")
        allowed = game(ann).locator("#hand [aria-disabled=false]").first
        await expect(hand).to_have_count(5)
        cards = await hand.all_text_contents()
        await ann.reload()
        await expect(hand).to_have_text(cards)
        for left in reversed(range(5)):
            # One tap only, since the game ignores a second that follows as quickly as this.
            await (allowed.tap() if left == 4 else allowed.press("Enter"))
            await expect(hand).to_have_count(left)
        await expect(game(ann).locator("#status")).to_contain_text("Most tricks")
        scores = await leaderboard(site, visit, "five-tricks")
        assert sum(scores.values()) == 5
        await expect(game(ann).locator("#players")).to_contain_text(f"Bot: {scores['Bot']}")
        await game(ann).get_by_role("button", name="Play again").tap()
        await expect(hand).to_have_count(5)
        assert bot.returncode is None
    finally:
        bot.kill()
        await bot.wait()


@pytest.mark.parametrize(("name", "playing"), [("pong", "First to"), ("cards", "Your turn")])
async def test_an_example_works_standing_alone(site, visit, tmp_path, name, playing):
    files = files_of(name) | {"gamesite.js": (await site.http.get("/gamesite.js")).text}
    files["game.js"] = files["game.js"].replace("http://127.0.0.1:8080", site.url)
    with serving(write_folder(tmp_path, files)) as server:
        ann = await visit(server.url, phone=True)
        await expect(ann.locator("#status")).to_contain_text("Waiting for an")
        await visit(server.url)
        await expect(ann.locator("#status")).to_contain_text(playing)
        await assert_usable(ann)
