"""Seats, watchers and the outbox, as pages show them. `pause` is in tests/conftest.py."""

from uuid import uuid4

import pytest
from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.buzzar import Quiz, points
from tests.support.pages import assert_usable, create_room, is_live, press
from tests.support.waiting import until


@pytest.fixture
def site(restartable_site):
    yield restartable_site
    restartable_site.finish_test()


async def join_quiz(phone, name):
    await phone.get_by_label("Your name").fill(name)
    await press(phone, "Join the quiz")
    await expect(phone.locator("#you-name")).to_have_text(name)


async def say(page, text):
    await page.get_by_label("Chat message").fill(text)
    await page.keyboard.press("Enter")


async def test_a_watcher_is_seen_chats_and_is_erased_from_open_pages(visit, pause):
    creator = await visit("/")
    await create_room(creator, "snake", "Den")
    watcher = await visit(f"{creator.url}?watch", phone=True)
    await is_live(watcher)
    await pause()
    for page in (creator, watcher):
        await is_live(page)
    await expect(creator.locator("#watchers li")).to_have_count(1)
    await say(watcher, "my secret")
    await expect(creator.locator("#chat-log")).to_contain_text("my secret")
    await assert_usable(creator)
    await creator.locator("#watchers button").click()
    await expect(watcher.locator("#ended")).to_contain_text("creator removed you")

    await watcher.goto("/me/delete")
    await press(watcher, "Delete for good")
    await expect(creator.locator("#chat-log")).not_to_contain_text("my secret")


async def test_a_refused_chat_line_stays_in_its_field_with_the_reason(visit):
    page = await visit("/")
    await create_room(page, "snake", "Den")
    for number in range(4):
        await say(page, f"line {number}")
    reason = page.locator("#chat-text-error")
    await expect(reason).to_have_text("Chat takes one line every 2 seconds.")
    await expect(page.get_by_label("Chat message")).to_have_value("line 3")


async def test_reopening_sketch_takes_the_same_seat(visit, site, pause):
    stayer = await visit("/")
    await create_room(stayer, "sketch", "Studio")
    closed = await visit(stayer.url)
    await expect(stayer.locator("#members li")).to_have_count(2)
    before = await stayer.locator("#members .name").all_text_contents()
    await closed.close()
    await expect(stayer.locator("#members")).to_contain_text("away")
    url, _ = stayer.url, await stayer.goto("about:blank")
    await pause()
    await (reopened := await closed.context.new_page()).goto(url)
    await expect(reopened.locator("#members li", has_text="you")).to_contain_text(before[1])
    await expect(reopened.locator("#members .name")).to_have_text(before)


async def test_hosts_who_play_find_the_way_back_to_the_host_page(visit, site, pause):
    creator = await visit("/")
    await create_room(creator, "buzzar", "Friday")
    code, room = (
        await creator.locator("#room-code").text_content(),
        creator.url.removesuffix("host"),
    )
    await press(creator, "Settings")
    await press(creator, "Host from another device")
    await expect(creator.locator("#link-qr svg")).to_be_visible()
    helper = await visit(await creator.locator("#link-url").input_value(), phone=True)
    await is_live(helper)
    for page in (creator, helper):
        await page.goto("/")
    await pause()

    await helper.locator("#own-rooms a").click()
    await creator.goto(room)
    await join_quiz(creator, "Host")
    for page in (helper, creator):
        await page.get_by_role("link", name="Open the host page").click()
        await expect(page.locator("#players")).to_contain_text("Host")
    player = await visit(f"/join#{code}", phone=True)
    await join_quiz(player, "Ann")
    await expect(player.locator("#host-link")).to_be_hidden()


