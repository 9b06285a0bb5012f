from playwright.async_api import expect

from tests.support.buzzar import Quiz
from tests.support.pages import assert_usable, is_live, press


async def test_a_host_runs_two_nights_and_a_player_returns_by_the_same_code(site, visit):
    host = await visit("/leagues/")
    await host.get_by_label("League name").fill("Friday league")
    await press(host, "Create league")
    code, league_url = await host.locator("#league-code").inner_text(), host.url

    async def start_night():
        await host.goto(league_url)
        await host.get_by_role("link", name="Start tonight’s quiz").click()
        await press(host, "Create room")
        await is_live(host)
        key = await host.evaluate(
            "localStorage[`secret quiz host ${document.querySelector('[data-uid]').dataset.uid}`]"
        )
        return await Quiz(site, code, key).host()

    phone = await visit("/", phone=True)
    await phone.clock.install()
    await phone.goto(f"/join#{code}")
    await expect(phone.get_by_role("heading", name="No quiz is running")).to_be_visible()
    night = await start_night()
    await night.do("setTeams", teams=["Red", "Blue"])
    await phone.clock.fast_forward(10_000)
    await phone.get_by_label("Your name").fill("Ann")
    await press(phone, "Join the quiz")
    await press(phone, "Red")
    state = await night.sees(lambda state: any(each["team"] for each in state["participants"]))
    await night.do("renameParticipant", userId=state["participants"][0]["id"], alias="Annie")
    await night.do("addPoints", userId=state["participants"][0]["id"], points=7)
    await night.do("finish")

    await phone.goto(f"/join#{code}")
    await expect(phone.get_by_role("row", name="Annie")).to_have_text("1 Annie You 1 7 7")
    await assert_usable(phone)
    await press(phone, "Check again")
    await expect(phone.get_by_role("heading", name="No quiz is running")).to_be_visible()
    await start_night()
    await phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(phone.get_by_label("Your name")).to_have_value("Annie")
    await press(phone, "Join the quiz")
    await press(phone, "Red (your team last time)")


async def test_whoever_has_opened_a_host_link_gets_the_results_without_a_key_in_a_url(site, visit):
    quiz = await Quiz.create(site)
    await quiz.join("Ann")
    page, urls = await visit(f"/buzzar/host#{quiz.code}.{quiz.key}", phone=True), []
    await is_live(page)
    page.on("request", lambda request: urls.append(request.url))
    await page.goto(f"/rooms/{quiz.id}/results?show=players")
    await expect(page.get_by_role("link", name="Ann")).to_be_visible()
    await assert_usable(page)
    assert quiz.key not in str(urls)
