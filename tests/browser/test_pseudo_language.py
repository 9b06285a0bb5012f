"""Every page at 360 px in a language with longer texts. What people write here is Greek.

Set SCREENSHOTS to a folder to get a picture of each.
"""

import asyncio
import os
import re
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import Resolver404, URLResolver, get_resolver, resolve
from playwright.async_api import expect

from rooms.games import built_in_games
from tests.support.catalogue import Publisher
from tests.support.moderation import impose
from tests.support.pack_editing import EditedPack
from tests.support.parties import join, start_party
from tests.support.people import Person
from tests.support.projector import quiz_with_pack
from tests.support.pseudo_language import CODE, pseudo, write_pseudo_language
from tests.support.quiz_nights import League
from tests.support.sketch import choose, create_sketch, enter

TEXT_FAULTS = (Path(__file__).parents[1] / "support/text-faults.js").read_text()
PASSWORD = "purple tram ticket"
# By their name, or else their pattern. They give a file, JSON, a fragment or a redirect.
NOT_PAGES = re.compile(
    r"""room_list|notices|set_language|text|play_now|seat|lock|remove|close|report|download|sign_out
    |game_file|branding_file|metrics|library|npm_tarball|gamesite\.npm|league_status
    |new_pack|duplicate_pack|pack_export|import_example|pack_media|pack_small_media
    |packs/import/(read|preview|save|archive)|packs/<uuid:uid>/save|packs/media/for/.*
    |nightwatch_table|nightwatch/sign-on|nightwatch/api/.*
    |rooms/<id:server_id>/(quiz/.*|pictures/.*|party/seat|party/(screen|watch)/<id:room_id>)""",
    re.VERBOSE,
)
QUESTIONS = [
    {
        "text": "Ποιο;",
        "options": ["Άλφα", "Βήτα"],
        "right": [0, 1],
        "needs_all": True,
        "seconds": 90,
    },
    {"type": "true_false", "text": "Αλήθεια;", "answers": ["true"]},
    {"type": "text", "text": "Πού;", "answers": ["Αθήνα"]},
    {"type": "number", "text": "Πόσα;", "answers": ["1500"], "closest": True, "points": 1500},
    {"type": "order", "text": "Σειρά;", "options": ["Ένα", "Δύο", "Τρία"]},
    {"type": "buzzer", "text": "Ποιος;", "answers": ["Όμηρος"]},
    {"type": "poll", "text": "Ξανά;", "options": ["Ναι", "Όχι"]},
    {"type": "bluff", "text": "Είναι ___.", "answers": ["Γάτα"], "options": ["Σκύλος"]},
]
CELLS = "問題\tA\tB\t正解\nΠοιο;\tΆλφα\tΒήτα\tA\nΠού;\tΕδώ\tΕκεί\tΑλλού\n"


def page_routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            if each.app_name != "admin":
                yield from page_routes(each.url_patterns, route)
        elif not hasattr(each.callback, "is_protocol") and not NOT_PAGES.fullmatch(
            each.name or route
        ):
            yield route


class Tour:
    def __init__(self, site, visit):
        self.site, self._visit = site, visit
        self.faults, self.routes = {}, set()

    async def person(self, name):
        return await Person(self.site, headers={"Accept-Language": CODE}).rename(name)

    async def open(self, person, path, **options):
        """A phone with that person's cookies."""
        cookies = [
            {"name": name, "value": value, "url": self.site.url}
            for name, value in person.http.cookies.items()
        ]
        options |= {"storage_state": {"cookies": cookies}, "reduced_motion": "reduce"}
        return await self._visit(
            path, phone=True, script=TEXT_FAULTS, base_url=self.site.url, locale=CODE, **options
        )

    async def check(self, page, name, shows=None):
        if shows:
            await expect(page.locator(shows).first).to_be_visible()
        await page.wait_for_load_state()
        for fault in await page.evaluate("textFaults()"):
            self.faults.setdefault(fault, name)
        if folder := os.environ.get("SCREENSHOTS"):
            await page.screenshot(path=f"{folder}/{re.sub(r'[^a-z0-9]+', '-', name)}.png")
        try:
            self.routes.add(resolve(urlsplit(page.url).path).route)
        except Resolver404:
            assert name == "/nowhere"

    async def pages(self, page, *paths):
        for path in paths:
            assert (await page.goto(path)).ok, path
            await self.check(page, path)

    async def dialogs(self, page, name, which="dialog"):
        for dialog in await page.locator(which).all():
            await dialog.evaluate("(dialog) => dialog.showModal()")
            await self.check(page, f"{name} {await dialog.get_attribute('id')}")
            await dialog.evaluate("(dialog) => dialog.close()")

    async def room(self, page, name, shows):
        """With its side panel closed and open, and its menu."""
        await self.check(page, name, shows)
        await page.click("#side-toggle")
        await self.check(page, f"{name} side")
        await page.click("#side-toggle")
        await self.dialogs(page, name, "#room-menu")


