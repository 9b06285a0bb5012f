"""A quiz's pages under hasty hands, on small screens, and when something is not allowed."""

import json
import time

from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.buzzar import Quiz, points
from tests.support.moderation import announce, impose
from tests.support.pages import centre, create_room, press
from tests.support.projector import UNREADABLE
from tests.support.waiting import until

LAPTOP = {"viewport": {"width": 1366, "height": 650}}


async def join(visit, code, name, url=""):
    phone = await visit(f"{url}/join#{code}", phone=True)
    await phone.get_by_label("Your name").fill(name)
    await press(phone, "Join the quiz")
    await expect(phone.locator("#you-name")).to_have_text(name)
    return phone


async def test_on_a_small_laptop_two_clicks_in_a_scrolled_list_hit_one_row(site, visit):
    quiz = await Quiz.create(site)
    plain, players = await quiz.host(), [await quiz.player(f"Player {n}") for n in range(20)]
    await plain.do("nextRound", questionType="Question", question="A long question. " * 10)
    for number, player in enumerate(players):
        await player.do("answer", text=f"Answer {number}")
    await plain.do("disableUserInput")
    host = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}", **LAPTOP)
    await host.get_by_label("Order").select_option("points")
    assert (await host.locator("#entries").bounding_box())["height"] > 180

    await press(host, "Give Player 17 a point")
    await expect(host.locator("#ledger li")).to_have_count(1)
    await host.mouse.down()
    await host.mouse.up()
    await press(host, "Mark Answer 15 wrong")
    await plain.do("removeParticipant", userId=players[1].id)
    await expect(host.locator("#headcount")).to_have_text("19")
    await expect(host.locator("#ledger li")).to_have_count(3)
    await host.mouse.down()
    await host.mouse.up()
    await host.keyboard.press("u")
    await expect(host.locator("#ledger .undone")).to_contain_text("Player 15")
    await expect(host.locator("#ledger li")).to_have_count(3)
    assert {name: n for name, n in points(await plain.look()).items() if n} == {"Player 17": 2}
    await host.get_by_label("Find a player").fill("PLAYÉR 17")
    await expect(host.locator("#players li")).to_have_count(1)


async def test_on_a_phone_marking_a_buzz_does_not_move_the_list(site, visit):
    quiz = await Quiz.create(site)
    plain = await quiz.host()
    await plain.do("nextRound", questionType="Buzz")
    for name in ("Ann", "Charlotte Featherstonehaugh-Lee", "Cat", "Dan"):
        await (await quiz.player(name)).do("buzz")
    host = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}", phone=True)
    for verdict in ("wrong", "right"):
        button = host.get_by_role("button", name=f"Mark Ann {verdict}")
        point = await centre(button)
        top = await host.locator("#entries").evaluate("(list) => list.offsetTop")
        await host.touchscreen.tap(*point)
        await expect(button).to_have_attribute("aria-pressed", "true")
        assert await host.locator("#entries").evaluate("(list) => list.offsetTop") == top
        await host.touchscreen.tap(*point)
    assert {name: n for name, n in points(await plain.look()).items() if n} == {"Ann": 1}


async def test_a_small_laptop_has_room_for_teams_long_names_and_a_notice(site, visit, boss):
    quiz = await Quiz.create(site)
    plain = await quiz.host()
    teams = ["Owls", "The Quizzically Challenged", "Les Quizerables", "Universally Challenged", "Z"]
    await plain.do("setTeams", teams=teams)
    names = [
        "Ben",
        "Cat",
        "Charlotte Featherstonehaugh-Lee",
        "Charlotte Featherstonehaugh-Roy",
        "Dan",
    ]
    for name, team in zip(names, reversed(teams), strict=True):
        await (await quiz.player(name)).do("chooseTeam", team=team)
    screen = await visit(f"/buzzar/watch#{quiz.code}", viewport={"width": 1280, "height": 720})
    host = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}", **LAPTOP)
    await expect(host.locator("#watchers li")).to_have_count(1)
    await expect(host.locator("#players li").nth(3)).to_be_in_viewport(ratio=1)
    is_cut = "(names) => names.some((name) => name.scrollWidth > name.clientWidth)"
    assert not await host.locator("#players bdi").evaluate_all(is_cut)

    point = await centre(host.get_by_role("button", name="Give Cat a point"))
    for count in range(1, 4):
        await host.mouse.click(*point)
        await expect(host.locator("#players .points").nth(1)).to_have_text(str(count))
        assert await centre(host.get_by_role("button", name="Give Cat a point")) == point

    await announce(boss, "The kitchen closes in ten minutes. " * 5, quiz.id)
    for page in (host, screen):
        notice = page.locator("#announcements p")
        await expect(notice).to_be_visible()
        box, status = await notice.bounding_box(), await page.locator("#connection").bounding_box()
        assert box["y"] + box["height"] <= status["y"]
        await expect(page.locator("#room")).to_be_in_viewport(ratio=0.999)
    await expect(screen.locator("#newest li")).not_to_have_count(0)
    assert await screen.evaluate(UNREADABLE, 16) == []


