"""Every game plays on when the browser's storage throws."""

import re
from uuid import uuid4

import pytest
from playwright.async_api import expect

from rooms.games import all_games
from tests.support.pages import from_menu, is_live, open_console, press
from tests.support.people import Person

BLOCKED = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""
FULL = (
    """Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); };"""
)
READ_BACK = """import("/static/rooms/storage.js").then(({ browserStorage, tabStorage }) =>
  [browserStorage, tabStorage].map((each) => (each.setItem("a", "1"), each.getItem("a"))))"""


async def open_room(page, kind):
    await page.goto(f"/new/{kind}")
    await press(page, "Create room")
    if kind == "relay":
        await open_console(page)
    await is_live(page)


async def play_party(page):
    await page.goto("/new/party")
    await page.get_by_label("Your name").fill("Ann")
    await press(page, "Start the party")
    await expect(page.locator("#standings")).to_contain_text("Ann")


async def play_snake(page):
    await open_room(page, "snake")
    await from_menu(page, "Turn sound off")
    await press(page, "Close menu")
    await page.get_by_label("Chat message").fill("Hello")
    await press(page, "Send")
    await expect(page.locator("#chat-log")).to_contain_text("Hello")
    await expect(page.locator("#own-standing")).to_be_visible()


async def play_relay(page):
    await open_room(page, "relay")
    await page.reload()
    await page.get_by_label("Message", exact=True).fill("[1]")
    await press(page, "Send")
    await expect(page.locator("#messages code")).to_have_text("[1]")
    await expect(page.locator("#members li")).to_have_count(1)


async def play_simplecity(page):
    await open_room(page, "simplecity")
    await page.get_by_label("Pause").check()
    await expect(page.locator("#money")).to_have_text("100")


async def play_nightwatch(page):
    await page.goto("/nightwatch/")
    await page.get_by_role("radio", name="Guards", exact=True).check()
    await press(page, "Play the computer")
    await expect(page.get_by_role("button", name="Guard 1")).to_be_visible()
    await page.keyboard.press("Enter")
    await expect(page.locator("#arena")).to_have_attribute("data-phase", re.compile("Count|Play"))


async def play_sketch(page):
    await open_room(page, "sketch")
    await page.locator("#sound").dispatch_event("click")
    await page.reload()
    await expect(page.locator("#waiting-players .own")).to_be_visible()
    await page.get_by_label("Chat message").fill("Hello")
    await press(page, "Send")
    await expect(page.locator("#chat-log")).to_contain_text("Hello")


async def play_buzzar(host):
    await open_room(host, "buzzar")
    code = await host.locator("#room-code").text_content()
    phone, projector = await host.context.new_page(), await host.context.new_page()
    await projector.goto(f"/buzzar/watch#{code}")
    await phone.goto(f"/join#{code}")
    await phone.get_by_label("Your name").fill("Ann")
    await press(phone, "Join the quiz")
    await expect(phone.locator("#you-name")).to_have_text("Ann")
    await phone.reload()
    await host.keyboard.press("n")
    await expect(phone.locator("#buzzer")).to_have_text("Buzz!")
    await phone.locator("#buzzer").dispatch_event("pointerdown")
    await expect(projector.locator("#headline")).to_contain_text("Ann")
    await expect(host.locator("#players li")).to_have_count(1)


@pytest.mark.parametrize("script", [BLOCKED, FULL], ids=["blocked", "full"])
async def test_the_lobby_and_every_game_play_without_storage(site, visit, script):
    name = uuid4().hex
    page = await visit(f"/?q={name}", script=script)
    await is_live(page)
    await Person(site).create("relay", name=name)
    await expect(page.locator("#listed-rooms")).to_contain_text(name)
    assert await page.evaluate(READ_BACK) == ["1", "1"]
    for game in all_games():
        await globals()[f"play_{game.slug}"](page)
