"""The site at https://host/games, behind the real nginx."""

import re
from types import SimpleNamespace

from playwright.async_api import expect

from tests.support.buzzar import Quiz
from tests.support.pages import is_live, press

# The host's other site has a cookie of the same name.
FOREIGN_COOKIE = "document.cookie = `csrftoken=${'a'.repeat(32)}; path=/`"
PLAY = """async () => {
  const { Gamesite } = await import("/games/gamesite.js");
  const room = await new Gamesite({ game: "Under a path", version: "1" }).quickJoin();
  await room.setState({ level: 2 });
  return room.state;
}"""


async def test_pages_sockets_the_library_and_invites_work_under_a_path(
    behind_nginx, start_site, visit
):
    nginx = await behind_nginx(start_site, path="/games")
    home = f"{nginx.url}/games"
    http = nginx.client()
    http.base_url = home
    quiz = await Quiz.create(SimpleNamespace(http=http))

    host = await visit(f"{home}/buzzar/host#{quiz.code}.{quiz.key}", ignore_https_errors=True)
    await is_live(host)
    invite = await host.locator("#invite input").first.input_value()
    assert invite == f"{home}/join#{quiz.code}"
    phone = await visit(home, phone=True, ignore_https_errors=True)
    await phone.evaluate(FOREIGN_COOKIE)
    await phone.goto(invite)
    await phone.get_by_label("Your name").fill("Ann")
    await press(phone, "Join the quiz")
    await expect(phone.locator("#you-name")).to_have_text("Ann")
    await host.keyboard.press("n")
    await expect(phone.locator("#buzzer")).to_have_text("Buzz!")
    await phone.keyboard.press("Space")
    await expect(phone.locator("#status")).to_contain_text("1st")
    await host.keyboard.press("r")
    await expect(phone.locator("#you-points")).to_have_text("1")
    assert {each["path"].rstrip("/") for each in await host.context.cookies()} == {"/games"}

    await phone.goto(home)
    assert await phone.evaluate(PLAY) == {"level": 2}
    games = await phone.locator('a[href*="/new/"]').evaluate_all("all => all.map((a) => a.href)")
    assert len(games) > 3
    for game in games:
        await phone.goto(game)
        await phone.locator("main form button.primary").last.click()
        await is_live(phone)

    # The log has each request's first segment below the path, or - for one outside it.
    # nginx itself redirects /games to /games/.
    assert set(re.findall(r" - (\d+) ", nginx.logs())) == {"301"}
    assert (await nginx.workers[0].http.get("/healthz")).status_code == 200
