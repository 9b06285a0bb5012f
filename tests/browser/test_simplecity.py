import re

from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.pages import assert_usable, create_room, from_menu, is_live, press
from tests.support.simplecity import (
    HOMES,
    LOTS,
    NONE,
    ROAD,
    ROADS,
    centre_of,
    drag,
    plain_client,
    swipe,
)
from tests.support.waiting import until


async def paused_city(visit):
    page = await visit("/")
    await create_room(page, "simplecity", "Riverside")
    await page.get_by_label("Pause").check()
    await expect(page.locator("#money")).to_have_text("100")
    return page


async def colour_at(page, x, y):
    return await page.evaluate(
        """({x, y}) => {
          const canvas = document.getElementById("map"), box = canvas.getBoundingClientRect();
          const scale = canvas.width / box.width;
          const at = [(x - box.left) * scale, (y - box.top) * scale];
          return [...canvas.getContext("2d").getImageData(...at, 1, 1).data];
        }""",
        await centre_of(page, x, y),
    )


async def test_two_pages_build_one_city(visit):
    ada = await paused_city(visit)
    ben = await visit(ada.url, phone=True, color_scheme="dark")
    await expect(ben.get_by_label("Pause")).to_be_checked()
    await expect(ben.locator("#hint-text")).to_contain_text("Start with a road")
    meadow = await colour_at(ben, 10, 5)

    await drag(ada, *ROADS[0])
    await expect(ben.locator("#money")).to_have_text("86")

    async def road_shows():
        return await colour_at(ben, 10, 5) != meadow

    await until(road_shows)
    for area, zone in LOTS:
        await drag(ben, area, zone, touch=True)
    await expect(ada.locator("#money")).to_have_text("2")
    await expect(ada.locator("#members li")).to_contain_text(["14 tiles", "42 tiles"])
    await drag(ada, (0, 10, 3, 10), HOMES)
    await expect(ada.locator("#toast")).to_have_text("That costs 8, and the city has 2.")

    await ben.get_by_label("4×").check()
    await expect(ada.locator("#population")).to_have_text(re.compile(r"\d{3}"))
    await ada.get_by_label("Pause").check()
    await expect(ben.get_by_label("Pause")).to_be_checked()
    await expect(ben.locator("#population")).to_have_text(await ada.inner_text("#population"))
    await ben.get_by_label("Look").check()
    await ben.touchscreen.tap(**await centre_of(ben, 13, 4))
    await expect(ben.locator("#hint-heading")).to_contain_text(re.compile(r"jobs?.*pollution"))

    await ben.get_by_label("Pollution").check()

    async def smoke_shows():
        red, green, *_ = await colour_at(ben, 11, 4)
        return red > green

    await until(smoke_shows)
    for page in (ada, ben):
        await assert_usable(page)


async def test_a_city_is_built_by_keyboard_and_says_why_a_lot_does_not_grow(visit):
    page = await paused_city(visit)
    await page.locator("#map").focus()
    for key in ("3", "ArrowLeft", "Shift+ArrowRight", "Shift+ArrowDown", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator("#money")).to_have_text("92")
    await page.get_by_label("4×").check()
    await page.locator("#map").press("ArrowLeft")
    await expect(page.locator("#hint-text")).to_contain_text("it needs a road")
    await page.locator("#map").dispatch_event("keydown", {"key": "з", "code": "KeyP"})
    await expect(page.get_by_label("Pause")).to_be_checked()

    await page.get_by_label("Tax", exact=True).press("ArrowRight")
    await drag(page, (0, 0, 15, 15), NONE)
    await expect(page.locator("#population")).to_have_text("0")
    await page.reload()
    await expect(page.locator("#tax-rate")).to_have_text("11%")
    await expect(page.locator("#money")).to_have_text("92")


