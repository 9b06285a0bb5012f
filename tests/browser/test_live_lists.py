"""A live update moves neither scroll, nor focus, nor the row under the pointer."""

from contextlib import asynccontextmanager
from uuid import uuid4

import pytest
from playwright.async_api import expect

from tests.support.buzzar import Quiz
from tests.support.pages import centre, is_live, open_console, press
from tests.support.relay import create_room as create_relay_room
from tests.support.relay import join, room_id
from tests.support.waiting import until

AIM = """(row) => {
  row.scrollIntoView({ block: "center" });
  let focused = row.querySelector("a, button") ?? row.closest("[tabindex]");
  window.takeFocus = () => (focused ??= document.activeElement).focus({ preventScroll: true });
  const { left, top, height } = row.getBoundingClientRect();
  const [x, y] = [left + 12, top + height / 2];
  const scroll = (element) => (element ? element.scrollTop + scroll(element.parentElement) : 0);
  window.place = () => ({
    isUnderPointer: row.contains(document.elementFromPoint(x, y)),
    hasFocus: document.activeElement === focused,
    top: Math.round(row.getBoundingClientRect().top),
    scroll: Math.round(scroll(row)),
  });
  return [x, y];
}"""
SHORT = {"width": 1280, "height": 500}


@asynccontextmanager
async def steady(page, row):
    """The block changes the list, and waits until the page shows that."""
    await page.mouse.move(*await row.evaluate(AIM))
    # Or a row without a button would be let go after a second, which a busy machine can take.
    await page.mouse.down(button="middle")
    before = await page.evaluate("takeFocus(), place()")
    assert before["isUnderPointer"]
    assert before["hasFocus"]
    assert before["scroll"] > 0
    yield
    # The row must not move at all. Scroll makes up for what shifts above it, by up to half a row.
    scroll = pytest.approx(before["scroll"], abs=25)
    assert await page.evaluate("place()") == before | {"scroll": scroll}
    await page.mouse.move(0, 0)
    await page.mouse.up(button="middle")


async def stop_time(page):
    """So that clicks are as far apart as the test says, on any machine."""
    await page.clock.install()
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 60)


async def crowded_room(visit, site, count, **options):
    """Its creator's page, and the sockets of the others."""
    page = await visit("/new/relay", **options)
    await page.locator("[name=limit]").fill("")
    await press(page, "Create room")
    await open_console(page)
    await is_live(page)
    room = {"uid": await page.locator("#room").get_attribute("data-uid")}
    others = [await join(site, room) for _ in range(count)]
    await expect(page.locator("#members li")).to_have_count(count + 1)
    return page, room, others


async def test_a_rooms_members_stay_put_on_its_page_in_the_inspector_and_in_the_admin(
    site, visit, boss
):
    page, room, others = await crowded_room(visit, site, 16)
    inspector = await page.context.new_page()
    await inspector.goto("/developers")
    await inspector.get_by_label("Or a code or link").focus()
    await inspector.keyboard.insert_text(f" {page.url}?watch ")  # As a paste does.
    await inspector.keyboard.press("Enter")
    admin = await visit("/join", viewport=SHORT)
    cookies = [{"name": k, "value": v, "url": site.url} for k, v in boss.http.cookies.items()]
    await admin.context.add_cookies(cookies)
    await admin.goto(f"/admin/rooms/server/{room_id(site, room)}/change/")

    def row(place, socket):
        return place.locator(f'[data-row="{socket.uid}"]')

    aimed = others[10]
    async with (
        steady(page, row(page, aimed)),
        steady(inspector, row(inspector, aimed)),
        steady(admin, row(admin, aimed)),
    ):
        await others[0].close()
        newcomer = await join(site, room)
        for place in (page, inspector, admin):
            await expect(row(place, newcomer)).to_be_attached()
    await expect(page.locator("#members > *")).to_have_count(17)


async def test_the_lobbys_rooms_stay_put_and_are_sorted_once_the_pointer_leaves(site, visit):
    game = uuid4().hex
    rooms = [await create_relay_room(site, game=game) for _ in range(8)]
    page = await visit(f"/?q={game}", viewport=SHORT)
    await is_live(page)
    cards = page.locator("#listed-rooms li")
    async with steady(page, cards.nth(5)):
        await join(site, rooms[0])
        newest = await create_relay_room(site, game=game)
        await expect(cards.last).to_contain_text(newest["name"])
    await expect(cards.nth(1)).to_contain_text(newest["name"])


