"""An evening on one code: Sketch, Snake and a quiz, with a big screen."""

import asyncio
import json

from playwright.async_api import expect

from bench.harness.proxy import Proxy
from rooms.parties.rules import points_for
from tests.support import short_pauses
from tests.support.pages import assert_usable, from_menu, is_live, press

CELLS = "Question\tA\tB\tAnswer\tSeconds\nWhich is a planet?\tMars\tParis\tA\t90\n"
SHORT = {"group_game_seconds": 1, "party_result_seconds": 2, "party_break_seconds": 1}


async def write_pack(page):
    await page.get_by_label("Or paste cells").fill(CELLS)
    await press(page, "Read the cells")
    await page.get_by_label("Title").fill("Planets")
    await press(page, "Import 1 question")
    await expect(page.locator(".question-toggle")).to_be_visible()


async def give_name(page, name, button):
    await page.get_by_label("Your name").fill(name)
    await press(page, button)
    await expect(page.locator("#standings")).to_contain_text(name)


async def enqueue(leader, game, **choices):
    await leader.locator("#games button", has_text=game).click()
    for name, label in choices.items():
        await leader.locator(f"dialog[open] [name={name}]").select_option(label=label)
    await press(leader, "Add to queue")
    await expect(leader.locator("#queue")).to_contain_text(game)
    await leader.mouse.move(0, 0)


async def play_sketch(pages, frames):
    """Everybody draws once. Nobody is sent the word before they have guessed it."""
    waiting = list(pages)
    while waiting:
        choosing = {
            asyncio.create_task(page.locator("#choices button").first.wait_for()): page
            for page in waiting
        }
        [done], others = await asyncio.wait(choosing, return_when=asyncio.FIRST_COMPLETED)
        for task in others:
            task.cancel()
        waiting.remove(drawer := choosing[done])
        guessers = [page for page in pages if page is not drawer]
        await drawer.locator("#choices button").first.click()
        await expect(drawer.locator("#tools")).to_be_visible()
        word = await drawer.locator("#word").text_content()
        assert word in short_pauses.WORDS
        assert word in "".join(frames[drawer])
        frames[drawer].clear()  # The words that they did not choose may come up again.
        for page in guessers:
            await expect(page.locator("#hint")).to_be_visible()
            assert word not in "".join(frames[page])
            await page.get_by_label("Chat message").fill(word)
            await page.keyboard.press("Enter")


def record_frames(page):
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda t: frames.append(t)))
    return frames


def points_by_game(site):
    """From the places that each game reported."""
    names = dict(site.query("select id, name from rooms_seat"))
    results = site.query("select places from parties_result order by server_id")
    return [{names[k]: v for k, v in points_for(json.loads(r)).items()} for (r,) in results]


async def shows_standings(page, games, names, selector="#standings"):
    totals = {name: sum(game[name] for game in games) for name in names}
    await expect(page.locator(f"{selector} li")).to_have_count(len(totals))
    for name, points in totals.items():
        row = page.locator(f"{selector} li", has=page.get_by_text(name, exact=True))
        await expect(row.locator(".points")).to_have_text(str(points))
        place = 1 + sum(other > points for other in totals.values())
        await expect(row.locator(".place")).to_have_text(str(place))
    return totals


async def test_four_players_go_through_three_games_on_one_code(start_site, visit):
    site = await start_site(**SHORT, **short_pauses.SETTINGS)
    ann = await visit("/packs/import/", base_url=site.url)
    await write_pack(ann)
    await ann.goto("/new/party")
    await give_name(ann, "Ann", "Start the party")
    party_url, code = ann.url, await ann.locator("#room-code").text_content()
    async with Proxy(site.port) as proxy:
        bob, cy, dee, screen = await asyncio.gather(
            visit(f"{site.url}/join#{code}"),
            visit(f"{site.url}/join#{code}", phone=True),
            visit(f"{proxy.url}/join#{code}", phone=True, color_scheme="dark"),
            visit(f"{site.url}/join#{code}", viewport={"width": 1280, "height": 720}),
        )
        players = {"Ann": ann, "Bob": bob, "Cy": cy, "Dee": dee}
        for name in ("Bob", "Cy", "Dee"):
            await give_name(players[name], name, "Join")
        await screen.get_by_role("link", name="Use this device as the big screen").click()
        await expect(screen.locator("#standings li")).to_have_count(4)
        await enqueue(ann, "Sketch", rounds="1")
        await enqueue(ann, "Snake")
        await enqueue(ann, "Buzzar", pack="Planets (1 question)")
        await asyncio.gather(assert_usable(ann), assert_usable(dee))
        frames = {page: record_frames(page) for page in players.values()}
        history = await cy.evaluate("history.length")
        # Bob's Wi-Fi loses a script of the first game.
        await bob.route("**/in-game*.js", lambda route: route.abort(), times=1)
        await press(ann, "Start the queue")

        await expect(screen.frame_locator("iframe").locator("#paper")).to_be_visible()
        await expect(bob.locator("#party-button")).to_be_visible()
        sketch_url = cy.url
        await play_sketch(list(players.values()), frames)
        # Dee's phone sleeps from the gallery until the others are in Snake, which waits for her.
        await expect(dee.locator("#results-heading")).to_be_visible()
        proxy.stall()
        proxy.cut()
        for page in (ann, bob, cy, screen.frame_locator("iframe")):
            await expect(page.locator(".arena canvas")).to_be_visible()
            await expect(page.locator("#members li")).to_have_count(3)
        await expect(dee.locator("#results-heading")).to_be_visible()
        await site.kill()
        await site.start()
        proxy.resume()
        await expect(dee.locator(".arena canvas")).to_be_visible()

        question = screen.frame_locator("iframe").locator("#slide-round")
        await expect(question).to_contain_text("planet", timeout=40_000)
        games = points_by_game(site)
        assert [set(game) for game in games] == [set(players)] * 2
        await ann.locator("#options button", has_text="Paris").click()
        await press(ann, "Party")
        await shows_standings(ann, games, players, "#party-standings")
        await ann.get_by_label("Message to the party").fill("Good night!")
        await ann.keyboard.press("Enter")
        await press(cy, "Party New message")
        await expect(cy.locator("#party-chat-log")).to_have_text("Ann Good night!")
        await press(cy, "Back to the game")
        await press(ann, "Step out of this game")
        await expect(ann.locator("#step-in")).to_be_visible()
        await from_menu(ann, "Leave the party")
        await ann.wait_for_url(f"{site.url}/")
        del players["Ann"]
        for page, answer in ((dee, "Mars"), (bob, "Paris"), (cy, "Paris")):
            await page.locator("#options button", has_text=answer).click()

        await expect(screen.locator("#stage-title")).to_have_text("Dee wins!")
        games.append({"Dee": 100, "Bob": 60, "Cy": 60})  # Ann counts as last.
        for page in (bob, cy, dee, screen):
            totals = await shows_standings(page, games, players)
        assert await cy.evaluate("history.length") == history
        await cy.goto(sketch_url)
        await is_live(cy)
        assert cy.url == party_url

        new_leader = await screen.locator("#standings li:has(.crown) .name").text_content()
        await press(players[new_leader], "End the evening")
        for page in (bob, cy, dee, screen):
            await expect(page.locator(".step-1")).to_contain_text(max(totals, key=totals.get))