async def test_only_the_owner_can_start_over_and_every_page_follows(visit):
    owner = await paused_city(visit)
    guest = await visit(owner.url)
    await is_live(guest)
    await expect(guest.locator("#money")).to_have_text("100")
    await drag(guest, (2, 2, 9, 4), ROAD)
    await expect(owner.locator("#money")).to_have_text("92")
    await expect(guest.get_by_role("button", name="Start over")).to_have_count(0)
    await guest.set_viewport_size({"width": 360, "height": 500})
    await guest.evaluate("scrollTo(0, document.body.scrollHeight)")
    await press(owner, "Start over")
    await press(owner, "Clear it all")
    await expect(guest.locator("#money")).to_have_text("100")
    await expect(guest.locator("#hint-text")).to_contain_text("Start with a road")
    await expect(guest.get_by_text("cleared the old city to start over")).to_be_in_viewport(ratio=1)
    await expect(owner.locator("#announcements")).to_be_empty()

    await from_menu(guest, "Just watch")
    await expect(guest.get_by_role("radio", name="Homes")).to_be_disabled()
    await owner.get_by_label("Pause").check()
    await drag(owner, (2, 2, 5, 2), ROAD)
    await expect(guest.locator("#money")).to_have_text("96")

    await guest.goto("/me")
    await expect(guest.get_by_role("link", name="Riverside")).to_be_visible()
    await assert_usable(guest)


async def test_an_edit_outlasts_a_lost_connection_and_a_refused_one_is_explained(site, visit):
    async with Proxy(site.port) as proxy:
        page = await visit("/", base_url=proxy.url)
        await create_room(page, "simplecity", "Cut off")
        await page.get_by_label("Pause").check()
        await expect(page.locator("#money")).to_have_text("100")
        proxy.stall()
        await drag(page, *ROADS[0])
        # This costs 96, which the page thinks that the city still has.
        await drag(page, (0, 10, 15, 12), HOMES)
        proxy.cut()
        proxy.resume()
        await expect(page.locator("#money")).to_have_text("86")
        await expect(page.locator("#toast")).to_have_text(
            "Not built: that money has just been spent."
        )


async def test_a_road_along_homes_is_previewed_and_undone_and_advice_needs_no_coins(visit):
    page = await paused_city(visit)
    await drag(page, (0, 2, 8, 6), HOMES)
    await expect(page.locator("#money")).to_have_text("10")

    async def says_what_goes():
        await expect(page.locator(".advice p")).to_have_text("10 coins Removes 9 homes")

    await drag(page, (0, 2, 9, 2), ROAD, before_release=says_what_goes)
    await expect(page.locator("#money")).to_have_text("0")
    await expect(page.locator("#hint-text")).to_contain_text("none come in during a pause")
    await page.get_by_role("button", name="Undo").dblclick()
    await expect(page.locator("#money")).to_have_text("10")
    await expect(page.locator("#members li")).to_contain_text("45 tiles")
    await expect(page.locator("#toast")).to_be_hidden()

    await drag(page, (0, 8, 4, 8), HOMES)
    await page.get_by_label("1×").check()
    await expect(page.locator("#hint-text")).to_contain_text("A grant adds one every three hours")


async def test_a_large_city_opens_zoomed_in_on_a_phone_where_a_swipe_builds_nothing(visit, alice):
    room = await alice.create("simplecity", size=64)
    builder = await plain_client(alice.site, room)
    await builder.build([((50, 8, 59, 8), ROAD)])
    await builder.tell("pause")
    assert await builder.ask("getMoney") == "90"
    page = await visit(room.url, phone=True)
    await expect(page.locator("#money")).to_have_text("90")
    await press(page, "Players and more")
    await expect(page.get_by_text("does not have the standard settings")).to_be_visible()
    await press(page, "Players and more")
    await page.get_by_role("radio", name="Clear").check()
    box = await page.locator("#map").bounding_box()
    middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    # The road is in view, and 5 tiles take about 90 pixels.
    corner = {"x": middle["x"] - 60, "y": middle["y"] - 60}
    await page.touchscreen.tap(**corner)
    await swipe(page, corner, {"x": middle["x"] + 12, "y": middle["y"] + 60})
    await expect(page.locator("#hint-text")).to_have_text("Removes 5 road tiles")
    await press(page, "Cancel")

    await page.get_by_role("radio", name="Homes").check()
    await page.get_by_label("Zoom out").click(click_count=4)
    # On a screen too short for the game, a swipe that the map has no use for scrolls the stage.
    await page.set_viewport_size({"width": 360, "height": 440})
    await swipe(page, {"x": 180, "y": 250}, {"x": 180, "y": 110})
    await page.wait_for_function("() => document.querySelector('.stage').scrollTop > 0")
    await expect(page.locator("#build")).to_be_hidden()
    assert await builder.ask("getMoney") == "90"
