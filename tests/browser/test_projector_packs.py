"""The projector while a room plays a pack."""

import pytest
from playwright.async_api import expect

from tests.support.pack_editing import EditedPack, picture, wav
from tests.support.pages import assert_usable, is_live
from tests.support.people import Person
from tests.support.projector import UNREADABLE, quiz_with_pack

SCREENS = [(1280, 720), (1920, 1080), (1024, 768)]
SMALLEST_PX = 15
LONG = "The quick brown fox jumps over a lazy dog while seven wizards watch from the wall. " * 7

IS_LARGEST = """() => {
  const size = (element) => parseFloat(getComputedStyle(element).fontSize);
  const others = document.querySelectorAll(".tile-text, #solution, #explanation, #headline-title");
  const question = size(document.querySelector("#question"));
  return [...others].every((each) => !each.offsetWidth || size(each) < question);
}"""
# Playwright's own calls count as a click, so the browser's rule is played by a script.
BLOCK_AUTOPLAY = """{
  const play = HTMLMediaElement.prototype.play;
  HTMLMediaElement.prototype.play = () => Promise.reject(new DOMException("", "NotAllowedError"));
  addEventListener("click", () => (HTMLMediaElement.prototype.play = play), true);
}"""


@pytest.fixture
async def pack(site):
    return await EditedPack.create(Person(site))


async def open_projector(visit, quiz, **options):
    screen = await visit(f"/buzzar/watch#{quiz.code}", reduced_motion="reduce", **options)
    await is_live(screen)
    return screen


async def advance(host, times=1):
    for _ in range(times):
        await host.do("advance")


async def test_the_longest_question_fits_every_screen_and_is_its_largest_text(pack, visit):
    question = {
        "text": LONG[:500],
        "options": [f"{number} {LONG}"[:200] for number in range(6)],
        "right": [2],
        "explanation": LONG[:500],
        "picture": (await pack.upload(picture(size=(900, 600)))).json()["id"],
    }
    quiz = await quiz_with_pack(pack, [question])
    host, ann = await quiz.host(), await quiz.player("Ann")
    screen = await open_projector(visit, quiz)

    async def assert_readable():
        for width, height in SCREENS:
            await screen.set_viewport_size({"width": width, "height": height})
            await screen.evaluate("new Promise(requestAnimationFrame)")
            assert await screen.evaluate(UNREADABLE, SMALLEST_PX) == []
            assert await screen.evaluate(IS_LARGEST)

    await advance(host)
    await ann.do("answer", choices=[2])
    await expect(screen.locator("#tally")).to_have_text("1 of 1 answered")
    await expect(screen.locator(".slide-picture img")).to_have_js_property("naturalWidth", 900)
    await assert_readable()
    await advance(host, 2)
    await expect(screen.locator("#explanation")).to_be_visible()
    await assert_readable()


