from playwright.async_api import expect

from tests.support.pack_editing import picture
from tests.support.pages import assert_usable, is_live, press
from tests.support.site import ADMIN


async def test_an_operator_brands_the_site_and_it_stays_usable_in_both_themes(visit, start_site):
    site = await start_site()
    lobby = await visit(site.url, phone=True)
    await is_live(lobby)
    admin = await visit(f"{site.url}/admin/branding/identity/")
    for name, value in ADMIN.items():
        await admin.locator(f"[name={name}]").fill(value)
    await press(admin, "Log in")
    await admin.get_by_label("Name:").fill("Saint Bartholomew Comprehensive School")
    await admin.locator("[type=color]").fill("#ffee00")
    # Larger than an ordinary request may be.
    logo = picture(size=(900, 200)) + bytes(2**21)
    await admin.get_by_label("New logo").set_input_files(
        {"name": "logo.png", "mimeType": "image/png", "buffer": logo}
    )
    await press(admin, "Save")
    await expect(admin.locator("#site-name")).to_contain_text("School administration")

    await admin.goto(f"{site.url}/admin/branding/gamecard/")
    await admin.locator("tr", has_text="Nightwatch").locator("[type=number]").fill("1")
    await admin.locator("tr", has_text="Snake").get_by_role("checkbox").uncheck()
    await press(admin, "Save")
    await expect(lobby.locator(".game").first).to_have_attribute("data-game", "nightwatch")
    await expect(lobby.locator("[data-game=snake]")).to_have_count(0)

    await lobby.emulate_media(color_scheme="dark")
    await lobby.reload()
    await expect(lobby.locator(".hero")).to_have_css("background-color", "rgb(255, 238, 0)")
    await assert_usable(lobby)
    await lobby.emulate_media(color_scheme="light")
    await lobby.get_by_role("link", name="Privacy").click()
    await expect(lobby.get_by_role("heading", name="Cookies")).to_be_visible()
    await assert_usable(lobby)