async def test_every_joint_winner_is_named_or_counted(site, visit):
    quiz = await Quiz.create(site)
    plain, phone = await quiz.host(), await join(visit, quiz.code, "Ann")
    winners = [await quiz.player(f"Charlotte Featherstonehaugh {n}") for n in range(6)]
    for player in winners:
        await plain.do("addPoints", userId=player.id, points=1)
    host = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}")
    await plain.do("finish")
    for page in (host, phone):
        await expect(page.locator(".step-1 bdi")).to_have_count(6)

    await plain.do("rematch")
    for number in range(20):
        await quiz.join(f"Player {number}")
    await plain.do("finish")
    await expect(host.locator(".step-1 bdi")).to_have_count(27)
    await expect(phone.locator(".step-1 bdi")).to_have_count(24)
    await expect(phone.locator(".step-1")).to_contain_text("and 3 more")


async def test_an_answer_that_arrives_after_the_last_call_is_quoted(site, visit):
    quiz = await Quiz.create(site)
    host = await quiz.host()
    await host.do("nextRound", questionType="Question")
    async with Proxy(site.port) as proxy:
        phone = await join(visit, quiz.code, "Ann", proxy.url)
        await phone.get_by_label("Your answer").fill("Lima")
        proxy.stall()
        await press(phone, "Send answer")
        await host.do("disableUserInput")
        await host.do("revealAnswers")
        proxy.resume()
        await expect(phone.locator("#status")).to_contain_text(
            "“\u2068Lima\u2069” arrived too late"
        )


async def test_a_then_n_on_a_russian_keyboard_within_a_round_trip_opens_the_question(site, visit):
    quiz = await Quiz.create(site)
    async with Proxy(site.port) as proxy:
        host = await visit(f"{proxy.url}/buzzar/host#{quiz.code}.{quiz.key}")
        await expect(host.locator("#start")).to_be_visible()
        proxy.stall()
        for key, code in (("ф", "KeyA"), ("т", "KeyN")):
            await host.locator("body").dispatch_event("keydown", {"key": key, "code": code})
        proxy.cut()
        proxy.resume()
        await expect(host.locator("#toggle")).to_contain_text("Close answers")
        await expect(host.locator("#toast")).to_be_hidden()


async def test_an_unsent_answer_survives_a_page_that_is_discarded_without_notice(site, visit):
    quiz = await Quiz.create(site)
    host = await quiz.host()
    await host.do("nextRound", questionType="Question")
    phone = await join(visit, quiz.code, "Ann")
    await phone.add_init_script("addEventListener('pagehide', e => e.stopImmediatePropagation())")
    await phone.reload()
    await phone.get_by_label("Your answer").fill("Lima")
    await phone.evaluate("WebSocket.prototype.send = () => {}; 0")
    await press(phone, "Send answer")
    await expect(phone.locator("#status")).to_contain_text("Sending")
    await phone.reload()
    await host.sees(lambda state: [each["text"] for each in state["answers"]] == ["Lima"])


