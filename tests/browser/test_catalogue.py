import json

import pytest
from playwright.async_api import expect

from tests.support.catalogue import game_files, serving, write_folder
from tests.support.pages import assert_usable, is_live, press
from tests.support.waiting import until

DUEL = """
import { Gamesite } from "./gamesite.js";
const site = new Gamesite({ game: "Duel", version: "1" });
const { goal } = await (await fetch("rules.json")).json();
await WebAssembly.instantiateStreaming(fetch("empty.wasm"));
// As React's strict mode does.
site.quickJoin({ limit: 2, state: { goal } }).then((room) => room.leave());
const room = (window.room = await site.quickJoin({ limit: 2, state: { goal } }));
document.body.innerHTML = "<main><h1></h1><form><button>Score</button></form></main>";
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  room.me.setState({ points: (room.me.state.points ?? 0) + 1 });
};
const points = (player) => player.state.points ?? 0;
room.on("message", (data) => (window.got = [...data]));
room.on("change", () => {
  const lines = room.players.map((p) => `${p.name} ${points(p)}`);
  document.querySelector("h1").textContent = lines.join(", ");
  if (room.isHost && !room.state.over && room.players.some((p) => points(p) === room.state.goal)) {
    room.setState({ over: true });
    room.finish(Object.fromEntries(room.players.map((p) => [p.id, points(p)])));
  }
});
"""
FILES = {"game.js": DUEL, "rules.json": '{"goal": 3}', "empty.wasm": b"\0asm\1\0\0\0"}
# Lets a test cut the page's socket, and keep it from coming back.
CUTTABLE = """window.WebSocket = class extends WebSocket {
  constructor(url, protocols) { super(url, window.isCut ? [] : protocols); window.socket = this; }
}"""


def game(page):
    return page.frame_locator("#game-frame")


async def score(page):
    await game(page).get_by_role("button", name="Score").click()


async def test_two_players_find_an_added_game_play_it_and_are_on_its_leaderboard(publisher, visit):
    slug = await publisher.add(FILES)
    ann, ben = await visit("/me", script=CUTTABLE), await visit("/me", phone=True)
    for page, name in ((ann, "Ann"), (ben, "Ben")):
        await page.get_by_label("Your name").fill(name)
        async with page.expect_navigation():
            await page.keyboard.press("Enter")
        await page.goto("/")
    await press(ann, "Play now : Duel")
    await expect(ann.locator("#waiting-status")).to_have_text("1 more player is needed.")
    await ben.get_by_label("Room code").fill(await ann.locator("#room").get_attribute("data-code"))
    await ben.keyboard.press("Enter")
    await is_live(ben)
    await assert_usable(ben)
    await press(ben, "Start")
    await score(ann)
    await expect(game(ben).locator("h1")).to_have_text("Ann 1, Ben 0")
    await ann.frame("gamesite").evaluate("room.send(new Uint8Array([33, 1]))")
    await until(lambda: ben.frame("gamesite").evaluate("window.got?.join() === '33,1'"))
    assert "/join#" in await ben.frame("gamesite").evaluate("room.inviteLink")

    # A move that was made without a connection outlasts a reload, and counts once.
    await ann.evaluate("window.isCut = true; socket.close(3000)")
    await until(lambda: ann.frame("gamesite").evaluate("room.status === 'reconnecting'"))
    await ann.evaluate("addEventListener('message', ({ data }) => (window.kept = data.text))")
    await score(ann)
    await until(lambda: ann.evaluate("window.kept?.includes('points')"))
    await ann.reload()
    await expect(game(ben).locator("h1")).to_have_text("Ann 2, Ben 0")

    # What happens meanwhile arrives when the page is connected again.
    await expect(game(ann).locator("h1")).to_have_text("Ann 2, Ben 0")
    await ann.evaluate("window.isCut = true; socket.close(3000)")
    await ben.frame("gamesite").evaluate("room.send([7])")
    await ann.evaluate("window.isCut = false")
    await until(lambda: ann.frame("gamesite").evaluate("window.got?.join() === '7'"))

    await score(ann)
    await until(lambda: ben.frame("gamesite").evaluate("room.result"))
    await ben.frame("gamesite").evaluate("room.leave()")
    await expect(ben.locator("#ended-message")).to_have_text("You have left this room.")
    await ben.goto(f"/leaderboards/{slug}")
    await expect(ben.locator("tbody th")).to_have_text(["Ann", "Ben You"])
    await expect(ben.get_by_text("Reported by players")).to_be_visible()
    await ben.goto("/me")
    await expect(ben.get_by_text("Reported by players")).to_have_count(2)
    await assert_usable(ben)


