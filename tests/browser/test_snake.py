import asyncio
import json
import re
from itertools import combinations
from uuid import uuid4

from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.pages import assert_usable, create_room, from_menu, is_live, press
from tests.support.waiting import until

KEYS = {"north": "ArrowUp", "east": "KeyD", "south": "ArrowDown", "west": "KeyA"}
SWIPES = {"north": (0, -80), "east": (80, 0), "south": (0, 80), "west": (-80, 0)}


def follow_snakes(page):
    """The latest dots of each snake, as the page's socket hears them."""
    snakes = {}

    def hear(text):
        message = json.loads(text)
        if (
            message.get("type") == "game"
            and (piece := message["payload"]["payload"])["type"] == "snake"
        ):
            snakes[piece["id"]] = piece["dots"]

    page.on("websocket", lambda socket: socket.on("framereceived", hear))
    return snakes


async def swipe(page, direction):
    touch = await page.context.new_cdp_session(page)
    (dx, dy), x, y = SWIPES[direction], 180, 320
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        points = [{"x": x + dx * share, "y": y + dy * share}]
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


async def test_two_people_play_from_the_lobby_on(visit):
    name = f"Pit {uuid4().hex[:6]}"
    ada, ben = await visit("/"), await visit(f"/?q={name}", phone=True)
    await is_live(ben)
    seen_by = {ada: follow_snakes(ada), ben: follow_snakes(ben)}
    await ada.get_by_role("link", name="Playing as").click()
    await ada.get_by_label("Your name").fill("Ada <b>")
    await press(ada, "Save")
    await ada.get_by_role("link", name="New Snake room").click()
    await ada.get_by_label("Room name").fill(name)
    await ada.get_by_label("Board", exact=True).select_option("huge")
    await ada.get_by_label("Speed").select_option("classic")
    await ada.get_by_label("Computer snakes").uncheck()
    await press(ada, "Create room")

    card = ben.get_by_role("link", name=name)
    await expect(card).to_contain_text("1/8")
    await card.click()
    await expect(ben.locator("#members li")).to_have_count(2)
    await expect(ben.locator("#members")).to_contain_text("Ada <b>")

    async def turns(page, other, steer):
        own = int(await until(lambda: page.locator("#board").get_attribute("data-snake")))

        def goes_across():
            head, neck = seen_by[other][own][:2]
            return head[1] == neck[1]

        await until(lambda: own in seen_by[other])
        across = goes_across()
        await steer("north" if across else "west")
        await until(lambda: goes_across() != across)

    await turns(ada, ben, lambda direction: ada.keyboard.press(KEYS[direction]))
    await turns(ben, ada, lambda direction: swipe(ben, direction))

    await ada.keyboard.press("Enter")
    await ada.keyboard.type("wasd <img src=x>")
    await ada.keyboard.press("Enter")
    await expect(ben.locator("#chat-log")).to_contain_text("Ada <b> wasd <img src=x>")
    await ben.get_by_role("link", name="Leave").click()
    await expect(ada.locator("#members li")).to_have_count(1)


async def test_a_reload_resumes_the_same_snake(visit):
    page = await visit("/")
    await create_room(page, "snake", "Reloaded", size="huge", speed="classic")
    snake = await until(lambda: page.locator("#board").get_attribute("data-snake"))
    await page.reload()
    await expect(page.locator("#board")).to_have_attribute("data-snake", snake)
    await expect(page.locator("#member-count")).to_have_text("1/8")


async def test_a_snake_outlasts_a_cut_on_a_slow_network_and_still_steers(site, visit):
    async with Proxy(site.port, delay=0.05) as proxy:
        page = await visit("/", base_url=proxy.url)
        snakes = follow_snakes(page)
        await page.goto("/new/snake")
        await page.get_by_label("Board", exact=True).select_option("huge")
        await page.get_by_label("Speed").select_option("classic")
        await page.get_by_label("Computer snakes").uncheck()
        await press(page, "Create room")
        own = int(await until(lambda: page.locator("#board").get_attribute("data-snake")))
        await page.evaluate("delete document.getElementById('board').dataset.snake")
        proxy.cut()
        await expect(page.locator("#board")).to_have_attribute("data-snake", str(own))

        def goes_across():
            return snakes[own][0][1] == snakes[own][1][1]

        across = goes_across()
        await page.keyboard.press(KEYS["north" if across else "west"])
        await until(lambda: goes_across() != across)


async def test_one_press_puts_a_lone_visitor_among_computers(start_site, visit):
    page = await visit((await start_site()).url, phone=True)
    await page.get_by_role("button", name=re.compile("Play now.*Snake")).click()
    await expect(page.locator("#board")).to_have_attribute("data-snake", re.compile(r"\d"))
    await expect(page.locator("#members .tag", has_text="computer")).to_have_count(4)
    await expect(page.locator("#member-count")).to_have_text("1/8")
    assert (await page.locator("#board").bounding_box())["height"] > 740 * 2 / 3

    await page.keyboard.press("ArrowUp")
    await from_menu(page, "Turn sound off")
    await page.reload()
    await page.keyboard.press("ArrowUp")
    await expect(page.locator("#sound")).to_have_text("Turn sound on")