@pytest.fixture
async def answered(site):
    """A quiz of 20 who each have a point and an answer of their own, and its host."""
    quiz = await Quiz.create(site)
    host = await quiz.host()
    players = [await quiz.player(f"Player {number:02}") for number in range(20)]
    await host.do("nextRound", questionType="Question")
    for number, player in enumerate(players):
        await player.do("answer", text=f"Answer {number:02}")
        await host.do("addPoints", userId=player.id, points=1)
    await host.do("disableUserInput")
    return quiz, host, players


async def test_the_quizs_lists_stay_put(visit, answered):
    quiz, host, players = answered
    page = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}")
    await page.locator("#sort").select_option("points")
    for number, name in enumerate(("players", "entries", "ledger")):
        rows = page.locator(f"#{name} li")
        async with steady(page, rows.nth(13)):
            await host.do("removeParticipant", userId=players[number].id)
            await host.do("addPoints", userId=players[-1 - number].id, points=70 + number)
            await expect(page.locator("#ledger")).to_contain_text(f"+{70 + number}")

    await host.do("revealAnswers")
    phone = await visit(f"/join#{quiz.code}", viewport={"width": 360, "height": 260})
    await phone.get_by_label("Your name").fill("Zed")
    await phone.keyboard.press("Enter")
    async with steady(phone, phone.locator("#revealed li").nth(3)):
        await host.do("removeParticipant", userId=players[3].id)
        await expect(phone.locator("#revealed")).not_to_contain_text("Answer 03")
    await press(phone, "Scores")
    async with steady(phone, phone.locator("#board li").nth(3)):
        await host.do("addPoints", userId=players[10].id, points=98)
        await expect(phone.locator("#board")).to_contain_text("99")


async def test_a_resting_mouse_keeps_its_row_and_the_others_are_sorted_around_it(visit, answered):
    quiz, host, players = answered
    page = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}")
    await page.locator("#sort").select_option("points")
    rows = page.locator("#players li")
    await page.get_by_role("button", name="Give Player 15 a point").click()
    await expect(rows.nth(15).locator(".points")).to_have_text("2")
    await host.do("addPoints", userId=players[3].id, points=9)
    await expect(rows.first).to_contain_text("Player 03")
    await page.mouse.down()
    await page.mouse.up()
    await expect(rows.nth(15).locator(".points")).to_have_text("3")
    await page.mouse.move(0, 0)
    await expect(rows.nth(1)).to_contain_text("Player 15")


# Something above the list grows by the height of a row.
SHIFT = """() => {
  const list = document.getElementById("players");
  const { style } = list;
  style.paddingTop = `${parseFloat(style.paddingTop || 0) + list.children[0].offsetHeight}px`;
}"""


@pytest.mark.parametrize("phone", [False, True], ids=["mouse", "finger"])
async def test_no_layout_shift_sends_a_click_to_another_row(site, visit, phone):
    quiz = await Quiz.create(site)
    for name in ("Ann", "Ben", "Cat"):
        await quiz.join(name)
    page = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}", phone=phone)
    point = await centre(page.get_by_role("button", name="Give Cat a point"))
    await stop_time(page)
    click = page.touchscreen.tap if phone else page.mouse.click
    # A finger shows its aim by a tap. A mouse only has to rest there, for however long.
    await (click if phone else page.mouse.move)(*point)
    await page.clock.run_for(250 if phone else 5000)
    await page.evaluate(SHIFT)
    for _ in range(2):
        await click(*point)
        await page.clock.run_for(250)
    await expect(page.locator("#toast")).to_contain_text("click was ignored")
    # After a look at the list, Ben is meant.
    await page.clock.run_for(1500)
    await click(*point)
    await page.clock.resume()
    await expect(page.locator("#players .points")).to_have_text(["0", "1", "1" if phone else "0"])
    await page.get_by_role("button", name="Give Ann a point").click()
    await expect(page.locator("#players .points")).to_have_text(["1", "1", "1" if phone else "0"])


@pytest.mark.parametrize("phone", [False, True], ids=["mouse", "finger"])
async def test_a_second_click_on_a_players_cross_removes_nobody_else(site, visit, phone):
    page, _room, others = await crowded_room(visit, site, 3, phone=phone)
    if phone:
        await press(page, "Players and more")
    await stop_time(page)
    cross = page.locator(f"#remove-{others[0].uid}")
    point = await centre(cross)
    click = page.touchscreen.tap if phone else page.mouse.click
    removals = []
    page.on("request", lambda request: request.url.endswith("/remove") and removals.append(request))

    await click(*point)
    await others[1].find(code="player_leave")

    async def is_gone():
        await page.clock.run_for(16)
        return not await cross.count()

    await until(is_gone)
    await page.clock.run_for(250)
    await click(*point)
    await page.clock.run_for(1500)
    await expect(page.locator("#members > *")).to_have_count(3)
    assert len(removals) == 1
    await click(*point)
    await until(lambda: len(removals) == 2)
