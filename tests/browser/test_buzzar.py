import asyncio
import signal
from pathlib import Path

from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.buzzar import Quiz
from tests.support.pages import assert_usable, create_room, from_menu, is_live, press


async def join(phone, name):
    await phone.get_by_label("Your name").fill(name)
    await press(phone, "Join the quiz")
    await expect(phone.locator("#you-name")).to_have_text(name)


async def says(page, selector, text):
    await expect(page.locator(selector)).to_contain_text(text)


async def touch_buzzer(phone):
    """The finger goes down, and stays down."""
    buzzer = phone.locator("#buzzer")
    await expect(buzzer).to_have_text("Buzz!")
    await buzzer.dispatch_event("pointerdown")


async def open_quiz(visit, quiz, url=""):
    """The host's page by its private link, and one phone."""
    host = await visit(f"{url}/buzzar/host#{quiz.code}.{quiz.key}")
    phone = await visit(f"{url}/join#{quiz.code}", phone=True)
    await join(phone, "Ann")
    await says(host, "#players", "Ann")
    return host, phone


async def test_a_night_with_a_buzz_round_and_a_written_round(visit):
    host = await visit("/")
    await create_room(host, "buzzar", "Friday quiz")
    code = await host.locator("#room-code").text_content()
    ann = await visit(await host.locator("#invite-link").input_value(), phone=True)
    ben = await visit("/", phone=True, color_scheme="dark")
    await ben.get_by_label("Room code").fill(f"{code[:3]} {code[3:]}")
    await press(ben, "Join")
    screen = await visit(f"/buzzar/watch#{code}")
    await join(ann, "Ann <b>")
    await ben.get_by_label("Your name").fill("ANN <B>")
    await press(ben, "Join the quiz")
    await says(ben, "#join-error", "has that name")
    await join(ben, "Ben")
    await says(screen, "#headcount", "2 players")

    await host.keyboard.press("q")
    await host.keyboard.type("Who wrote Emma?\n")
    await says(screen, "#question", "Who wrote Emma?")
    await touch_buzzer(ann)
    await says(ann, "#status", "Your turn")
    await touch_buzzer(ben)
    await says(ben, "#status", "2nd, +")
    await says(screen, "#headline", "Ann <b>")
    await says(host, "#entries", "Ben")
    assert 240 < (await ann.locator("#buzzer-label").bounding_box())["width"] <= 328
    await ben.reload()
    await says(ben, "#status", "2nd, +")
    await asyncio.gather(*map(assert_usable, (host, ann, ben, screen)))
    await host.keyboard.press("w")
    await says(ann, "#status", "You are out")
    await says(host, "#spotlight", "Ben")
    await host.keyboard.press("r")
    await says(ben, "#status", "Right! +1")

    await host.get_by_label("Right earns").fill("5")
    await host.keyboard.press("a")
    await host.keyboard.press("n")
    await ann.get_by_label("Your answer").fill("Oslo")
    await press(ann, "Send answer")
    await says(ann, "#status", "Answer received")
    await says(host, "#spotlight", "1 of 2 answered")
    await says(host, "#missing", "Ben")
    await ben.get_by_label("Your answer").fill("oslo!")
    await ben.keyboard.press("Enter")
    await says(screen, "#headline", "2 of 2 answered")
    assert "slo" not in await screen.locator("body").text_content()
    await host.keyboard.press("v")
    await press(host, "Mark Oslo right")
    await says(screen, "#answers", "Oslo✓ Right×2")
    await expect(ben.locator("#you-points")).to_have_text("6")
    await asyncio.gather(*map(assert_usable, (host, ben, screen)))
    await host.keyboard.press("u")
    await expect(ben.locator("#you-points")).to_have_text("1")

    await press(host, "Finish")
    await press(host, "Show the podium")
    await press(host, "Back to the quiz")
    await press(host, "Give Ben a point")
    await expect(ben.locator("#you-points")).to_have_text("2")
    await press(host, "Finish")
    await press(host, "Show the podium")
    await says(screen, "#podium .step-1", "Ben")
    await says(ann, "#status", "You came 2nd")
    async with host.expect_download() as started:
        await press(host, "Answers CSV")
    saved = Path(await (await started.value).path())
    assert '"oslo!"' in await asyncio.to_thread(saved.read_text, "utf-8-sig")
    await press(host, "Play a rematch")
    await press(host, "Start from 0")
    await expect(ben.locator("#you-points")).to_have_text("0")


