from pathlib import Path

from playwright.async_api import Page, expect

from tests.support.waiting import missing

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


async def is_live(page):
    await expect(page.locator("#connection")).to_have_text("Live")


async def press(page, name):
    if isinstance(page, Page):
        # A button is there before the scripts that give it its action.
        await page.wait_for_load_state("domcontentloaded")
    await page.get_by_role("button", name=name, exact=True).click()


async def from_menu(page, name):
    """Uses a button or a link of a room's menu."""
    await press(page, "Menu")
    menu = page.locator("#room-menu")
    await (
        menu.get_by_role("button", name=name, exact=True)
        .or_(menu.get_by_role("link", name=name))
        .click()
    )


async def centre(locator):
    """Scrolls it into view, and returns the point to click."""
    await locator.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def open_console(page):
    """From a relay room's first page."""
    await page.get_by_role("link", name="Take a seat in the console").click()


async def create_room(page, kind, name, **selects):
    await page.goto(f"/new/{kind}")
    await page.get_by_label("Room name").fill(name)
    for field, value in selects.items():
        await page.locator(f"[name={field}]").select_option(value)
    await press(page, "Create room")
    if kind == "relay":
        await open_console(page)
    await is_live(page)


async def assert_usable(page):
    """axe-core finds nothing, and nothing sticks out sideways."""
    if not AXE.exists():
        missing("axe-core (npm ci)")
    await page.evaluate(AXE.read_text())
    violations = await page.evaluate("axe.run().then(result => result.violations)")
    assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in violations] == []
    assert (
        await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    )