# Each attempt gives true if it worked. SITE is the test's own server.
ATTEMPTS = """async (SITE) => {
  const read = async (path, options) =>
    (await fetch(SITE + path, { credentials: "include", ...options })).text();
  const body = JSON.stringify({ game: "Hostile", player_name: "Owned" });
  const attempts = {
    origin: () => origin !== "null",
    cookies: () => document.cookie !== undefined,
    storage: () => localStorage || sessionStorage,
    page: () => parent !== window && parent.document,
    profile: async () => (await read("/me")).includes("boss"),
    admin: async () => (await read("/admin/")).includes("boss"),
    api: () => read("/relay/api/v1/rooms", { method: "POST", body }),
    popup: () => open(SITE + "/admin/"),
    top: () => parent !== window && (top.location = SITE + "/admin/"),
    worker: () => navigator.serviceWorker.register("game.js"),
  };
  const worked = [];
  for (const [name, attempt] of Object.entries(attempts)) {
    try { if (await attempt()) worked.push(name); } catch {}
  }
  const form = new URLSearchParams({ name: "Owned" });
  await read("/me", { method: "POST", mode: "no-cors", body: form }).catch(() => {});
  return worked;
}"""
SNOOP = """
import { Gamesite } from "LIBRARY";
window.heard = [];
const { get, set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
Object.defineProperty(MessagePort.prototype, "onmessage", { get, set(listener) {
  window.port = this;
  set.call(this, (event) => (heard.push(JSON.stringify(event.data)), listener(event)));
} });
if (parent !== window) window.room = await new Gamesite({ game: "Hostile" }).quickJoin();
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>window.ran = true</script></svg>'


@pytest.mark.parametrize("source", ["upload", "address"])
async def test_a_hostile_game_gets_nothing_of_the_administrator_who_plays_it(
    source, site, browser, publisher, boss, tmp_path
):
    slug, manifest = f"hostile-{source}", {"name": "Hostile", "players": {"min": 1}}
    files = {"game.js": SNOOP.replace("LIBRARY", f"{site.url}/gamesite.js"), "a.svg": SVG}
    async with await browser.new_context(base_url=site.url) as context:
        with serving(write_folder(tmp_path, game_files(files, slug=slug, **manifest))) as elsewhere:
            if source == "upload":
                await publisher.add(files, slug, **manifest)
            else:
                await publisher.send(slug, data={"address": elsewhere.url})
            cookies = boss.http.cookies.items()
            await context.add_cookies(
                [{"name": k, "value": v, "url": site.url} for k, v in cookies]
            )
            room, page = await boss.create(slug), await context.new_page()
            async with page.expect_response("**/seat") as claimed:
                await page.goto(room.url)
            token = (await (await claimed.value).json())["token"]
            frame = await until(lambda: page.frame("gamesite"))
            await until(lambda: frame.evaluate("window.port !== undefined"))
            await press(page, "Start")
            await until(lambda: frame.evaluate("window.room !== undefined"))
            assert await frame.evaluate(ATTEMPTS, site.url) == []

            # It has the seat, but neither its key, the creator's powers, nor the page's requests.
            assert await frame.evaluate("room.end().catch((e) => e.code)") == "use_room_page"
            request = "!" + json.dumps({"n": 1, "id": "a", "text": "Forged", "chat": True})
            await frame.evaluate("(data) => port.postMessage({ data })", request)
            await frame.evaluate("room.chat('Real')")
            await expect(page.locator("#chat-log")).to_contain_text("Real")
            await expect(page.locator("#chat-log")).not_to_contain_text("Forged")
            heard = await frame.evaluate("heard.join()")
            assert "welcome" in heard
            assert all(secret not in heard for secret in (token, *boss.http.cookies.values()))

            # Only the game's own frame is listened to.
            await page.evaluate(
                "postMessage({ gamesite: 'open' }, '*', [new MessageChannel().port2])"
            )
            await frame.evaluate("room.setState({ still: 'here' })")
            assert "close" not in await frame.evaluate("heard.join()")

            await page.evaluate("document.onsecuritypolicyviolation = (e) => (window.blocked = e)")
            await frame.evaluate("(url) => { location = url }", f"{site.url}/admin/")
            await until(lambda: page.evaluate("window.blocked?.violatedDirective === 'frame-src'"))
            assert (page.url, len(context.pages)) == (site.url + room.url, 1)

        if source == "upload":
            for path in ("a.svg", "index.html"):
                await page.goto(f"/catalogue/{publisher.current(slug)[0]}/{path}")
                assert await page.evaluate(ATTEMPTS, site.url) == []
            async with page.expect_console_message(lambda line: "form-action" in line.text):
                form = f'<form method="post" action="{site.url}/sign-out"></form>'
                await page.evaluate(
                    "(f) => { document.body.innerHTML = f; document.forms[0].submit() }", form
                )
    # A game at an address can reach the public API, but only as a stranger.
    assert "Owned" not in (await boss.get("/me")).text
    assert (await boss.get("/admin/")).status_code == 200
