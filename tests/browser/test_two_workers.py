"""Pages, while their workers die and restart."""

from playwright.async_api import expect

from bench.harness.proxy import Proxy
from tests.support.buzzar import Quiz
from tests.support.pages import is_live, press
from tests.support.relay import call, create_room, join, room_id


async def test_pages_resume_by_themselves_after_kill_9_of_their_rooms_owner(start_cluster, visit):
    owner, other = (await start_cluster(lease_seconds=3)).workers
    room = await create_room(owner)
    await join(owner, room)
    await call(other, f"room/data/{room['uid']}", {"data": {"turn": 7}})
    async with Proxy(owner.port) as balancer:
        path = f"/rooms/{room_id(owner, room)}/?console"
        near, far = await visit(balancer.url + path), await visit(other.url + path)
        for page in (near, far):
            await expect(page.locator("#members li")).to_have_count(3)
            await page.evaluate("window.neverReloaded = true")

        await owner.kill()
        balancer.target_port = other.port
        for page in (near, far):
            await expect(page.locator("#members li")).to_have_count(2)
            await is_live(page)
            assert await page.evaluate("window.neverReloaded")
        await near.get_by_label("Message", exact=True).fill("42")
        await press(near, "Send")
        await expect(far.locator("#messages code")).to_have_text("42")
    assert (await join(other, room)).connected["room"]["data"] == {"turn": 7}


async def test_a_rolling_restart_in_mid_quiz_needs_nothing_from_the_players(
    behind_nginx, start_cluster, visit
):
    # A lease this long would time the test out, if anybody had to wait for it.
    nginx = await behind_nginx(start_cluster, lease_seconds=600)
    quiz = await Quiz.create(nginx)

    async def phone_of(name):
        phone = await visit(f"{nginx.url}/join#{quiz.code}", phone=True, ignore_https_errors=True)
        await phone.get_by_label("Your name").fill(name)
        await press(phone, "Join the quiz")
        await expect(phone.locator("#you-name")).to_have_text(name)
        return phone

    host = await visit(f"{nginx.url}/buzzar/host#{quiz.code}.{quiz.key}", ignore_https_errors=True)
    ann, ben = await phone_of("Ann"), await phone_of("Ben")
    await host.keyboard.press("n")

    for worker, phone, place in zip(nginx.workers, (ann, ben), ("1st", "2nd"), strict=True):
        await expect(phone.locator("#buzzer")).to_have_text("Buzz!")
        worker.process.terminate()
        await phone.keyboard.press("Space")
        await press(host, "Give Ben a point")
        assert await worker.exit_status() == 0
        await worker.start()
        await expect(phone.locator("#status")).to_contain_text(place)

    await host.keyboard.press("r")
    await expect(ann.locator("#status")).to_contain_text("Right! +1")
    await expect(ben.locator("#you-points")).to_have_text("2")
    assert [(row["Player"], row["Points"]) for row in await quiz.table("ledger")] == [
        ("Ben", "1"),
        ("Ben", "1"),
        ("Ann", "1"),
    ]
