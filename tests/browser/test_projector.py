"""The projector on a small screen: every name and answer can be read whole, on some page."""

import asyncio

from playwright.async_api import expect

from tests.support.buzzar import Quiz
from tests.support.pages import assert_usable
from tests.support.projector import UNREADABLE

SCREEN = {"width": 1280, "height": 720}
PAGE_MS = 7000
SMALLEST_PX = 16

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""


def long_name(number):
    return f"Charlotte Wolfeschlegelstein {number:03}"


async def open_projector(visit, quiz):
    screen = await visit("/", viewport=SCREEN)
    await screen.add_init_script(BLOCK_STORAGE)
    await screen.clock.install()
    await screen.goto(f"/buzzar/watch#{quiz.code}")
    await expect(screen.locator("#headcount")).to_contain_text("are in")
    await screen.clock.pause_at(await screen.evaluate("Date.now() / 1000 + 1"))
    return screen


async def read_pages(screen, selector):
    """The texts of all pages, in order. Nothing on any of them may be unreadable."""
    texts = []
    while (page := await screen.locator(selector).all_text_contents())[0] not in texts:
        assert await screen.evaluate(UNREADABLE, SMALLEST_PX) == []
        texts += page
        await screen.clock.run_for(PAGE_MS)
    return texts


async def test_seven_answers_and_five_joint_winners_with_long_names_are_readable(site, visit):
    quiz = await Quiz.create(site, title="Friday quiz")
    names = [long_name(number) for number in range(11)]
    host, players = await quiz.host(), [await quiz.player(name) for name in names]
    screen = await open_projector(visit, quiz)
    question = "Which of the three sisters from Haworth wrote the novel Jane Eyre?"
    await host.do("nextRound", questionType="Question", question=question)
    others = ["Charlotte Lucas", "Charlotte Church", "Emily", "Anne", "Currer Bell", "No idea"]
    for player, text in zip(players, ["Charlotte Brontë"] * 5 + others, strict=True):
        await player.do("answer", text=text)
    await host.do("disableUserInput")
    await host.do("mark", userId=players[0].id, right=True)
    await host.do("revealAnswers")
    await expect(screen.locator("#answers")).to_contain_text("Right")
    assert await read_pages(screen, "#answers strong") == ["Charlotte Brontë", *others]

    await host.do("finish")
    await expect(screen.locator("#podium")).to_be_visible()
    assert await screen.locator("#step-1 bdi").all_text_contents() == names[:5]
    assert await read_pages(screen, "#runners-up .name") == names[5:]
    await screen.clock.resume()
    await assert_usable(screen)


async def test_a_crowd_is_shown_in_pages_that_turn_by_themselves(site, visit):
    quiz = await Quiz.create(site)
    names = ["W" * 32, "Al", *(long_name(number) for number in range(50))]
    host, players = await quiz.host(), [await quiz.player(name) for name in names]
    screen = await open_projector(visit, quiz)
    assert len(await read_pages(screen, "#newest li")) >= 3

    await host.do("nextRound", questionType="Buzz", question="Who is it? " * 45)
    for player in players[:8]:
        await player.do("buzz")
    await expect(screen.locator("#buzzes-more")).to_contain_text("more")
    assert (await read_pages(screen, "#buzzes .name"))[0] == names[0]

    await host.do("nextRound", questionType="Question", question="Who is it? " * 45)
    answers = ["Long " * 99 + "end", *(f"Answer {number}" for number in range(19))]
    await asyncio.gather(*(players[at].do("answer", text=text) for at, text in enumerate(answers)))
    await host.do("revealAnswers")
    await expect(screen.locator("#answers-page")).to_contain_text("of 20")
    assert sorted(await read_pages(screen, "#answers strong")) == sorted(answers)

    await host.do("finish")
    await expect(screen.locator("#podium")).to_be_visible()
    assert await read_pages(screen, "#step-1 bdi") == names

    await host.do("resume")
    teams = [f"The Quizzically Challenged no {number:02}" for number in range(20)]
    await host.do("setTeams", teams=teams)
    await host.do("dealTeams")
    await host.do("configure", slide="scores")
    await expect(screen.locator("#board-page")).to_contain_text("of 52")
    assert await read_pages(screen, "#board .name") == names
    assert sorted(await read_pages(screen, "#team-board .name")) == teams