async def submit(page, **fields):
    for name, value in fields.items():
        await page.fill(f"[name={name}]", value)
    async with page.expect_navigation():
        await page.keyboard.press("Enter")


async def site_pages(tour):
    ann = await tour.person("Άννα")
    closed = await (await tour.person("Ζωή")).create(
        "relay", name="Κλειστό", visibility="password", password="secret"
    )
    hidden = await (await tour.person("Ηώ")).create("relay", name="Κρυφό", visibility="unlisted")
    page = await tour.open(ann, "/nowhere")
    await tour.check(page, "/nowhere")
    for room, name in ((closed, "password"), (hidden, "unlisted")):
        await page.goto(room.url)
        await tour.check(page, name)
    await tour.pages(page, *(f"/new/{game.slug}" for game in built_in_games()))
    await tour.pages(page, "/privacy", "/terms", "/imprint", "/developers", "/me/delete")
    await tour.pages(page, "/buzzar/host", "/buzzar/move", "/buzzar/watch", "/recover", "/join")
    await submit(page, code="000")
    await tour.check(page, "wrong code", ".error")
    await tour.pages(page, "/sign-in", "/sign-up")
    await submit(page, username="άννα", password1="123", password2="123")
    await tour.check(page, "weak password", ".error")
    await submit(page, password1=PASSWORD, password2=PASSWORD)
    await tour.check(page, "new recovery code", "#recovery-code")
    tour.site.query(
        """insert into rooms_score (game_id, player_id, points, created_at)
        select g.id, p.id, 1500, datetime() from rooms_game g, rooms_player p
        where g.kind = 'snake' and p.name = 'Άννα'"""
    )
    tour.site.query(
        """insert into rooms_best (game_id, player_id, period, points, scored_at)
        select game_id, player_id, 'week', points, created_at from rooms_score
        where points = 1500"""
    )
    await tour.pages(page, "/me", "/me/password", "/me/recovery-code")
    await tour.pages(page, "/leaderboards/", "/leaderboards/snake", "/")


async def pack_and_quiz(tour):
    owner = await tour.person("Βίκυ")
    pack = await EditedPack.create(owner)
    quiz = await quiz_with_pack(pack, QUESTIONS, "Γύρος", name="Κουίζ")
    url = f"/rooms/{quiz.id}/"
    host = await tour.open(owner, pack.url)
    for number in range(len(QUESTIONS)):
        await host.locator(".question-toggle").nth(number).click()
        await tour.check(host, f"editor {number}")
    await host.get_by_role("button", name=pseudo("Preview")).click()
    await tour.check(host, "editor preview", ".preview-screen")
    await owner.post(f"{pack.url}share")
    await tour.pages(host, "/packs/", f"{pack.url}delete", f"{pack.url}share")
    await tour.pages(host, await host.input_value("#link"), "/packs/starters/bright-sparks")
    await tour.pages(host, "/packs/import/")
    await host.fill("#cells", CELLS)
    await host.click("#paste-form button")
    await tour.check(host, "import preview", "#problems li")

    await host.goto(f"{url}host")
    phone = await tour.open(await tour.person("Γιώργος"), f"/join#{quiz.code}")
    await tour.check(phone, "quiz join", "#join")
    await phone.click("#join-button")
    screen = await tour.open(owner, f"{url}projector")
    await expect(phone.locator("#seat")).to_be_visible()
    control, dora = await quiz.host(), await quiz.player("Δώρα")
    pages = {"host": host, "phone": phone, "projector": screen}

    for number in count():
        await asyncio.gather(
            *(tour.check(page, f"{key} {number:02}") for key, page in pages.items())
        )
        if control.state.get("finished"):
            break
        before = await phone.inner_html("#seat")
        await control.do("advance")
        await phone.wait_for_function("(before) => seat.innerHTML !== before", arg=before)
        if (await control.look())["inputEnabled"]:
            await dora.attempt("buzz")
            await dora.attempt("answer", text="1")
    for name, page in pages.items():
        await tour.dialogs(page, name, "dialog:not(#report)")
    await screen.close()
    await tour.pages(
        host, *(f"{url}results?show={each}" for each in ("questions", "players", "grid"))
    )
    await tour.pages(host, f"{url}results?show=answers&player={dora.id}")
    await phone.goto(f"{url}results")
    await tour.check(phone, "results key")