async def test_an_unsent_answer_and_award_survive_a_reload_and_count_once(visit, site):
    quiz = await Quiz.create(site)
    async with Proxy(site.port) as proxy:
        host = await visit(f"{proxy.url}/buzzar/host#{quiz.code}.{quiz.key}")
        phone = await visit(f"{proxy.url}/join#{quiz.code}", phone=True)
        await join_quiz(phone, "Ann")
        await (plain := await quiz.host()).do("nextRound", questionType="Question")
        await phone.get_by_label("Your answer").fill("Lima")
        await expect(host.locator("#players")).to_contain_text("Ann")
        proxy.stall()
        await phone.keyboard.press("Enter")
        await press(host, "Give Ann a point")
        await expect(host.locator("#unsent")).to_be_visible()
        urls = [page.url for page in (host, phone)]
        for page in (host, phone):
            await page.goto("about:blank")
        proxy.cut()
        proxy.resume()
        for page, url in zip((host, phone), urls, strict=True):
            await page.goto(url)
        await expect(phone.locator("#status")).to_contain_text("Answer received")
        await expect(phone.locator("#you-points")).to_have_text("1")
        await host.reload()
        await press(host, "Give Ann a point")
        await expect(phone.locator("#you-points")).to_have_text("2")
    assert points(await plain.look()) == {"Ann": 2}


async def test_a_library_page_keeps_its_seat_and_outbox_through_reloads(
    visit, site, host_page, pause
):
    async with Proxy(site.port) as proxy:
        library = (await site.http.get("/gamesite.js")).text
        page = await visit(
            await host_page(f"""<meta charset="utf-8"><script type="module">{library}
              const site = new Gamesite({{ game: "{uuid4()}", url: "{proxy.url}" }});
              site.quickJoin().then((room) => (globalThis.room = room))
                .catch((error) => (globalThis.failed = error.code));
            </script>""")
        )
        you = await until(lambda: page.evaluate("globalThis.room?.me.id"))
        await page.evaluate("room.me.setState({ hat: 'red' })")
        proxy.stall()
        await page.evaluate("void room.me.setState({ coat: 'blue' })")
        for _ in range(2):
            await page.reload()
        proxy.cut()
        if pause.sleeps:
            await site.stop()
            proxy.resume()
            await page.reload()
            assert await until(lambda: page.evaluate("globalThis.failed")) == "offline"
            await site.start()
        proxy.resume()
        await page.reload()
        await until(lambda: page.evaluate("globalThis.room?.me.state.coat"))
        seen = await page.evaluate(
            "room.send(0).then(() => [room.me.id, room.me.state, room.players.length])"
        )
        assert seen == [you, {"hat": "red", "coat": "blue"}, 1]


async def test_chat_stays_on_the_page_once_and_junk_in_storage_is_ignored(visit, pause):
    page = await visit("/")
    await create_room(page, "snake", "Den")
    await page.evaluate(
        """addEventListener("pagehide", () => {
          for (const key of Object.keys(sessionStorage)) {
            if (key !== "player") sessionStorage[key] = "not JSON";
          }
        })"""
    )
    await page.reload()
    await is_live(page)
    await say(page, "before")
    await expect(page.locator("#chat-log .line")).to_have_count(1)
    await pause()
    await say(page, "after")
    await expect(page.locator("#chat-log .line")).to_contain_text(["before", "after"])
    await expect(page.locator("#chat-log .line")).to_have_count(2)


async def test_an_unsent_sketch_guess_survives_a_reload(visit, site):
    stayer = await visit("/")
    await create_room(stayer, "sketch", "Studio")
    async with Proxy(site.port) as proxy:
        guesser = await visit(url := stayer.url.replace(site.url, proxy.url))
        await press(stayer, "Start")
        await stayer.locator("#choices button").first.click()
        await expect(guesser.locator("#task")).to_contain_text("is drawing")
        proxy.stall()
        await guesser.get_by_label("Chat message").fill("my guess")
        await guesser.keyboard.press("Enter")
        await guesser.goto("about:blank")
        proxy.cut()
        proxy.resume()
        await guesser.goto(url)
        await expect(stayer.locator("#chat-log .line")).to_contain_text(["my guess"])
