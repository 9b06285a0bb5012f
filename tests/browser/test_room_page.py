"""The frame that every room's page has."""

from playwright.async_api import expect

from tests.support.moderation import announce, impose
from tests.support.pages import assert_usable, from_menu, is_live, press
from tests.support.people import Person


async def test_a_phone_has_points_chat_and_notices_in_view_and_the_rest_in_a_menu(
    visit, alice, boss
):
    room = await alice.create("snake")
    friend = await alice.enter(room)
    for _ in range(3):
        await alice.enter(room)
    page = await visit(room.url, phone=True)
    await is_live(page)
    await friend.send_raw('!{"n": 1, "id": "a-1", "text": "Behind <b>you", "chat": true}')
    await announce(boss, "Last orders", room.id)
    seat = await page.locator("#members .own").get_attribute("data-row")
    await impose(boss, "mute", room=room.id, seat=seat)
    needed = [
        page.locator("#members .own .detail"),
        page.locator("#chat-log bdi", has_text="Behind <b>you"),
        page.get_by_label("Chat message"),
        page.locator("#announcements p", has_text="Last orders"),
        page.locator("#announcements p", has_text="Be nice"),
    ]
    for size in ({"width": 932, "height": 380}, {"width": 360, "height": 640}):
        await page.set_viewport_size(size)
        for each in needed:
            await expect(each).to_be_in_viewport(ratio=0.95)
        assert await page.evaluate("document.documentElement.scrollHeight") == size["height"]
    await assert_usable(page)

    await press(page, "Players and more")
    await expect(page.locator("#members li").last).to_be_in_viewport(ratio=1)
    await expect(page.locator("#board")).to_be_hidden()
    await press(page, "Players and more")

    await from_menu(page, "Report")
    await expect(page.locator("#room-menu")).to_be_hidden()
    await press(page, "Cancel")
    await expect(page.get_by_role("button", name="Menu", exact=True)).to_be_focused()


async def test_the_lobby_counts_who_is_playing_in_any_room(visit, start_site):
    site = await start_site()
    page = await visit(site.url, phone=True, viewport={"width": 360, "height": 640})
    card = page.locator("[data-game=nightwatch]")
    await expect(card).to_contain_text("1\N{EN DASH}2 players")
    await expect(page.get_by_role("link", name="Start a party")).to_be_in_viewport(ratio=1)
    await expect(page.locator("[data-game=snake] button")).to_be_in_viewport(ratio=1)
    playing, host = page.locator("[data-playing=snake]"), Person(site)
    await expect(playing).to_be_hidden()
    for visibility in ("public", "unlisted"):
        await host.enter(await host.create("snake", visibility=visibility))
    await expect(playing).to_have_text("2 playing")
    assert "2 playing" in (await host.get("/")).text


async def test_refused_lines_return_to_the_field_in_order_with_the_reason(visit, alice):
    page = await visit((await alice.create("snake")).url)
    await is_live(page)
    await page.evaluate(
        """() => {
          const field = document.getElementById("chat-text");
          for (const line of ["a", "b", "c", "four", "five"]) {
            field.value = line;
            field.form.requestSubmit();
          }
          field.value = "six";
        }"""
    )
    await expect(page.get_by_label("Chat message")).to_have_value("four five six")
    await expect(page.locator("#chat-text-error")).to_contain_text("one line every 2 seconds")
    await expect(page.locator("#chat-log .line")).to_have_count(3)


async def test_a_refused_relay_message_stays_in_its_field_and_is_not_logged(visit, alice):
    page = await visit((await alice.create("relay")).url + "?console")
    field = page.get_by_label("Message", exact=True)
    for text, reason in (("{oops", "not valid JSON"), ("[" * 65 + "]" * 65, "deep")):
        await field.fill(text)
        await press(page, "Send")
        await expect(page.locator("#message-error")).to_contain_text(reason)
        await expect(field).to_have_value(text)
    await expect(page.locator("#messages code")).to_have_count(0)


async def test_a_watcher_is_offered_a_seat_only_if_they_would_get_it(visit, alice, bob):
    room = await alice.create("snake", limit=2)
    await alice.enter(room)
    player = await bob.enter(room)
    page = await visit(room.url, phone=True)
    offer, seat = page.locator("#seat-offer"), page.get_by_role("link", name="Take a seat")
    await expect(offer).to_contain_text("full")
    await alice.ask(f"{room.url}lock", locked="true")
    await expect(offer).to_contain_text("locked")
    await alice.ask(f"{room.url}remove", member=player.member)
    await expect(page.locator("#member-count")).to_have_text("1/2")
    await expect(seat).to_be_hidden()
    await press(page, "Invite")
    await expect(page.locator("#invite-locked")).to_be_visible()
    await press(page, "Done")
    await alice.ask(f"{room.url}lock", locked="false")
    await seat.click()
    await expect(page.locator("#member-count")).to_have_text("2/2")


async def test_the_invite_dialog_closes_when_the_last_seat_is_taken(visit, alice, bob):
    room = await alice.create("relay", limit=3)
    page = await visit(f"{room.url}?console")
    await is_live(page)
    await press(page, "Invite")
    await alice.enter(room)
    await expect(page.locator("#member-count")).to_have_text("2/3")
    await expect(page.locator("#invite")).to_be_visible()
    await bob.enter(room)
    await expect(page.locator("#invite")).to_be_hidden()


async def test_a_click_that_closes_a_dialog_is_not_followed_by_one_on_the_page(visit, alice):
    page = await visit((await alice.create("relay")).url + "?console")
    await is_live(page)
    await press(page, "Invite")
    await page.evaluate("clicks = 0; document.addEventListener('click', () => clicks++)")
    await page.get_by_role("button", name="Done").dblclick()
    assert await page.evaluate("clicks") == 1


async def test_shortcuts_follow_the_printed_latin_letter_or_else_the_keys_place(visit):
    presses = {
        ("т", "KeyN"): "n",  # Russian
        ("ν", "KeyN"): "n",  # Greek
        ("Process", "KeyN"): "n",  # Korean
        ("N", "KeyN"): "n",
        ("a", "KeyQ"): "a",  # AZERTY
        (",", "KeyM"): ",",
        ("é", "Digit2"): "2",
        ("n", "KeyL"): "n",  # Dvorak
        ("'", "KeyQ"): "'",
        ("Escape", "Escape"): "Escape",
    }
    events = [{"key": key, "code": code} for key, code in presses]
    events.append({"key": "n", "code": "KeyN", "ctrlKey": True})
    page = await visit("/join")
    read = (
        """async (events) => events.map((await import("/static/rooms/keyboard.js")).shortcutKey)"""
    )
    assert await page.evaluate(read, events) == [*presses.values(), ""]
