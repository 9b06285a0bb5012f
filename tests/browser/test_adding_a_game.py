"""Runs the how-to as it stands in the docs."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.moderation import block_words, impose
from tests.support.pages import assert_usable, is_live, press
from tests.support.people import Person, RoomLink

HOW_TO = (Path(__file__).parents[2] / "docs/adding-a-game.md").read_text()
FILES = dict(re.findall(r"^`(tictactoe/\S+)`\n\n```\w+\n(.*?)^```", HOW_TO, re.M | re.S))


@pytest.fixture
def folder(tmp_path):
    for name, text in {"tictactoe/__init__.py": "", **FILES}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


# What the how-to says about players who write to each other.
TAUNTS = """

class TicTacToeRoom(TicTacToeRoom):
    def on_message(self, connection, move):
        if move != "again":
            return super().on_message(connection, move)
        self.hear(connection.member, "you zorblax")
"""


def test_it_takes_under_150_lines_of_python():
    assert 50 < sum(text.count("\n") for name, text in FILES.items() if name.endswith(".py")) < 150


async def test_tic_tac_toe_has_a_lobby_entry_resume_scores_and_moderation(
    start_site, visit, folder
):
    site = await start_site(apps="tictactoe", PYTHONPATH=folder)
    cross = await visit("/", base_url=site.url)
    await cross.get_by_role("link", name="New Tic-tac-toe room").click()
    await press(cross, "Create room")
    await is_live(cross)
    nought = await visit(cross.url, base_url=site.url, phone=True)

    async def move(page, cell):
        await is_live(page)
        await expect(page.locator("#status")).to_contain_text("Your move")
        await press(page, f"Cell {cell}: empty")
        await expect(page.get_by_role("button", name=f"Cell {cell}: empty")).to_have_count(0)

    for page, cell in ((cross, 1), (nought, 4), (cross, 2)):
        await move(page, cell)
    await site.kill()
    await site.start()
    await nought.reload()
    await move(nought, 5)
    await move(cross, 3)
    await expect(nought.locator("#status")).to_have_text("X wins")
    await assert_usable(nought)
    assert site.query("select points, ranked from rooms_score") == [(1, True)]
    assert (await site.http.get("/leaderboards/tictactoe")).status_code == 200

    watcher = await Person(site).enter(RoomLink(1, "", "/ws/tictactoe/1"))
    await watcher.send([])
    assert (await watcher.find(site="refused"))["code"] == "bad_message"
    [(loser,)] = site.query("select max(player_id) from rooms_seat where held")
    await impose(await Person(site).sign_in_as_admin(), "ban", reason="Sulking", player=loser)
    await expect(nought.get_by_role("heading", name="Reason: Sulking")).to_be_visible()


async def test_a_blocked_word_that_a_game_hears_is_refused_to_its_sender_alone(
    start_site, visit, folder
):
    (folder / "tictactoe/room.py").write_text(FILES["tictactoe/room.py"] + TAUNTS)
    site = await start_site(apps="tictactoe", PYTHONPATH=folder)
    await block_words(await Person(site).sign_in_as_admin(), "zorblax")
    room = await (owner := Person(site)).create("tictactoe")
    other = await owner.enter(room)
    page = await visit(room.url, base_url=site.url)
    await expect(page.locator("#status")).to_have_text("Waiting for X")
    await page.locator("#again").dispatch_event("click")
    await expect(page.locator("#toast")).to_contain_text("word")
    # On the socket that it had before.
    await other.send(0)
    await expect(page.locator("#status")).to_have_text("Your move, O")
