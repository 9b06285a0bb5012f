import re
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.pages import assert_usable, is_live, press
from tests.support.waiting import until

DOCS = Path(__file__).parents[2] / "docs/library.md"
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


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


async def test_secrets_and_unsent_calls_survive_a_reload(site, visit, host_page):
    async with Proxy(site.port) as proxy:
        url = await host_page(f"""<script type="module">
          import {{ Gamesite }} from "{site.url}/gamesite.js";
          const url = location.search ? "{proxy.url}" : undefined;
          globalThis.room = await new Gamesite({{ game: "{uuid4()}", url }}).quickJoin();
          room.on("message", (data) => (globalThis.got = [data.constructor.name, ...data]));
        </script>""")
        host = await visit(url)
        await host.wait_for_function("globalThis.room?.isHost")
        guest = await visit(f"{url}?far")
        await guest.wait_for_function("globalThis.room")
        await host.evaluate("room.deck().create([1, 2, 3, 4, 5]), room.deck().deal(2)")
        await guest.evaluate("room.me.setLive({x: 4}), room.setPrivateState({role: 'spy'})")
        await host.wait_for_function("room.players[1].live")
        secrets = "[room.deck().hand.slice(0, 2), room.privateState, room.me.live]"
        before = await guest.evaluate(secrets)
        proxy.stall()
        proxy.cut()
        await guest.wait_for_function("room.status === 'reconnecting'")
        await guest.evaluate("""() => {
          room.setState({zero: -0}), room.deck().draw(), room.send(new Float32Array([1.5, 2]));
        }""")
        await guest.reload(wait_until="commit")
        proxy.resume()
        assert await until(lambda: host.evaluate("globalThis.got")) == ["Float32Array", 1.5, 2]
        assert await host.evaluate("Object.is(room.state.zero, -0)")
        await guest.wait_for_function("globalThis.room?.deck().hand.length === 3")
        assert await guest.evaluate(secrets) == before