async def test_a_full_room_is_watched_until_a_seat_is_free(alice, visit):
    room = await alice.create("snake", limit=1, size="huge", round_seconds=60, computers=True)
    seated = await alice.enter(room)
    page = await visit(room.url, phone=True)
    await expect(page.get_by_text("This room is full, so you are watching.")).to_be_visible()
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d"))
    await press(page, "Next snake")
    await assert_usable(page)
    await seated.close()
    await page.get_by_role("link", name="Take a seat").click()
    await expect(page.locator("#members .tag", has_text="you")).to_be_visible()
    await from_menu(page, "Just watch")
    await expect(page.get_by_text("You are watching. A seat is free.")).to_be_visible()
    await expect(page.locator("#member-count")).to_have_text("0/1")


async def scripted_room(alice, visit, **options):
    """A page whose socket says only what the test tells it."""
    room = await alice.create("snake")
    page = await visit("/", **options)
    connected = asyncio.get_running_loop().create_future()
    await page.route_web_socket(f"**{room.socket_path}", connected.set_result)
    await page.goto(room.url)
    socket = await connected

    def tell(kind, payload):
        socket.send(json.dumps({"type": "player", "payload": {"type": kind, "payload": payload}}))

    return page, tell


async def test_the_page_shows_a_death_and_a_podium(alice, visit):
    page, tell = await scripted_room(alice, visit)
    tell("size", {"width": 24, "height": 24})
    tell("ranking", [{"member": "b", "snake": 7, "score": 2, "best": 2}])
    tell("death", {"score": 1, "cause": "snake", "by": "Ben", "snake": 7, "at": [3, 3]})
    tell("countdown", 3)
    told = "You ran into Ben. You had 1 point. It takes 22 to eat them."
    await expect(page.locator("#respawn")).to_contain_text(told)
    place = {"rank": 1, "member": "c", "name": "Boa", "points": 9, "computer": True}
    tell("round", {"number": 2, "seconds": 10, "podium": [place]})
    await expect(page.get_by_role("heading", name="Round 2 is over")).to_be_visible()
    await expect(page.locator("#podium li")).to_have_text(["19 pointsBoacomputer"])
    await assert_usable(page)


# Records where each picture is drawn on the board, during the latest frame.
WATCH_LABELS = """() => {
  const context = document.getElementById("board").getContext("2d");
  const {drawImage, restore} = CanvasRenderingContext2D.prototype;
  context.restore = () => { window.labels = []; restore.call(context); };
  context.drawImage = (picture, x, y, ...rest) => {
    window.labels?.push([x, y, x + picture.width, y + picture.height]);
    drawImage.call(context, picture, x, y, ...rest);
  };
}"""
OLD_SAFARI = """
  delete CanvasRenderingContext2D.prototype.roundRect;
  delete Path2D.prototype.roundRect;
  for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }});
  }
"""


async def test_it_plays_without_round_rect_or_storage_and_chat_is_in_view_on_a_phone(alice, visit):
    room = await alice.create("snake", size="huge")
    page = await visit("/", phone=True)
    await page.add_init_script(OLD_SAFARI)
    await page.goto(room.url)
    await expect(page.locator("#member-count")).to_have_text("1/8")
    await (await alice.enter(room)).send({"type": "broadcast", "payload": "Mind the wall"})
    await expect(page.get_by_text("Mind the wall").last).to_be_in_viewport()
    await expect(page.locator("#board")).to_have_attribute("data-snake", re.compile(r"\d"))
    await expect(page.locator("#ranking-note")).to_contain_text("Not for the leaderboard")


async def test_the_names_of_snakes_side_by_side_do_not_overlap(alice, visit):
    page, tell = await scripted_room(alice, visit, phone=True)
    snakes = [{"type": "snake", "id": n, "dots": [[9 + n, 9], [9 + n, 10]]} for n in range(1, 5)]
    tell("size", {"width": 24, "height": 24})
    tell("objects", snakes)
    names = [{"name": f"Rattlesnake {n}", "colour": n} for n in range(1, 5)]
    standing = {"score": 3, "best": 14}
    tell(
        "ranking",
        [standing | {"member": str(n), "snake": n, "computer": c} for n, c in enumerate(names, 1)],
    )
    await page.evaluate(WATCH_LABELS)
    drawn = await page.wait_for_function("() => window.labels?.length === 4 && [...labels]")
    for a, b in combinations(await drawn.json_value(), 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]

    await press(page, "Players and more")
    row = page.locator("#members li", has_text="Rattlesnake 1")
    score, best = [await row.locator(tag).bounding_box() for tag in ("strong", "small")]
    assert best["y"] >= score["y"] + score["height"] - 1
    assert await row.locator(".name").evaluate("(name) => name.scrollWidth <= name.clientWidth")