async def league_and_live_quiz(tour):
    owner = await tour.person("Ελένη")
    league = await League.create(owner, "Λίγκα")
    quiz, control = await league.play(
        (None, "Θάνος", 1500, "Μπλε"), (None, "Ίρις", 2, "Ροζ"), teams=["Μπλε", "Ροζ"]
    )
    tour.site.query("update rooms_server set name = 'Βραδιά' where id = ?", quiz.id)
    page = await tour.open(owner, "/leagues/")
    await tour.check(page, "/leagues/")
    await tour.pages(page, league.url, f"{league.url}print", f"{league.url}settings")
    await tour.pages(page, *await league.nights(), (await league.entry("Θάνος"))[0])
    await tour.pages(page, league.share_path)
    await tour.pages(page, f"/leagues/rooms/{quiz.id}")
    await page.goto(f"/join#{(await League.create(owner, 'Νέα')).code}")
    await tour.check(page, "league tonight", "#tonight")

    await control.do("resume")
    await control.do("nextRound", questionType="Buzz", question="Ποιος;", seconds=90)
    await page.goto(quiz.url)
    await page.click("#join-button")
    await tour.check(page, "live team choice", "#team-choice")
    await page.locator("#team-buttons button").first.click()
    await page.locator("#buzzer").dispatch_event("pointerdown")
    await tour.check(page, "live buzz", "#status[data-tone=turn]")
    await page.goto(f"{quiz.url}host")
    await tour.check(page, "live host", "#verdicts")
    for button in ("#edit-teams", "#ask-finish", "#players button"):
        await page.locator(button).first.click()
        await tour.check(page, f"live {button}", "dialog[open]")
        await page.keyboard.press("Escape")


async def games(tour, boss):
    kim, leo = await tour.person("Κίμων"), await tour.person("Λέων")
    page = await tour.open(kim, (await kim.create("snake", name="Φίδι")).url)
    await tour.room(page, "snake", "#own-standing")
    await tour.dialogs(page, "snake")
    await page.goto(f"{page.url}?watch")
    await tour.check(page, "snake watching", "#seat-offer")

    await page.goto((await kim.create("simplecity", name="Πόλη")).url)
    await expect(page.locator("#rank")).not_to_be_empty()
    await tour.room(page, "city", "#play")
    await tour.dialogs(page, "city", "#confirm-restart")

    await page.goto((await kim.create("relay", name="Ρελέ")).url)
    await tour.check(page, "relay about", "a[href='?console']")
    await page.click("a[href='?console']")
    await tour.room(page, "relay", "#members li")

    slug = await Publisher(boss).add(name="Μονομαχία", description="Για δύο.")
    await page.goto((await kim.create(slug, name="Δύο", limit=2)).url)
    await tour.room(page, "catalogue", "#waiting-room")

    await tour.pages(page, "/nightwatch/")
    await tour.dialogs(page, "nightwatch")
    for role, opponent, phase in (
        ("Thief", "friend", "Table"),
        ("Guard", "computer", "Prepare"),
        ("Thief", "computer", "Countdown"),
    ):
        made = await kim.post("/nightwatch/table", role=role, opponent=opponent, level="N_Park")
        await page.goto(made.headers["Location"])
        await expect(page.locator("#members li").first).to_be_attached()
        await page.keyboard.press("Escape")
        await tour.check(page, f"nightwatch {phase}", f"#arena[data-phase={phase}]")
    await tour.room(page, "nightwatch", "#arena")

    words = ", ".join(f"λέξη{letter * 3}" for letter in "βγδζθκλμνξ")
    room = await create_sketch(kim, name="Σκίτσο", rounds=1, words=words, only_own_words="on")
    await page.goto(room.url)
    await tour.check(page, "sketch waiting", "#waiting-room")
    other = await enter(leo, room)
    await page.click("#start")
    await tour.check(page, "sketch choosing", "#choices button")
    await page.locator("#choices button").first.click()
    await tour.room(page, "sketch drawing", "#tools")
    await page.click("#give-up")
    [word, *_] = await choose(other, 2)
    await tour.check(page, "sketch guessing", "#hint")
    await page.fill("#chat-text", word)
    await page.keyboard.press("Enter")
    await tour.check(page, "sketch results", "#results")


