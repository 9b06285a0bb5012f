import re

from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.moderation import impose
from tests.support.pages import assert_usable, from_menu, is_live, press
from tests.support.site import ADMIN
from tests.support.sketch import create_sketch
from tests.support.waiting import until

PIXEL = """([selector, x, y]) => {
  const canvas = document.querySelector(selector);
  const at = [x * canvas.width, y * canvas.height];
  return canvas.getContext("2d").getImageData(...at, 1, 1).data.slice(0, 3).join();
}"""
CHECKSUM = """() =>
  new Uint32Array(paper.getContext("2d").getImageData(0, 0, 1200, 900).data.buffer)
  .reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0)"""
BLACK, WHITE, RED = "28,25,56", "255,255,255", "224,40,74"
SQUARE = [(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8), (0.2, 0.2)]
UPRIGHT, KEYBOARD_OPEN, SIDEWAYS = (360, 640), (360, 340), (640, 360)


async def shows(page, colour, x, y, canvas="#paper"):
    async def matches():
        return await page.evaluate(PIXEL, [canvas, x, y]) == colour

    await until(matches)


async def stroke(page, *points):
    box = await page.locator("#paper").bounding_box()
    for index, (x, y) in enumerate(points):
        await page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
        if index == 0:
            await page.mouse.down()
    await page.mouse.up()


async def guess(page, text):
    await page.get_by_label("Chat message").fill(text)
    await page.keyboard.press("Enter")


async def take_first_word(drawer):
    await drawer.locator("#choices button").first.click()
    await expect(drawer.locator("#tools")).to_be_visible()
    return await drawer.locator("#word").text_content()


async def fits_a_phone(page, sizes, *parts):
    for width, height in (*sizes, UPRIGHT):
        await page.set_viewport_size({"width": width, "height": height})
        for part in ("#prompt", "#paper", *parts):
            await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        await expect(page.locator("#members .own")).to_be_in_viewport(ratio=0.9)
        assert (await page.locator("#paper").bounding_box())["height"] > 140


async def test_a_whole_game_on_a_phone_and_a_desktop(site, visit, alice):
    room = await create_sketch(alice, rounds=1, drawing_seconds=180, reveal_seconds=0.5)
    phone = await visit(room.url, phone=True)
    await expect(phone.locator("#waiting-status")).to_have_text("1 more player is needed.")
    await expect(phone.locator("#start")).to_be_disabled()
    await assert_usable(phone)
    async with Proxy(site.port) as proxy:
        desktop = await visit(f"{proxy.url}{room.url}")
        await press(phone, "Start")
        word = await take_first_word(phone)
        await stroke(phone, *SQUARE)
        await fits_a_phone(phone, [SIDEWAYS], "#tools")
        await assert_usable(phone)

        await shows(desktop, BLACK, 0.5, 0.2)
        await phone.get_by_label("Red", exact=True).check()
        await phone.get_by_label("Fill").check()
        await phone.locator("#paper").tap()
        await shows(desktop, RED, 0.3, 0.3)
        await shows(desktop, WHITE, 0.1, 0.1)
        await press(phone, "Clear the picture")
        await shows(desktop, WHITE, 0.3, 0.3)
        await press(phone, "Undo")
        await phone.get_by_label("Eraser").check()
        await stroke(phone, (0.6, 0.6), (0.7, 0.7))
        await shows(desktop, WHITE, 0.65, 0.65)
        await phone.reload()
        await shows(phone, RED, 0.3, 0.3)
        await expect(phone.locator("#word")).to_have_text(word)
        assert await phone.evaluate(CHECKSUM) == await desktop.evaluate(CHECKSUM)

        await expect(desktop.locator("#hint")).to_be_visible()
        await guess(desktop, "<b>qqq")
        await expect(phone.locator("#chat-log")).to_contain_text("<b>qqq")
        await guess(desktop, f"is it {word}?")
        await expect(desktop.locator("#chat-log")).to_contain_text(f"“is it {word}?” is close!")
        await guess(desktop, word.upper())
        await expect(phone.locator("#chat-log")).to_contain_text("got it!")

        # What is drawn by keyboard while the network is down arrives when it is back.
        word = await take_first_word(desktop)
        proxy.stall()
        for key in ("Space", "ArrowRight", "ArrowRight", "Space"):
            await desktop.keyboard.press(key)
        await shows(desktop, BLACK, 0.53, 0.5)
        proxy.cut()
        proxy.resume()
        await shows(phone, BLACK, 0.53, 0.5)
        await fits_a_phone(phone, [KEYBOARD_OPEN, SIDEWAYS], "#chat-form")
        await guess(phone, word)

        await expect(phone.locator("#results-heading")).to_have_text(re.compile("wins?!"))
        await expect(phone.locator("#gallery figure")).to_have_count(2)
        await expect(phone.locator("#gallery figure").last).to_contain_text(word)
        await shows(phone, RED, 0.3, 0.3, "#gallery canvas")
        await assert_usable(phone)
        await press(desktop, "Play again")
        await expect(phone.locator("#choices button")).to_have_count(3)


async def test_a_moderator_watches_a_private_room_and_bans_a_player(site, visit, boss):
    player = await visit("/new/sketch")
    await player.get_by_label("Unlisted").check()
    await press(player, "Create room")
    await is_live(player)
    room = int(re.search(r"/rooms/(\d+)/", player.url)[1])
    await from_menu(player, "Lock room")
    await expect(player.locator("#locked-tag")).to_be_visible()

    moderator = await visit(f"/admin/rooms/server/{room}/change/")
    await moderator.get_by_label("Username").fill(ADMIN["username"])
    await moderator.get_by_label("Password").fill(ADMIN["password"])
    await press(moderator, "Log in")
    async with moderator.expect_popup() as opening:
        await press(moderator, "Watch")
    moderator = await opening.value
    await expect(moderator.locator("#watching-tag")).to_be_visible()
    await guess(player, "rude")
    await expect(moderator.locator("#chat-log")).to_contain_text("rude")

    [(owner,)] = site.query("select owner_id from rooms_server where id = ?", room)
    await impose(boss, "ban", reason="Rudeness", player=owner)
    await expect(player.get_by_role("heading", name="Reason: Rudeness")).to_be_visible()
