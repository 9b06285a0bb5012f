"""A quiz and a game of Snake in WebKit, which every iPhone uses, and in Firefox."""

import shutil

import pytest
from selenium.webdriver import Keys

from tests.support import script_errors
from tests.support.buzzar import Quiz
from tests.support.catalogue import Publisher
from tests.support.other_browsers import start_firefox, start_webkit
from tests.support.people import Person
from tests.support.site import Site
from tests.support.waiting import until

PHONE, DESKTOP = (390, 800), (1280, 760)


@pytest.fixture(scope="module", params=[start_webkit, start_firefox], ids=["WebKit", "Firefox"])
async def other_browser(request, tmp_path_factory):
    async with request.param(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture(scope="module")
async def recording_site(migrated_data, tmp_path_factory):
    data = shutil.copytree(migrated_data, tmp_path_factory.mktemp("browsers") / "data")
    site = Site(data, **script_errors.SETTINGS)
    yield await site.start()
    await site.stop()


@pytest.fixture
def site(recording_site):
    yield recording_site
    recording_site.finish_test()


@pytest.fixture
async def page(site, other_browser):
    """A script error on any page that the test opens fails it."""
    yield other_browser
    errors = await other_browser.evaluate("takeErrors()")
    await other_browser.goto("about:blank")
    assert errors == []


async def test_a_quiz_is_played_marked_and_shown(site, page):
    quiz = await Quiz.create(site, title="Friday quiz")
    host, ben = await quiz.host(), await quiz.player("Ben")
    await page.resize(*PHONE)
    await page.goto(f"{site.url}/join#{quiz.code}")
    await page.click("#alias")
    await page.type(f"Ann{Keys.ENTER}")
    await page.find("#you-name", "Ann")

    await host.do("nextRound", questionType="Question", question="The capital of Norway?")
    await page.click("#answer")
    await page.type(f"Oslo{Keys.ENTER}")
    await host.sees(lambda state: [each["text"] for each in state["answers"]] == ["Oslo"])
    await host.do("nextRound", questionType="Buzz", question="Who wrote Emma?")
    await page.find("#buzzer", "Buzz!")
    assert await page.evaluate("document.querySelector('#buzzer').offsetWidth") > 200
    await page.click("#buzzer")
    await page.find("#status", "Your turn")
    await ben.do("buzz")

    await page.resize(*DESKTOP)
    await page.goto(f"{site.url}/buzzar/host#{quiz.code}.{quiz.key}")
    await page.find("#spotlight", "Ann")
    await page.click("#right")
    await host.sees(lambda state: [each["points"] for each in state["participants"]] == [0, 1])

    await page.goto(f"{site.url}/buzzar/watch#{quiz.code}")
    await page.find("#headline", "got it right")
    await page.find("#buzzes", "Ben")
    await host.do("finish")
    await page.find("#step-1", "Ann")
    await page.find("#step-2", "Ben")


async def test_a_snake_is_drawn_and_steered(site, page):
    await page.resize(*DESKTOP)
    await page.goto(f"{site.url}/new/snake")
    await page.click("label", "Computer snakes")
    await page.click("button", "Create room")
    await page.find("#board[data-snake]")
    rival = await site.socket(await page.evaluate("document.querySelector('#room').dataset.socket"))

    async def goes_across():
        own = int(await page.evaluate("document.querySelector('#board').dataset.snake") or -1)
        while True:
            piece = (await rival.find(type="game"))["payload"]["payload"]
            if piece["type"] == "snake" and piece["id"] == own:
                return piece["dots"][0][1] == piece["dots"][1][1]

    across = await goes_across()
    await page.type(Keys.ARROW_UP if across else Keys.ARROW_LEFT)

    async def has_turned():
        return await goes_across() != across

    await until(has_turned)

    # A canvas that is blank, or has stopped, gives one picture only.
    pictures = set()

    async def has_moved():
        pictures.add(await page.evaluate("document.querySelector('#board').toDataURL()"))
        return len(pictures) > 2

    await until(has_moved)


async def test_a_script_error_is_noticed_also_after_the_page_is_left(site, page):
    await page.goto(site.url)
    await page.evaluate("[setTimeout(() => missing()), 0][1]")
    await until(lambda: page.evaluate("sessionStorage.getItem('errors')"))
    await page.goto(f"{site.url}/me")
    assert len(await page.evaluate("takeErrors()")) == 1


CONFINED_GAME = """
import { Gamesite } from "./gamesite.js";
const own = await (await fetch("gamesite.json")).json();
const attempts = [() => document.cookie, () => parent.document.title, () => fetch("../../me")];
const results = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
const room = await new Gamesite({ game: own.name }).quickJoin();
room.chat(`${own.name} in ${origin}: ${results.filter((each) => each.value).length} leaks`);
"""


async def test_a_published_game_runs_and_is_confined(page, site):
    publisher = Publisher(await Person(site).sign_in_as_admin())
    slug = await publisher.add({"game.js": CONFINED_GAME}, players=1)
    await page.goto(site.url + (await Person(site).create(slug)).url)
    await page.click("#start")
    await page.find("#chat-log", "Duel in null: 0 leaks")
    await publisher.remove(slug)
