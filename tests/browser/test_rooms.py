import pytest
from playwright.async_api import expect

from tests.support.buzzar import Quiz
from tests.support.moderation import impose
from tests.support.pages import assert_usable, create_room, from_menu, is_live, open_console, press
from tests.support.people import Person
from tests.support.relay import create_room as create_relay_room
from tests.support.relay import room_id
from tests.support.site import ADMIN


async def test_an_invite_link_leads_into_an_unlisted_room_that_its_creator_controls(visit, boss):
    host = await visit("/new/relay")
    await host.get_by_label("Unlisted").check()
    await press(host, "Create room")
    await expect(host.get_by_label("WebSocket address")).to_be_visible()
    await assert_usable(host)
    await open_console(host)
    await press(host, "Invite")
    link = await host.get_by_label("Invite link", exact=True).input_value()
    await press(host, "Done")

    guest = await visit("/join#WRONG1", phone=True)
    await expect(guest.get_by_role("alert")).to_contain_text("No room has that code")
    await expect(guest.get_by_label("Room code")).to_have_value("WRONG1")
    await guest.goto(link)
    await open_console(guest)
    await is_live(guest)
    await guest.get_by_label("Message", exact=True).fill('{"big": 12345678901234567890}')
    await press(guest, "Send")
    await expect(host.locator("#messages code")).to_have_text('{"big": 12345678901234567890}')

    inspector = await host.context.new_page()
    await inspector.goto("/developers")
    await inspector.get_by_label("Or a code or link").focus()
    await inspector.keyboard.insert_text(f" {link} ")
    await press(inspector, "Inspect")
    await expect(inspector.locator("#players [data-row]")).to_have_count(2)
    await inspector.close()
    await expect(host.locator("#watchers li")).to_have_count(0)

    seat = await guest.locator("#members li", has_text="you").last.get_attribute("data-row")
    await impose(boss, "kick", room=host.url.split("/")[-2], seat=seat)
    await expect(guest.get_by_role("heading", name="A moderator has removed you")).to_be_visible()
    await press(guest, "Try again")
    await is_live(guest)

    await from_menu(host, "Lock room")
    await expect(guest.locator("#locked-tag")).to_be_visible()
    await host.get_by_role("button", name="Remove").click()
    await expect(guest.get_by_role("heading", name="removed you")).to_be_visible()
    await guest.goto(link)
    await expect(guest.get_by_role("alert")).to_contain_text("locked")

    await from_menu(host, "Unlock room")
    await expect(host.locator("#locked-tag")).to_be_hidden()
    await press(guest, "Join")
    await open_console(guest)
    await is_live(guest)
    await from_menu(host, "Close room")
    await press(host, "Close for good")
    await expect(guest.get_by_role("heading", name="has been closed")).to_be_visible()
    await expect(host.get_by_role("heading", name="Start a game")).to_be_visible()


async def test_a_relay_client_on_another_origin_plays_until_a_moderator_closes_its_room(
    site, visit
):
    game = await visit(f"http://localhost:{site.port}/static/rooms/logo.svg")
    room = await game.evaluate(
        """async (site) => {
          const response = await fetch(`${site}/relay/api/room`, {
            method: "POST",
            headers: {"Content-Type": "application/json", rejectUnauthorized: "false"},
            body: JSON.stringify({game: "Cards", version: "1", name: `Table ${Math.random()}`}),
          });
          const room = (await response.json()).data;
          const socket = new WebSocket(`${site.replace("http", "ws")}/relay/${room.uid}`);
          window.closeCode = new Promise((resolve) => socket.onclose = (e) => resolve(e.code));
          await new Promise((resolve) => socket.onmessage = resolve);
          return room;
        }""",
        site.url,
    )
    admin = await visit(f"/admin/rooms/server/?q={room['name']}")
    await admin.get_by_label("Username").fill(ADMIN["username"])
    await admin.get_by_label("Password").fill(ADMIN["password"])
    await press(admin, "Log in")
    await is_live(await visit(f"/rooms/{room_id(site, room)}/?console"))
    await expect(admin.locator("[data-count-of]")).to_have_text("2")
    await admin.locator("[name=_selected_action]").check()
    await admin.locator("[name=action]").select_option("close_rooms")
    await press(admin, "Go")
    assert await game.evaluate("window.closeCode") == 4001


async def test_a_page_comes_back_to_its_seat_after_the_server_was_killed(start_site, visit):
    site = await start_site()
    page = await visit("/", base_url=site.url)
    await create_room(page, "relay", "Phoenix")
    await site.kill()
    await expect(page.locator("#connection")).to_have_text("Reconnecting")
    await site.start()
    await is_live(page)
    await expect(page.locator("#members li")).to_have_count(1)


async def test_the_lobby_filters_and_pages_without_reloading(site, visit):
    for number in range(13):
        await create_relay_room(site, game="Paged game", name=f"Paged {number}")
    page = await visit("/")
    await page.evaluate("window.neverReloaded = true")
    await page.get_by_label("Search rooms").fill("paged game")
    await expect(page.locator(".pages")).to_contain_text("Page 1 of 2")
    await expect(page).to_have_url("/?q=paged+game")
    await expect(page.locator("#next-page")).to_have_attribute("href", "?q=paged+game&page=2")
    await page.get_by_role("link", name="Next").click()
    await expect(page.locator(".room-card")).to_have_count(1)
    await page.get_by_role("radio", name="Snake").check()
    await expect(page.get_by_text("No room matches")).to_be_visible()
    assert await page.evaluate("window.neverReloaded")


@pytest.mark.parametrize(("phone", "scheme"), [(True, "dark"), (False, "light")])
async def test_every_page_is_accessible_and_fits(site, visit, phone, scheme):
    owner = await Person(site).rename("W" * 32)
    secret = await owner.create("snake", name="W" * 60, visibility="password", password="x")
    full = await owner.create("relay", limit=1, description="W" * 200)
    await owner.enter(full)
    page = await visit("/", phone=phone, color_scheme=scheme)
    for path in ("/", "/join", "/me", "/new/snake", "/new/relay", secret.url, "/rooms/0/", "/nope"):
        await page.goto(path)
        await assert_usable(page)
    await page.goto(f"{full.url}?console")
    await expect(page.get_by_role("heading", name="This room is full.")).to_be_visible()
    await assert_usable(page)
    for kind in ("relay", "snake"):
        await create_room(page, kind, "W" * 60)
        await assert_usable(page)
    await press(page, "Invite")
    await assert_usable(page)


async def test_play_now_is_on_a_small_phones_first_screen(visit):
    page = await visit("/", phone=True, viewport={"width": 360, "height": 640})
    await expect(page.get_by_role("button", name="Play now").first).to_be_in_viewport(ratio=1)


async def test_every_kind_of_page_says_when_the_site_is_full(start_site, visit):
    site = await start_site(sockets_per_worker=1)
    room, quiz = await Person(site).create("snake"), await Quiz.create(site)
    await site.socket("/ws/lobby")
    search = await visit(f"{site.url}/nightwatch/")
    await press(search, "Quick match")
    paths = room.url, f"/buzzar/host#{quiz.code}.{quiz.key}"
    for page in [search, *[await visit(site.url + path) for path in paths]]:
        await expect(page.get_by_text("The site is as full as it can be")).to_be_visible()
