import json
from random import Random

from playwright.async_api import expect

from nightwatch import assets
from nightwatch.rules.heist import Heist
from nightwatch.rules.tilemap import STEPS
from tests.support.nightwatch import upload_cellar
from tests.support.pages import assert_usable, is_live, press
from tests.support.site import ADMIN
from tests.support.waiting import until

RANKED = "select ranked from rooms_score where server_id = ?"


def follow(page):
    """The latest of each message, as the page's socket hears them."""
    latest = {}
    page.on("websocket", lambda s: s.on("framereceived", lambda t: latest.update(json.loads(t))))
    return latest


async def reaches(page, phase):
    await expect(page.locator("#arena")).to_have_attribute("data-phase", phase)


async def choose(page, role, key):
    await page.get_by_role("radio", name=role, exact=True).check()
    for box in await page.locator("[name=level]").all():
        await box.set_checked(await box.get_attribute("value") == key)


async def push_stick(page, dx, dy):
    touch = await page.context.new_cdp_session(page)
    box = await page.locator("#stick").bounding_box()
    point = {"x": box["x"] + box["width"] / 2 + dx, "y": box["y"] + box["height"] / 2 + dy}
    await touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    return lambda: touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


async def test_two_pages_find_each_other_and_play_a_match_and_its_rematch(visit, site, boss):
    key = await upload_cellar(boss)
    ada, ben = await visit("/nightwatch/"), await visit("/nightwatch/", phone=True)
    adas, bens = follow(ada), follow(ben)
    await assert_usable(ben)
    for page, role in ((ada, "Thief"), (ben, "Guards")):
        await choose(page, role, key)
        await press(page, "Quick match")
    await reaches(ben, "Prepare")
    assert f"Quick match: {key[2:]}" in (await site.http.get("/rooms/?game=nightwatch")).text

    # The level is 12 tiles wide, and its middle is the canvas's. This is the tile at 7, 3.
    await expect(ben.get_by_role("button", name="Guard 1")).to_be_visible()
    await expect(ada.locator("#smoke")).not_to_contain_text("×")
    box = await ben.locator("#board").bounding_box()
    tile = box["width"] / 12
    await ben.touchscreen.tap(box["x"] + 7.5 * tile, box["y"] + box["height"] / 2 + tile)
    await ben.reload()
    await expect(ben.get_by_role("button", name="Guard 1")).to_be_visible()
    await press(ben, "Start the watch")
    assert (await until(lambda: adas.get("N_Init")))["Positions"] == [[7, 3]]
    await reaches(ada, "Countdown")
    await expect(ada.locator("#smoke")).to_contain_text("×2")
    await ada.keyboard.down("KeyD")
    await expect(ada.get_by_role("heading", name="You win!")).to_be_visible()
    await ada.keyboard.up("KeyD")
    await expect(ben.get_by_role("heading", name="You lose")).to_be_visible()
    assert "Thief" not in bens["N_State"]
    await ben.reload()
    await expect(ben.get_by_role("heading", name="You lose")).to_be_visible()
    await expect(ben.locator("#score")).to_contain_text("as the guards. Not for the leaderboard")
    await expect(ben.locator("#next-match")).to_have_text("Next match, with roles swapped")
    await assert_usable(ben)

    await ada.get_by_role("button", name="Rematch").dblclick(delay=60)
    await press(ben, "Rematch")
    await expect(ada.get_by_role("button", name="Guard 1")).to_be_visible()
    await ada.keyboard.press("ArrowLeft")
    await ada.keyboard.press("Enter")
    await reaches(ben, "Play")
    assert bens["N_Init"]["Positions"] == [[8, 3]]
    await ada.reload()
    await reaches(ada, "Play")
    await assert_usable(ada)
    let_go = await push_stick(ben, 0, 30)
    await until(lambda: bens["N_State"]["Thief"]["Y"] > 140)
    await let_go()
    await ada.keyboard.down("ArrowLeft")
    await expect(ada.locator("#reason")).to_contain_text("The thief was caught.")
    await expect(ada.locator("#note-Thief")).to_have_text("2 wins")
    room = int(ada.url.split("/")[-2])
    await until(lambda: site.query(RANKED, room) == [(False,)] * 4)


