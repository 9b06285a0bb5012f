"""A pack from its cells to its podium, on the host's page, phones and the projector."""

import asyncio
import re

from playwright.async_api import expect

from tests.browser.test_buzzar import join, says, touch_buzzer
from tests.browser.test_pack_editor import choose
from tests.support.pack_editing import picture
from tests.support.pages import assert_usable, is_live, press
from tests.support.waiting import PATIENCE

SMALL_PHONE = {"phone": True, "viewport": {"width": 360, "height": 640}}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}

CELLS = """\
Round\tType\tQuestion\tA\tB\tC\tD\tAnswer\tPoints\tExplanation
Places\tchoice\tWhose capital is this?\tAustria\tAustralia\tCanada\tPeru\tB\t2\tIt is Canberra.
\ttrue/false\tOslo is in Sweden.\t\t\t\t\tperhaps\t1
\ttext\tWhich country has Reykjavík?\t\t\t\t\tIceland\t3
Science\tnumber\tAbsolute zero in °C?\t\t\t\t\t-273.15\t5
\torder\tNearest to the Sun first\tMercury\tVenus\tEarth\tMars\t\t10
\tcheckbox\tWhich are metals?\tIron\tNeon\tTin\t\tA, C\t20
\tbuzzer\tWho found penicillin?\t\t\t\t\tFleming\t40
\tpoll\tAgain next week?\tYes\tNo
"""

# A second press before the server has answered, and a third as the next step appears.
PRESS_THREE_TIMES = """async () => {
  const space = { key: " ", bubbles: true };
  const press = () => document.body.dispatchEvent(new KeyboardEvent("keydown", space));
  press();
  press();
  const label = document.getElementById("advance-label");
  await new Promise((resolve) => new MutationObserver(resolve).observe(label, { childList: true }));
  press();
}"""


async def open_host(visit, path, **options):
    host = await visit(path, **options)
    await host.clock.install()
    return host


async def is_next(host, label):
    """The button rests after each step. The page's clock skips that."""
    await expect(host.locator("#advance-label")).to_have_text(label)
    async with asyncio.timeout(PATIENCE):
        while await host.locator("#advance").is_disabled():
            await host.clock.fast_forward(500)


async def step(host, *labels, key="Space"):
    for label in labels:
        await is_next(host, label)
        await host.keyboard.press(key)


def option(phone, text):
    return phone.locator("#options button").filter(has=phone.get_by_text(text, exact=True))


async def tap(phone, *texts):
    for text in texts:
        await option(phone, text).tap()


async def answer(phone, *texts):
    await tap(phone, *texts)
    await says(phone, "#status", "Answer received")


async def fit(*pages):
    for page in pages:
        height = await page.evaluate("document.documentElement.scrollHeight")
        assert height <= page.viewport_size["height"]