async def test_the_host_makes_teams_and_renames_moves_and_removes_a_player(site, visit):
    host, old = await open_quiz(visit, await Quiz.create(site))
    assert "#" not in host.url
    await press(host, "Teams")
    await host.get_by_label("New teams").fill("Owls\nFoxes\n")
    await press(host, "Save teams")
    await press(old, "Foxes")
    await from_menu(old, "Report")
    await says(old, "#report-seat", "The room itself")
    await press(old, "Cancel")
    await press(host, "Ann Foxes")
    await host.get_by_label("Name", exact=True).fill("Anna")
    await host.get_by_label("Tags").fill("👑")
    await assert_usable(host)
    await press(host, "Save")
    await press(host, "Anna 👑 Foxes")
    await host.get_by_label("Points to add").fill("40")
    await host.get_by_label("Name", exact=True).fill("A" * 100)
    await press(host, "Save")
    await says(host, "#edit-error", "at most")
    await host.get_by_label("Name", exact=True).fill("Anna")
    await press(host, "Save")
    await says(old, "#you-team", "Foxes · 1st · 40 points")
    for one, other in (("Foxes", "Owls"), ("Owls", "Foxes")):
        await press(host, "Teams")
        await host.get_by_label(f"Name of team {one}").fill(other)
        await host.get_by_label(f"Name of team {other}").fill(one)
        await assert_usable(host)
        await press(host, "Save teams")
        await says(old, "#you-team", f"{other} · 1st · 40 points")
        await says(host, "#players", other)

    await press(host, "Lock")
    await press(host, "Anna 👑 Foxes")
    await press(host, "Move to a new phone")
    await expect(host.locator("#link-qr svg")).to_be_visible()
    new = await visit(await host.locator("#link-url").input_value(), phone=True)
    await expect(new.locator("#you-points")).to_have_text("40")
    await says(old, "#ended", "another device")
    await press(host, "Done")
    await press(host, "Anna 👑 Foxes")
    await press(host, "Remove")
    await press(host, "Remove")
    await says(new, "#ended", "removed")


async def test_what_is_pressed_while_the_network_hangs_counts_once(site, visit):
    quiz = await Quiz.create(site)
    async with Proxy(site.port) as proxy:
        host, phone = await open_quiz(visit, quiz, proxy.url)
        await host.keyboard.press("n")
        await expect(phone.locator("#buzzer")).to_have_text("Buzz!")
        proxy.stall()
        await press(host, "Give Ann a point")
        await phone.keyboard.press("Space")
        await says(phone, "#status", "Sending")
        await expect(host.locator("#unsent")).to_be_visible()
        proxy.cut()
        proxy.resume()
        await says(phone, "#status", "1st")
        await expect(host.locator("#unsent")).to_be_hidden()
        await expect(phone.locator("#you-points")).to_have_text("1")


FIX_SERVER_TIME = """async (seconds) => {
  const { $modules } = await import(document.querySelector("script[type=module]").src);
  $modules["rooms/server-clock.js"].ServerClock.prototype.at = () => seconds * 1000;
}"""


async def test_what_stands_in_the_box_when_a_question_closes_is_the_answer(site, visit):
    quiz = await Quiz.create(site)
    phone = await visit(f"/join#{quiz.code}", phone=True)
    await join(phone, "Ann")
    await phone.evaluate("localStorage.clear()")
    await phone.reload()
    await expect(phone.locator("#you-name")).to_have_text("Ann")
    host = await quiz.host()
    await host.do("nextRound", questionType="Question", seconds=600)
    box, now = phone.get_by_label("Your answer"), await phone.evaluate("Date.now() / 1000")
    await box.fill("Pari")
    await phone.evaluate(FIX_SERVER_TIME, now + 599)
    await says(phone, "#timer", "0:01")
    await box.press("s")
    await phone.evaluate(FIX_SERVER_TIME, now + 601)
    await host.sees(lambda state: [each["text"] for each in state["answers"]] == ["Paris"])

    await phone.evaluate(FIX_SERVER_TIME, now)
    await host.do("nextRound", questionType="Question")
    await says(phone, "#round-name", "Question 2")
    await box.fill("x" * 501)
    await says(phone, "#answer-limit", "at most 500")
    await host.do("disableUserInput")
    await host.sees(lambda state: [each["text"] for each in state["answers"]] == ["x" * 500])


async def test_the_pages_come_back_by_themselves_after_a_crash(start_site, visit):
    site = await start_site()
    host, phone = await open_quiz(visit, await Quiz.create(site), site.url)
    await host.keyboard.press("n")
    await touch_buzzer(phone)
    await says(host, "#spotlight", "Ann")
    await site.stop(signal.SIGKILL)
    await says(phone, "#connection", "Reconnecting")
    await host.keyboard.press("r")
    await site.start()
    await is_live(host)
    await says(phone, "#status", "Right! +1")