async def test_a_lone_visitor_plays_the_computer_and_a_friend_can_be_invited(visit):
    ada = await visit("/nightwatch/", color_scheme="dark")
    heard = follow(ada)
    await choose(ada, "Guards", "N_Prison")
    await press(ada, "Play the computer")
    await expect(ada.get_by_role("button", name="Guard 4")).to_be_visible()
    await ada.keyboard.press("Enter")
    await reaches(ada, "Play")
    await ada.keyboard.press("Digit3")
    await until(lambda: heard["N_State"]["Steered"] == 2)

    await ada.goto("/nightwatch/")
    await press(ada, "Invite a friend")
    ben = await visit(await ada.locator("#invite-link").input_value())
    await is_live(ben)
    await expect(ada.locator("#invite")).to_be_hidden()
    await expect(ada.locator("#next-caveat")).to_contain_text("this room is not public")
    await ben.get_by_role("radio", name="Museum").check()
    await expect(ada.locator("#backdrop")).to_have_attribute("data-drawn", "N_Museum")
    await assert_usable(ada)

    for page in (ada, ben):
        await press(page, "Ready")
    await reaches(ben, "Prepare")
    await ada.get_by_role("button", name="Remove").click()
    await expect(ben.locator("#ended")).to_contain_text("removed you")
    await expect(ben.locator("#ended")).to_contain_text("You win!")


async def test_a_win_against_the_computer_says_that_it_is_not_saved(visit, boss):
    # The way out is too near the thief for a post, and the guard cannot get there.
    key = await upload_cellar(boss, f"T$X{'#' * 9} {'#' * 12} {'#' * 9}.<.")
    ada = await visit("/nightwatch/")
    await choose(ada, "Thief", key)
    await press(ada, "Play the computer")
    await reaches(ada, "Countdown")
    await ada.keyboard.down("KeyD")
    await expect(ada.get_by_role("heading", name="You win!")).to_be_visible()
    await expect(ada.locator("#score")).to_contain_text("points as the thief. Not saved")


async def test_staff_see_a_preview_of_the_level_that_they_upload(visit):
    page = await visit("/admin/nightwatch/uploadedlevel/add/")
    for name, value in ADMIN.items():
        await page.fill(f"[name={name}]", value)
    await press(page, "Log in")
    text = assets.BUILT_IN_FILES["N_Museum"].read_text().replace('"Museum"', '"Annexe"')
    file = {"name": "annexe.lif", "mimeType": "text/plain", "buffer": text.encode()}
    await page.set_input_files("[name=file]", file)
    await press(page, "Save")
    await expect(page.locator("canvas")).to_have_attribute("data-drawn", "N_Annexe")


PREDICT = """async ({orders, states, lead}) => {
  const {loadLevel} = await import("/static/nightwatch/assets.js");
  const {Prediction} = await import("/static/nightwatch/prediction.js");
  const own = new Prediction(await loadLevel("N_Prison"), "Thief", states[0]);
  return orders.map((order, tick) => {
    if (tick >= lead) own.onState(states[tick - lead], tick);
    if (order) own.addInput({...order, actor: 0}, tick + 0.5);
    const [{X, Y}] = own.positions(tick + 1, Infinity);
    return [X, Y];
  });
}"""


async def test_a_page_knows_at_once_where_the_server_will_put_its_thief(visit):
    level, rng = assets.built_in_levels()["N_Prison"], Random(1)
    heist = Heist(level, level.guards)
    orders, states, truth = [], [], []
    for _ in range(1500):
        spot = {"X": heist.thief.x, "Y": heist.thief.y}
        states.append({"Tick": heist.tick, "Thief": spot, "Guards": [], "Pace": heist.run_speed})
        order = {"direction": rng.choice(list(STEPS)), "speed": rng.choice(["Idle", "Walk", "Run"])}
        orders.append(order if rng.random() < 0.15 else None)
        if orders[-1]:
            heist.steer("Thief", **order)
        heist.step()
        truth.append([heist.thief.x, heist.thief.y])
    page = await visit("/nightwatch/")
    # The page hears each state three ticks late, as at a round trip of 150 ms.
    assert await page.evaluate(PREDICT, {"orders": orders, "states": states, "lead": 3}) == truth
    assert len({tuple(spot) for spot in truth}) > 100