async def test_a_host_pastes_cells_and_plays_every_type(visit):
    host = await open_host(visit, "/packs/import/", **LAPTOP)
    await host.get_by_label("Or paste cells").fill(CELLS)
    await press(host, "Read the cells")
    await says(host, "#summary", "7 questions are ready. 1 row has a problem.")
    await host.get_by_role("form", name="Row 3").get_by_label("Right answer").fill("false")
    await host.keyboard.press("Enter")
    await host.get_by_label("Title").fill("Friday quiz")
    await press(host, "Import 8 questions")
    await host.locator(".question-toggle").first.click()
    await choose(host, "Add a picture", city_png=picture(size=(300, 200)))
    await expect(host.locator("figure img")).to_be_visible()
    await expect(host.locator("#save-state")).to_have_text("Saved")
    await host.get_by_role("link", name="Host this quiz").click()
    await press(host, "Create room")
    await is_live(host)

    code = await host.locator("#room-code").text_content()
    ann, ben, screen = await asyncio.gather(
        visit(f"/join#{code}", **SMALL_PHONE),
        visit(f"/join#{code}", **SMALL_PHONE, locale="de-DE", language="en", color_scheme="dark"),
        visit(f"/buzzar/watch#{code}"),
    )
    await asyncio.gather(join(ann, "Ann"), join(ben, "Ben"))
    await fit(host, ann)
    await step(host, "Show the round’s title")
    await says(ann, "#interval", "Places")
    await fit(host, ann)

    # A choice for 2 points. Ann changes her mind, and is right.
    await step(host, "Ask question 1", key="PageDown")
    await says(screen, "#slide-round", "Whose capital is this?")
    await expect(ann.locator("#picture")).to_have_js_property("naturalWidth", 300)
    await answer(ann, "Peru", "Australia")
    await answer(ben, "Austria")
    await says(host, "#solution", "Australia")
    await expect(host.locator("#votes .points")).to_have_text(["1", "1", "0", "0"])
    await fit(host, ann, ben)
    await asyncio.gather(assert_usable(host), assert_usable(ben))
    # A doubled press and a held key take one step.
    await is_next(host, "Close answers")
    await host.evaluate(PRESS_THREE_TIMES)
    await is_next(host, "Reveal the answer")
    await host.locator("body").dispatch_event("keydown", {"key": " ", "repeat": True})
    await says(ann, "#status", "Right! +2")
    await expect(ann.locator("#solution")).to_be_hidden()
    await step(host, "Reveal the answer", key="ArrowRight")
    await says(ben, "#solution", "It is Canberra.")
    await says(screen, "#slide-round", "It is Canberra.")
    await fit(host, ann, ben)
    await step(host, "Show the standings")
    await says(ben, "#interval", "You are 2nd")
    await says(host, "#leaders", "1Ann2")
    await fit(host, ben)

    # True or false for 1 point. Both are right.
    await step(host, "Ask question 2")
    await asyncio.gather(answer(ann, "False"), answer(ben, "False"))
    await fit(ann)
    # A stray press of the clicker's other key would drop their answers.
    await says(host, "#spotlight", "2 of 2 answered")
    await step(host, "Close answers", key="PageUp")
    await says(host, "#confirm", "2 answers have no mark yet")
    await press(host, "Cancel")
    await step(host, "Close answers", "Reveal the answer", "Show the standings", "Ask question 3")

    # Text for 3 points. Ben's is still in its box at the close, and the host lets it count.
    await ann.get_by_label("Your answer").fill("iceland!")
    await press(ann, "Send answer")
    await ben.get_by_label("Your answer").fill("Icelnad")
    await step(host, "Close answers")
    await says(host, "#spotlight", "2 of 2 answered")
    await step(host, "Reveal the answer")
    await says(ben, "#status", "The host is checking")
    await fit(host, ben)
    await press(host.get_by_role("region", name="Check these"), "Mark Icelnad right")
    await says(ben, "#status", "Right! +3")
    await step(host, "Show the standings", "Show the round’s title", "Ask question 4")

    # A number for 5 points. Ben is right, with his decimal comma.
    for key in [*"273", "Decimal sign", *"16", "Delete", "5", "Plus or minus", "Send answer"]:
        await press(ben, key)
    await expect(ben.locator("#status-detail")).to_have_text("−273,15")
    await ann.get_by_label("Your answer").fill("-27,315")
    await ann.keyboard.press("Enter")
    await expect(ann.locator("#status-detail")).to_have_text("−27,315")
    await fit(host, ben)
    await assert_usable(ann)
    await step(host, "Close answers", "Reveal the answer", "Show the standings", "Ask question 5")

    # An order for 10 points. Ann takes one back, reloads, and is right.
    await tap(ann, "Mercury", "Earth", "Venus", "Earth")
    await ann.reload()
    await says(ann, "#status", "Tap the 3rd")
    await fit(ann)
    await answer(ann, "Earth", "Mars")
    await answer(ben, "Venus", "Mercury", "Earth", "Mars")
    await step(host, "Close answers", "Reveal the answer")
    await says(ben, "#solution", "Mercury → Venus → Earth → Mars")
    await fit(host, ben)
    await step(host, "Show the standings", "Ask question 6")

    # Several right options for 20 points. Ann has only one, and Ben both.
    await asyncio.gather(answer(ann, "Iron"), answer(ben, "Tin", "Neon", "Iron", "Neon"))
    await says(ben, "#status", "Iron + Tin")
    await step(host, "Close answers", "Reveal the answer", "Show the standings", "Ask question 7")

    # The buzzer for 40 points. Ben is first and wrong, and Ann is right.
    await touch_buzzer(ben)
    await says(host, "#spotlight", "Ben")
    await says(host, "#solution", "Fleming")
    await touch_buzzer(ann)
    await fit(host, ann)
    await host.keyboard.press("w")
    await says(host, "#spotlight", "Ann")
    await host.keyboard.press("r")
    await says(ann, "#status", "Right! +40")
    await step(host, "Reveal the answer", "Show the standings", "Ask question 8")

    await asyncio.gather(answer(ann, "Yes"), answer(ben, "Yes"))
    await step(host, "Close answers", "Show the result")
    await expect(ann.locator("#votes .points")).to_have_text(["2", "0"])
    await fit(host, ann)
    await step(host, "Show the podium")

    # Ann has 2 + 1 + 3 + 10 + 40, and Ben 1 + 3 + 5 + 20.
    await expect(ann.locator("#status")).to_have_text("You came 1st 56 points")
    await expect(ben.locator("#status")).to_have_text("You came 2nd 29 points")
    for page in (host, screen):
        await says(page, "#podium .step-1", re.compile(r"Ann\W*56 points"))
        await says(page, "#podium .step-2", re.compile(r"Ben\W*29 points"))
    await fit(host, ann)


