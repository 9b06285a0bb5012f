from uuid import uuid4

import pytest
from playwright.async_api import expect

from tests.support.accounts import PASSWORD
from tests.support.pages import assert_usable, create_room, from_menu, is_live, press
from tests.support.waiting import until


async def sign_up(page):
    await page.get_by_role("link", name="Create an account").click()
    await assert_usable(page)
    await page.get_by_label("Username").fill(uuid4().hex)
    await page.get_by_label("Password", exact=True).fill(PASSWORD)
    await page.get_by_label("Password confirmation").fill(PASSWORD)
    await press(page, "Create account")
    await expect(page.get_by_text("Your account is ready.")).to_be_visible()
    await press(page, "I have saved it")


async def test_a_tabs_seat_lasts_through_signing_up_but_not_through_signing_out(site, visit):
    async def seats():
        sql = "select id from rooms_seat where held and server_id = ? order by joined_at desc"
        return (await until(lambda: site.query(sql, int(page.url.split("/")[-2]))))[0]

    page = await visit("/")
    await create_room(page, "relay", "Den")
    room, as_guest = page.url, await seats()
    await from_menu(page, "Playing as")
    await sign_up(page)
    await is_live(page)
    assert (page.url, await seats()) == (room, as_guest)

    await page.goto("/me")
    await press(page, "Sign out")
    await expect(page.get_by_text("You are signed out.")).to_be_visible()
    await page.goto(room)
    await is_live(page)
    await expect(page.locator("#members li")).to_have_count(2)
    await expect(page.locator("#members li").first).to_contain_text("away")


@pytest.mark.parametrize(("phone", "scheme"), [(True, "dark"), (False, "light")])
async def test_score_pages_are_accessible_and_show_markup_as_text(site, visit, phone, scheme):
    name = f"<i>{uuid4().hex[:6]}{'W' * 23}"
    page = await visit("/me", phone=phone, color_scheme=scheme)
    await page.get_by_label("Your name").fill(name)
    await press(page, "Save")
    await expect(page.locator("a.me")).to_contain_text(name)
    await sign_up(page)
    await expect(page.get_by_text("Signed in as")).to_be_visible()
    whose = "from rooms_game g, rooms_player p where g.kind = 'snake' and p.name = ?"
    for points in range(20):
        site.query(
            "insert into rooms_score (game_id, player_id, points, voided, created_at) "
            f"select g.id, p.id, {points}, {points == 19}, datetime() {whose}",
            name,
        )
    site.query(
        "insert into rooms_best (game_id, player_id, period, points, scored_at) "
        f"select g.id, p.id, 'all', 1234567, datetime() {whose}",
        name,
    )
    for path in ("/sign-in", "/me/password", "/me/delete", "/leaderboards/", "/me"):
        await page.goto(path)
        await assert_usable(page)
    await expect(page.get_by_role("img", name="Your best is 18.")).to_be_visible()
    await page.get_by_role("link", name="All-time rank").click()
    await expect(page.get_by_role("rowheader", name=f"{name} You")).to_be_visible()
    await assert_usable(page)


async def test_a_lost_password_is_recovered_with_the_saved_code(visit):
    page, username = (
        await visit("/sign-up", phone=True, viewport={"width": 360, "height": 700}),
        uuid4().hex,
    )
    await page.get_by_label("Username").fill(username)
    for name in ("password1", "password2"):
        await page.locator(f"[name={name}]").fill(PASSWORD)
    await press(page, "Create account")
    code = await page.locator("#recovery-code").text_content()
    await page.reload()
    await press(page, "Copy")
    await expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert await page.evaluate("String(getSelection()).trim()") == code
    await assert_usable(page)
    await press(page, "I have saved it")
    await press(page, "Sign out")
    await expect(page.get_by_text("You are signed out.")).to_be_visible()

    await page.goto("/sign-in")
    await page.get_by_role("link", name="Lost your password?").click()
    await page.get_by_label("Recovery code").fill(code.lower().replace("-", " "))
    await page.get_by_label("Username").fill(username)
    for name in ("new_password1", "new_password2"):
        await page.locator(f"[name={name}]").fill("green bus pass")
    await page.get_by_role("button", name="Set new password").dblclick()
    await expect(page.get_by_text("Your password is changed")).to_be_visible()
    await expect(page.locator("#recovery-code")).not_to_have_text(code)