async def test_the_creator_shows_a_question_first_steers_the_projector_and_ends_links(visit):
    host = await visit("/")
    await create_room(host, "buzzar", "Friday quiz")
    code = await host.locator("#room-code").text_content()
    screen = await visit(f"/buzzar/watch#{code}")
    phone = await visit(f"/join#{code}", phone=True)
    await join(phone, "Ann")
    await host.get_by_label("Question text").fill("Ready?")
    await press(host, "Show it, open later")
    await says(phone, "#status", "Get ready")
    await host.get_by_role("radio", name="Written").check()
    await host.get_by_label("Timer").select_option("30")
    await says(host, "#spotlight", "Buzzer, no timer")
    await host.get_by_label("Question text").fill("The one after")
    await press(host, "Start question 1")
    await touch_buzzer(phone)
    await says(phone, "#question", "Ready?")
    await expect(host.get_by_label("Question text")).to_have_value("The one after")
    await says(host, "#spotlight", "Ann")
    await host.keyboard.press("p")
    await expect(screen.locator("#board")).to_be_visible()

    await press(host, "Settings")
    await press(host, "Host from another device")
    await expect(host.locator("#link")).to_be_visible()
    helper = await visit(await host.locator("#link-url").input_value(), phone=True)
    await press(helper, "Start question 2")
    await says(helper, "#confirm", "Ann has buzzed and has no mark yet")
    await press(helper, "Cancel")
    await assert_usable(helper)
    for button in ("Done", "Settings", "Sign out other hosts", "Sign them out"):
        await press(host, button)
    await says(helper, "#ended", "has been replaced")
    await press(host, "Right")
    await says(phone, "#status", "Right! +1")


async def test_keys_do_not_pass_to_whoever_uses_the_browser_next(site, visit):
    quiz = await Quiz.create(site, listed=True)
    host, phone = await open_quiz(visit, quiz)
    for page, selector in ((host, "#ended"), (phone, "#joining")):
        await page.context.clear_cookies()
        await page.reload()
        await expect(page.locator(selector)).to_be_visible()


async def test_one_who_joins_after_the_finish_is_told_so_and_stays_off_the_podium(site, visit):
    quiz = await Quiz.create(site)
    await quiz.join("Ann")
    await (await quiz.host()).do("finish")
    phone = await visit(f"/join#{quiz.code}", phone=True)
    await join(phone, "Ben")
    await says(phone, "#status", "This quiz has finished")
    await expect(phone.locator("#podium")).not_to_contain_text("Ben")


async def test_a_double_click_marks_one_player_and_undo_means_what_was_pressed_last(site, visit):
    quiz = await Quiz.create(site)
    ann, ben = await quiz.player("Ann"), await quiz.player("Ben")
    plain = await quiz.host()
    await plain.do("enableUserInput")
    await ann.do("buzz")
    await plain.sees(lambda state: state["buzzes"])
    await ben.do("buzz")
    async with Proxy(site.port) as proxy:
        host = await visit(f"{proxy.url}/buzzar/host#{quiz.code}.{quiz.key}")
        await press(host, "Wrong")
        await says(host, "#spotlight", "Ben")
        await host.locator("#wrong").dispatch_event("click", {"detail": 2})
        await press(host, "Give Ann a point")
        await says(host, "#ledger", "by hand")
        proxy.stall()
        await press(host, "Give Ben a point")
        await host.keyboard.press("u")
        proxy.cut()
        proxy.resume()
        await says(host, "#ledger .undone", "Ben")
    assert [(row["Player"], row["Points"]) for row in await quiz.table("ledger")] == [
        ("Ann", "0"),
        ("Ann", "1"),
        ("Ben", "1"),
        ("Ben", "-1"),
    ]


async def test_a_reload_keeps_the_stakes_the_next_question_and_a_half_typed_answer(site, visit):
    quiz = await Quiz.create(site)
    host, phone = await open_quiz(visit, quiz)
    plain = await quiz.host()
    await plain.do("nextRound", questionType="Question")
    typed = [(host, "#worth", "5"), (host, "#penalty", "2"), (phone, "#answer", "Lim")]
    typed += [(host, "#next-question", "Who?")]
    for page, selector, text in typed:
        await page.locator(selector).fill(text)
    await host.get_by_label("Timer").select_option("30")
    await asyncio.gather(host.reload(), phone.reload())
    for page, selector, text in [*typed, (host, "#next-seconds", "30")]:
        await expect(page.locator(selector)).to_have_value(text)

    second_device = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}")
    await press(second_device, "Close answers")
    await press(second_device, "Mark Lim right")
    await expect(phone.locator("#you-points")).to_have_text("5")
    await plain.do("nextRound", questionType="Question")
    await expect(phone.locator("#answer")).to_have_value("")