async def host_starter(host, autopilot=False):
    await host.get_by_label("Room name").fill("Friday quiz")
    await expect(host.get_by_label("Autopilot")).to_be_hidden()
    await host.get_by_label("Questions").select_option(index=1)
    await host.get_by_label("Autopilot").set_checked(autopilot)
    await press(host, "Create room")
    await is_live(host)


async def test_a_host_on_autopilot_starts_and_pauses_from_their_own_players_page(visit):
    host = await visit("/new/buzzar", **SMALL_PHONE)
    await host_starter(host, autopilot=True)
    await host.get_by_role("link", name="Play too").click()
    await join(host, "Hal")
    await fit(host)
    await press(host, "Start the quiz")
    await press(host, "Pause")
    await expect(host.locator("#pause-autopilot")).to_have_text("Go on")
    await host.go_back()
    await says(host, "#guide", "Autopilot is paused")
    await expect(host.locator("#upcoming-answer")).to_be_empty()
    await assert_usable(host)


async def test_a_host_skips_jumps_goes_back_and_asks_a_question_of_their_own(visit):
    host = await open_host(visit, "/new/buzzar", **LAPTOP)
    await host_starter(host)
    await press(host, "Skip the next")
    await says(host, "#guide", "Next: 2 of 20")
    await press(host, "Go to…")
    await host.locator("#question-4").click()
    await says(host, "#guide", "Next: 4 of 20")
    await press(host, "Back")
    await says(host, "#guide", "Next: 3 of 20")
    # The mouse has left the focus on Back, which Space must not press.
    await step(host, "Show the round’s title")
    await is_next(host, "Ask question 3")
    await host.keyboard.press("q")
    await fit(host)
    await host.keyboard.type("Who is late?\n")
    await says(host, "#round", "Extra question")
    await expect(host.locator("#question")).to_have_text("Who is late?")
    await expect(host.locator("#next")).to_be_hidden()
    await step(host, "Close buzzers")
    await says(host, "#guide", "Next: 3 of 20")