async def test_a_team_quiz_has_one_result_and_offers_nothing_that_is_refused(site, visit):
    quiz = await Quiz.create(site)
    plain, ben = await quiz.host(), await quiz.player("Ben")
    phone = await join(visit, quiz.code, "Ann")
    await plain.do("setTeams", teams=["Owls"])
    await ben.do("chooseTeam", team="Owls")
    await plain.do("addPoints", userId=ben.id, points=-1)
    host = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}")
    await press(host, "Give Ann a point")
    await press(host, "Finish")
    await expect(host.locator("#confirm")).to_contain_text("Ann\u2069 has no team")
    await press(host, "Show the podium")
    await expect(phone.locator("#status")).to_contain_text("you were in none")
    await expect(phone.locator("#podium li")).to_have_text("Owls-1 point1")
    assert "1st" not in await phone.locator("#seat").inner_text()
    await expect(host.locator(".row-button:visible")).to_have_count(0)

    await plain.do("configure", locked=True)
    newcomer = await visit(f"/join#{quiz.code}", phone=True)
    await expect(newcomer.locator("#ended")).to_contain_text("locked")
    await expect(newcomer.get_by_role("link", name="Just watch")).to_be_visible()


async def test_mutes_show_after_a_reload_and_a_closed_quiz_offers_only_the_lobby(site, visit, boss):
    host = await visit("/")
    await create_room(host, "buzzar", "Friday quiz")
    quiz = Quiz(site, await host.locator("#room-code").text_content(), "")
    phone = await join(visit, quiz.code, "Ann")
    for (seat,) in site.query("SELECT id FROM rooms_seat WHERE server_id = ?", quiz.id):
        await impose(boss, "mute", room=quiz.id, seat=seat)
    await phone.reload()
    await expect(phone.locator("#announcements")).to_contain_text("muted you")
    await host.get_by_label("Question text").fill("Rude?")
    await press(host, "Start question 1")
    await expect(host.locator("#toast")).to_contain_text("muted you")
    await expect(host.get_by_label("Question text")).to_have_value("Rude?")

    for button in ("Settings", "Close room"):
        await press(host, button)
    await host.locator("#confirm-close .danger").click()
    await expect(phone.locator("#ended :is(a, button):visible")).to_have_text(["Go to the lobby"])


# Records when the buzzer opens, and lets the test stop the page's steady clock as a sleep does.
WATCH_BUZZER = """
const steady = performance.now.bind(performance);
window.slept = 0;
performance.now = () => steady() + 100_000 - slept;
new MutationObserver((changes) => {
  if (changes.some((each) => each.target.dataset.state === "ready")) window.opened ??= Date.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] });
"""


async def test_a_quick_phone_waits_for_the_opening_and_stamps_its_press_also_after_a_sleep(
    site, visit
):
    quiz = await Quiz.create(site)
    host, frames = await quiz.host("host"), []
    phone = await visit(f"/join#{quiz.code}", phone=True, script=WATCH_BUZZER)
    phone.on("websocket", lambda socket: socket.on("framesent", lambda text: frames.append(text)))
    await phone.get_by_label("Your name").fill("Near")
    await press(phone, "Join the quiz")
    async with Proxy(site.port, delay=0.15) as proxy:
        await quiz.player("Far", "phone", proxy)
        await host.sees(lambda state: any((each or 0) >= 300 for each in state["phones"]))
        await phone.evaluate("slept = 60_000")
        await host.do("configure", locked=True)
        asked = len(frames)
        await until(lambda: sum("game.time" in each for each in frames[asked:]) >= 3)
        await host.do("nextRound", questionType="Buzz")
        state = await host.sees(lambda state: state["round"]["open"])
        await expect(phone.locator("#buzzer")).to_have_attribute("data-state", "ready")
    # The page's estimate is off by at most half of a round trip on a busy machine.
    assert await phone.evaluate("opened") > state["round"]["opensAt"] - 100
    before = time.time() * 1000
    await phone.locator("#buzzer").tap()
    await host.sees(lambda state: state["buzzes"])
    request = json.loads(next(each for each in frames if "participant.buzz" in each)[1:])
    stamp = json.loads(request["text"])["payload"]["pressedAt"]
    assert before - 100 < stamp < time.time() * 1000 + 100
