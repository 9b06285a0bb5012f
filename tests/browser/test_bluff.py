"""A Bluff question from the editor to its reveal."""

import asyncio

from playwright.async_api import expect

from tests.browser.test_buzzar import join, says
from tests.browser.test_pack_night import LAPTOP, SMALL_PHONE, fit, open_host, option, step
from tests.support.buzzar import Quiz
from tests.support.pages import assert_usable, is_live, press

LIES = ["Loch Ness monster", "highland cow", "Puffin", "a very rude word", "Haggis", "golden eagle"]


async def bluff(phone, text):
    await phone.locator("#answer").fill(text)
    await press(phone, "Send bluff")


async def test_a_bluff_question_is_written_played_and_revealed(site, visit):
    host = await open_host(visit, "/packs/", **LAPTOP)
    await press(host, "New pack")
    await host.get_by_label("Type", exact=True).select_option("bluff")
    await host.get_by_label("Question", exact=True).fill("Scotland’s national animal is the ___.")
    await host.get_by_label("Seconds").fill("")
    await host.get_by_label("Points").fill("100")
    await host.get_by_label("Answer 1", exact=True).fill("Unicorn")
    await host.get_by_label("Decoy 1", exact=True).fill("Stag")
    await host.keyboard.press("Enter")
    await expect(host.get_by_label("Decoy 2", exact=True)).to_be_focused()
    await press(host, "Preview")
    await press(host, "Show the answer")
    await says(host, ".preview .is-answer", "UNICORN")
    await press(host, "Close")
    await expect(host.locator("#save-state")).to_have_text("Saved")
    await host.get_by_role("link", name="Host this quiz").click()
    await press(host, "Create room")
    await is_live(host)
    code = await host.locator("#room-code").text_content()
    ann, ben, screen = await asyncio.gather(
        visit(f"/join#{code}", **SMALL_PHONE),
        visit(f"/join#{code}", **SMALL_PHONE, color_scheme="dark"),
        visit(f"/buzzar/watch#{code}", viewport={"width": 1280, "height": 720}),
    )
    await asyncio.gather(join(ann, "Ann"), join(ben, "Ben"))
    others = [await Quiz(site, code, "").player(f"Charlotte {n}") for n in range(len(LIES))]

    await step(host, "Ask question 1")
    await bluff(ann, "the unicorn")
    await says(ann, "#answer-limit", "That is the true answer")
    await bluff(ann, "Red dragon!")
    await says(ann, "#status", "Bluff received")
    await ben.locator("#answer").fill("wildcat")  # The close sends it.
    for other, lie in zip(others, LIES, strict=True):
        await other.do("answer", text=lie)
    await step(host, "Close answers")
    await says(host, "#bluffs", "wildcat")
    await step(host, "Show the options")

    await expect(option(ben, "A VERY RUDE WORD")).to_be_visible()
    await press(host, "Remove the bluff A VERY RUDE WORD")
    await press(host.locator("#confirm"), "Remove")
    await expect(option(ben, "Removed")).to_be_disabled()
    await ann.reload()
    await expect(ann.get_by_role("button", name="RED DRAGON Your bluff")).to_be_disabled()
    await option(ann, "UNICORN").tap()
    await option(ben, "RED DRAGON").tap()
    await others[0].do("answer", text="red dragon")
    await says(host, "#spotlight", "3 of 8 answered")
    await says(ben, "#status", "Answer received")
    await fit(ann, host, screen)
    await assert_usable(ann)

    await step(host, "Close answers", "Reveal the answer")
    await says(ann, "#status", "Who fell for what?")
    await says(screen, ".is-answer", "Found by: \u2068Ann")
    await says(ann, "#status", "You found the truth! +100")
    await says(ann, "#status", "Your bluff fooled 2 players. +100")
    await says(ben, "#status", "Fooled by \u2068Ann")
    await says(ben, "#bluffs", "Fooled: \u2068Ben")
    await asyncio.gather(*map(assert_usable, (ben, screen, host)))