async def party(tour):
    [mia] = await start_party(tour.site, "Μία")
    page = await tour.open(await tour.person("Νίκος"), f"/join#{mia.party.code}")
    await tour.check(page, "party join", "#member-form")
    await page.click("#member-form .primary")
    await tour.check(page, "party guest", "#standings li")
    view = await mia.sees(lambda view: len(view["standings"]) == 2)
    [nikos] = [row["id"] for row in view["standings"] if row["id"] != mia.id]
    olga = await join(tour.site, mia.party, "Όλγα")
    screen = await tour.open(mia, f"{mia.party.url}party/screen")
    await tour.check(screen, "party screen", "#standings li")
    await mia.do("passlead", member=nikos)
    await tour.check(page, "party leader", "#picker")
    await tour.dialogs(page, "party")
    await page.click("#call-vote")
    await tour.check(page, "party vote", "#ballot")
    await tour.check(screen, "party screen vote", "#ballot")
    await page.click("#cancel")
    await page.locator("#games button", has_text=pseudo("Snake")).click()
    await page.click("dialog[open] [value=play]")
    await tour.check(page, "party game", "#party-button")
    await tour.dialogs(page, "party game", "#party-dialog")
    # The short game waits for these two, so it cannot end before its page has been checked.
    game = (await mia.sees(lambda view: view["current"]))["current"]
    for guest in (mia, olga):
        await guest.follow(game)
    await expect(page.locator("#show-podium")).to_be_attached(timeout=30_000)
    await tour.check(page, "party result", "#standings .points")
    await page.click("#show-podium")
    await tour.check(page, "party podium", "#party-podium")
    await tour.check(screen, "party screen podium", "#party-podium")
    await asyncio.gather(page.close(), screen.close())  # Confetti is costly to draw.


async def moderation(tour, boss):
    pest = await tour.person("Πέτρος")
    room = await pest.create("snake", name="Φασαρία")
    page = await tour.open(pest, room.url)
    await expect(page.locator("#own-standing")).to_be_visible()
    await boss.ask(f"{room.url}report", reason="spam")
    [(player,)] = tour.site.query("select id from rooms_player where name = 'Πέτρος'")
    await impose(boss, "ban", "Φασαρία", player=player)
    await tour.check(page, "sent out", "#ended")
    await page.reload()
    await tour.check(page, "banned")

    page = await tour.open(boss, "/admin/")
    await tour.pages(page, "/admin/", f"/admin/moderation/sanction/impose/mute?player={player}")
    tour.site.query("update auth_user set is_superuser = 0")
    await tour.pages(page, "/setup")


async def test_no_page_has_english_or_text_that_is_cut_off(start_site, visit, tmp_path):
    write_pseudo_language(tmp_path)
    short = {"group_wait_seconds": 90, "group_game_seconds": 2, "party_result_seconds": 1}
    site = await start_site(locale=tmp_path, unlimited_ips="127.0.0.1", **short)
    tour, boss = Tour(site, visit), await Person(site).sign_in_as_admin()
    site.query("update auth_user set username = 'αρχηγός'")
    await boss.rename("Αρχηγός")
    for slug in ("terms", "imprint"):
        page = f"/admin/branding/legalpage/{slug}/change/"
        assert (await boss.post(page, text="Κείμενο")).status_code == 302

    async with asyncio.TaskGroup() as tours:
        for part in (site_pages, pack_and_quiz, league_and_live_quiz, party):
            tours.create_task(part(tour))
        tours.create_task(games(tour, boss))
    await moderation(tour, boss)

    assert not tour.faults, "\n".join(f"{name}: {fault}" for fault, name in tour.faults.items())
    assert set(page_routes(get_resolver().url_patterns)) - tour.routes == set()
