import json
from uuid import uuid4

from playwright.async_api import expect

from tests.support.pages import create_room, is_live, press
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
    await press(ada, "Save name")
    await ada.get_by_role("link", name="New Snake room").click()
    await ada.get_by_label("Room name").fill(name)
    await ada.get_by_label("Board", exact=True).select_option("huge")
    await ada.get_by_label("Speed").select_option("classic")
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
    await expect(page.locator("#members li")).to_have_count(1)
