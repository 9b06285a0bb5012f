import asyncio
import re
from uuid import uuid4

from playwright.async_api import expect

from tests.support.accounts import PASSWORD
from tests.support.moderation import ADMIN, announce
from tests.support.pages import assert_usable, create_room, from_menu, is_live, open_console, press


async def create_account(page):
    await page.goto("/sign-up")
    await page.get_by_label("Username").fill(uuid4().hex)
    for name in ("password1", "password2"):
        await page.locator(f"[name={name}]").fill(PASSWORD)
    await press(page, "Create account")
    await expect(page.get_by_text("Your account is ready.")).to_be_visible()
    await press(page, "I have saved it")
    await expect(page.get_by_text("Signed in as")).to_be_visible()


async def test_a_second_click_sends_nothing_and_a_later_one_is_the_same_submission(visit):
    page, sent = await visit("/new/relay"), asyncio.Queue()

    async def stay_on_the_page(route):
        sent.put_nowait(route.request.post_data_json["form_id"])
        await route.fulfill(status=204)

    await page.route("**/new/relay", stay_on_the_page)
    await page.get_by_role("button", name="Create room").dblclick(delay=50)
    await expect(page.locator("form[aria-busy]")).to_have_count(0)
    assert sent.qsize() == 1
    await press(page, "Create room")
    assert await sent.get() == await sent.get()


async def test_lock_close_and_play_now_work_after_signing_in_from_another_tab(visit):
    room = await visit("/")
    await create_room(room, "relay", "Two tabs")
    lobby, other = await room.context.new_page(), await room.context.new_page()
    await lobby.goto("/")
    await create_account(other)

    await from_menu(room, "Lock room")
    await expect(room.locator("#locked-tag")).to_be_visible()
    await from_menu(room, "Close room")
    await press(room, "Close for good")
    await expect(room.get_by_role("heading", name="Start a game")).to_be_visible()
    await press(lobby, "Play now : Snake")
    await expect(lobby).to_have_url(re.compile("/rooms/"))


async def test_open_pages_follow_an_announcements_edits_and_a_games_switch(site, boss, visit):
    room, lobby = await visit("/"), await visit("/", phone=True)
    await create_room(room, "relay", "Listening")
    await is_live(lobby)
    boards = [page.locator("#announcements") for page in (room, lobby)]
    [(game,)] = site.query("select id from rooms_game where kind = 'simplecity'")
    card = lobby.locator("[data-game=simplecity]")

    await announce(boss, "Back at nine")
    [(newest,)] = site.query("select max(id) from moderation_announcement")
    later = {"expires_at_0": "2999-01-01", "expires_at_1": "00:00"}
    try:
        await expect(boards[0]).to_have_text("Back at nine")
        profile = await room.context.new_page()  # It has no socket.
        await profile.clock.install()
        await profile.goto("/me")
        boards.append(profile.locator("#announcements"))
        await expect(boards[2]).to_have_text("Back at nine")
        await boss.post(f"{ADMIN}/announcement/{newest}/change/", text="Back at ten", **later)
        await boss.post(f"/admin/rooms/game/{game}/change/")
        await profile.clock.fast_forward(15_000)
        for board in boards:
            await expect(board).to_have_text("Back at ten")
        await expect(card).to_be_hidden()
    finally:
        await boss.post(f"{ADMIN}/announcement/{newest}/delete/", post="yes")
        await boss.post(f"/admin/rooms/game/{game}/change/", enabled="on")
    await profile.clock.fast_forward(15_000)
    for board in boards:
        await expect(board).to_be_empty()
    await expect(card).to_be_visible()


async def test_a_friends_address_asks_for_the_code_and_takes_a_pasted_link(site, alice, visit):
    room = await alice.create("relay", visibility="unlisted")
    page = await visit(room.url, phone=True)
    await assert_usable(page)
    await page.get_by_label("Room code").focus()
    await page.keyboard.insert_text(f"{site.url}/join#{room.code}")
    await press(page, "Join")
    await open_console(page)
    await is_live(page)