async def test_each_reveal_shows_the_answer_and_what_the_room_said(pack, visit):
    questions = [
        {"text": "Capital?", "options": ["Sydney", "Canberra"], "right": [1], "explanation": "So."},
        {"type": "number", "text": "How far?", "answers": ["12345.5"], "tolerance": "5"},
        {"type": "order", "text": "Smallest first", "options": ["Ant", "Cat", "Cow"]},
        {"type": "text", "text": "Island?", "answers": ["Iceland", "Ísland"]},
        {"type": "poll", "text": "Fun?", "options": ["Yes", "No"]},
        {"type": "true_false", "text": "Is ice hot?", "answers": ["false"]},
    ]
    quiz = await quiz_with_pack(pack, questions, section="Places")
    host, players = await quiz.host(), [await quiz.player(name) for name in ("Ann", "Bob", "Cy")]
    screen = await open_projector(visit, quiz, locale="de-DE", language="en")

    async def play(*answers):
        await advance(host)
        for player, text in zip(players, answers, strict=False):
            await player.do("answer", text=text)
        await expect(screen.locator("#tally")).to_have_text(f"{len(answers)} of 3 answered")
        await expect(screen.locator(".is-answer, .tile-votes, #solution")).to_have_count(0)
        await advance(host, 2)

    await advance(host)
    await expect(screen.locator("#section-name")).to_have_text("Places")
    await play("Canberra", "Sydney", "Canberra")
    await expect(screen.locator("#round-name")).to_contain_text("Question 1 of 6")
    await expect(screen.locator(".is-answer .tile-text")).to_have_text("Canberra")
    await expect(screen.locator(".tile-votes")).to_have_text(["1", "2"])
    await expect(screen.locator("#tally")).to_have_text("2 of 3 got it right")
    await expect(screen.locator("#explanation")).to_have_text("So.")
    await assert_usable(screen)
    await advance(host)
    await expect(screen.locator("#scores-heading")).to_have_text("Scores after question 1 of 6")

    await play("7", "12000", "12344")
    await expect(screen.locator("#solution")).to_have_text("✓ 12.345,5 ± 5")
    await expect(screen.locator("#answers strong")).to_have_text(["12.344", "12.000", "7"])
    await advance(host)
    await play()
    await expect(screen.locator(".tile")).to_have_text(["1Ant", "2Cat", "3Cow"])
    await advance(host)
    await play("Cuba", "Iceland", "Cuba")
    await expect(screen.locator("#solution")).to_have_text("✓ Iceland")
    await expect(screen.locator("#answers strong")).to_have_text(["Iceland", "Cuba"])
    await advance(host)
    await play("Yes", "Yes", "No")
    await expect(screen.locator(".tile-votes")).to_have_text(["2 · 67%", "1 · 33%"])
    await play("false")
    await expect(screen.locator(".is-answer .tile-text")).to_have_text("False")

    await advance(host)
    await expect(screen.locator("#podium-cheer")).to_have_text("Joint winners!")
    await expect(screen.locator("#step-1 bdi")).to_have_text(["Ann", "Cy"])
    assert await screen.evaluate("document.getAnimations().length") == 0


async def test_a_clip_follows_the_buzzers_and_survives_a_reload(pack, visit):
    audio = (await pack.upload(wav(frames=8000 * 60))).json()["id"]
    quiz = await quiz_with_pack(pack, [{"type": "buzzer", "audio": audio, "answers": ["Elise"]}])
    host, ann = await quiz.host(), await quiz.player("Ann")
    screen = await open_projector(visit, quiz, script=BLOCK_AUTOPLAY)
    clip, notice = screen.locator("#clip"), screen.locator("#sound-notice")
    await expect(notice).to_contain_text("Click this screen once")
    await notice.click()
    await expect(notice).to_be_empty()

    await advance(host)
    await expect(clip).to_have_js_property("readyState", 4)
    await expect(clip).to_have_js_property("paused", False)
    await ann.do("buzz")
    await expect(clip).to_have_js_property("paused", True)
    await clip.evaluate("clip => clip.currentTime = 20")
    await host.do("mark", userId=ann.id, right=False)
    await expect(clip).to_have_js_property("paused", False)

    await screen.reload()
    await expect(notice).to_contain_text("blocked")
    await notice.click()
    await expect(clip).to_have_js_property("paused", False)
    assert await clip.evaluate("clip => clip.currentTime") >= 20
    await screen.locator("#sound").click()
    await expect(clip).to_have_js_property("muted", True)
    await expect(notice).to_contain_text("Sound is off")
    await advance(host)
    await expect(clip).to_have_js_property("paused", True)


async def test_autopilot_counts_down_and_says_when_it_is_paused(pack, visit):
    question = {"type": "true_false", "text": "Is ice cold?", "answers": ["true"]}
    quiz = await quiz_with_pack(pack, [question], autopilot="on")
    host = await quiz.host()
    await quiz.player("Ann", view="phone")
    screen = await open_projector(visit, quiz)
    await expect(screen.locator("#autopilot")).to_have_text("The host starts the quiz")
    await advance(host, 3)
    await expect(screen.locator("#autopilot")).to_contain_text("Next in")
    await host.do("configure", paused=True)
    await expect(screen.locator("#autopilot")).to_have_text("Paused")
