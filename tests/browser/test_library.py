import re
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.async_api import expect

from tests.support.moderation import impose
from tests.support.pages import assert_usable, create_room, is_live, press
from tests.support.site import ADMIN
from tests.support.waiting import until

DOCS = Path(__file__).parents[2] / "docs/library.md"
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
INK = """() => document.getElementById("paper").getContext("2d")
  .getImageData(0, 0, 1200, 900).data.some((value) => value)"""


@pytest.fixture
def snippet(site):
    text = re.search(r"```html\n(.*?)\n```", DOCS.read_text(), re.DOTALL)[1]
    return text.replace("http://127.0.0.1:8080", site.url)


async def test_the_docs_snippet_plays_in_two_tabs_of_another_origin(visit, snippet, host_page):
    assert len(snippet.splitlines()) == 10
    first = await visit(await host_page(snippet))
    await first.get_by_role("button").click()
    # A tab that is opened like this starts with a copy of the first one's session storage.
    async with first.expect_popup() as opening:
        await first.evaluate("void open(location.href)")
    second = await opening.value
    await second.get_by_role("button").dblclick()
    await first.reload()
    for page in (first, second):
        await expect(page.locator("pre")).to_have_text(re.compile(r"^[\w ]+: 1\s[\w ]+: 2$"))
    assert await first.context.cookies() == []

    developer = await visit("/", phone=True)
    await developer.get_by_role("link", name="Add multiplayer in ten lines").click()
    await developer.wait_for_load_state()
    assert await developer.locator("#snippet").text_content() == snippet
    await press(developer, "Find rooms")
    await press(developer, "Click race 2/4")
    await is_live(developer)
    await first.get_by_role("button").dblclick()
    await expect(developer.locator("#players li").first).to_contain_text('{"clicks":3}')
    await expect(developer.locator("#events")).to_contain_text("playerState")
    await assert_usable(developer)


async def test_an_invite_link_leads_to_a_private_room_and_a_hidden_tab_stops_hosting(
    site, visit, host_page
):
    url = await host_page(f"""<script type="module">
      import {{ Gamesite }} from "{site.url}/gamesite.js";
      const site = new Gamesite({{ game: "{uuid4()}" }});
      const entering = site.invitation ? site.quickJoin() : site.create({{ private: true }});
      globalThis.room = await entering;
    </script>""")
    first = await visit(url)
    await first.wait_for_function("globalThis.room?.isHost")
    second = await visit(await first.evaluate("room.inviteLink"))
    await first.wait_for_function("room.players.length === 2")
    await first.evaluate(SET_HIDDEN, True)
    await second.wait_for_function("globalThis.room?.isHost")
    assert not await first.evaluate("room.isHost")


async def guess(page, text):
    await page.get_by_label("Your guess").fill(text)
    await press(page, "Send")


async def test_sketch_keeps_its_word_secret_and_outlives_its_host_in_mid_round(visit):
    host = await visit("/")
    await create_room(host, "sketch", "Doodles")
    await expect(host.get_by_text("Sketch needs two players.")).to_be_visible()
    await assert_usable(host)
    drawer = await visit(await host.locator("#invite-link").input_value(), phone=True)
    await press(host, "Give up")

    await expect(drawer.locator("#task")).to_have_text("Draw:")
    word = await drawer.locator("#word").text_content()
    await drawer.locator("#paper.mine").tap()
    await assert_usable(drawer)
    late, received = await visit("/"), []
    late.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    await late.goto(host.url)
    await until(lambda: late.evaluate(INK))
    await press(drawer, "Undo")
    await until(lambda: late.evaluate(f"!({INK})()"))
    await drawer.locator("#paper").press("Space")
    await until(lambda: late.evaluate(INK))

    await host.get_by_role("link", name="Leave").click()
    await expect(late.locator("#members li")).to_have_count(2)
    await drawer.reload()
    await expect(drawer.locator("#word")).to_have_text(word)
    await guess(late, "<b>wrong")
    await expect(drawer.locator("#chat-log")).to_contain_text("<b>wrong")
    await assert_usable(late)
    assert len(received) > 5
    assert not any(f'"{word}"' in frame for frame in received)

    await guess(late, f" A {word.upper()}!")
    await expect(drawer.locator("#chat-log")).to_contain_text(f"got it! It was “{word}”.")
    await expect(drawer.locator("#members .detail")).to_have_text([re.compile("[3-5]"), "2"])
    await expect(late.locator("#task")).to_have_text("Draw:")


async def test_a_moderator_watches_a_private_sketch_room_and_bans_a_player(site, visit, boss):
    player = await visit("/new/sketch")
    await player.get_by_label("Unlisted").check()
    await press(player, "Create room")
    await is_live(player)
    await press(player, "Lock room")
    await expect(player.locator("#locked-tag")).to_be_visible()
    room = int(re.search(r"/rooms/(\d+)/", player.url)[1])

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


async def test_a_reload_reports_a_gap_and_keeps_the_seat_only_for_the_same_wish(
    site, visit, host_page
):
    url = await host_page(f"""<script type="module">
      import {{ Gamesite }} from "{site.url}/gamesite.js";
      const limit = Number(location.search.slice(1));
      const room = await new Gamesite({{ game: "{uuid4()}" }}).quickJoin({{ limit }});
      const gaps = [];
      room.on("gap", (reason) => gaps.push(reason));
      setTimeout(() => (globalThis.seat = {{ id: room.me.id, limit: room.limit, gaps }}));
    </script>""")
    page = await visit(f"{url}?4")
    first = await until(lambda: page.evaluate("globalThis.seat"))
    assert first["gaps"] == []
    await page.reload()
    assert await until(lambda: page.evaluate("globalThis.seat")) == first | {"gaps": ["reload"]}
    await page.goto(f"{url}?2")
    other = await until(lambda: page.evaluate("globalThis.seat"))
    assert (other["limit"], other["gaps"]) == (2, [])
