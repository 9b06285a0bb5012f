"""Sketch over real sockets."""

import json

import pytest

from sketch.built_in_words import built_in_words
from tests.support.library import API
from tests.support.moderation import impose
from tests.support.people import Person
from tests.support.sketch import choose, create_sketch, enter, say, watch
from tests.support.waiting import until

DOT, LINE = ["pen", 2, 14, 10, 10], ["line", [[20, 20], [30, 25]]]
WORDS = ["zyzzyva", "qwyjibo", "vorpalx", "snarkum"]
OWN_WORDS = {"words": ",".join(WORDS), "only_own_words": "on"}


async def started_game(site, *languages, **fields):
    """The first page is the creator's, and draws first."""
    people = [Person(site) for _ in languages]
    room = await create_sketch(people[0], **fields)
    pages = [await enter(p, room, each) for p, each in zip(people, languages, strict=True)]
    await pages[0].send({"type": "start", "turn": 0})
    return room, *pages


async def draw(page, at, *marks, turn=1):
    await page.send({"type": "draw", "turn": turn, "at": at, "marks": marks})


def points(view):
    return {each["id"]: each["points"] for each in view["players"]}


@pytest.mark.two_workers
async def test_no_frame_or_page_gives_a_guesser_or_a_watcher_a_secret(site):
    room, drawer, quick, slow = await started_game(site, "en", "en", "de", **OWN_WORDS)
    watcher = await watch(site, room)
    await say(drawer, " ".join(WORDS))
    await drawer.find(type="aside")
    await drawer.send({"type": "choose", "turn": 1, "index": 0})
    word = (await drawer.find(phase="drawing"))["word"]
    await say(drawer, f"it is {word}")
    await drawer.find(type="aside")
    for page, text in ((slow, word[:-1]), (slow, f"{word} or cat?"), (watcher, word)):
        request = await say(page, text)
        await page.find(type="close", request=request)
    await say(quick, word.upper())
    await quick.find(type="view", word=word)
    await say(quick, f"{word}, easy")
    assert (await drawer.find(type="aside"))["text"] == f"{word}, easy"
    late = await enter(Person(site), room)
    assert (late.view["hint"], list(late.view["gains"])) == ([""] * 7, [quick.member])
    await say(slow, "no idea")
    for page in (slow, watcher, late):
        await page.find(site="chat", text="no idea")

    paths = [room.url, f"{room.url}pictures/1", "/", "/rooms/", "/me/data", f"{room.url}report"]
    texts = [(await slow.person.get(path)).text for path in paths]
    seen = "".join(slow.texts + watcher.texts + late.texts + texts).lower()
    assert [each for each in WORDS if each[:-1] in seen] == []
    joining = await site.http.post(f"{API}/join", json={"game": "sketch", "room": room.code})
    assert joining.json()["code"] == "wrong_game"


async def test_each_player_sees_and_guesses_the_word_in_their_own_language(site):
    _, drawer, german, japanese = await started_game(site, "en", "de", "ja")
    word = built_in_words()[(await choose(drawer, 1))[0]]
    for page, language in ((german, "de"), (japanese, "ja")):
        shown = word.name(language).shown
        assert len((await page.find(phase="drawing"))["hint"]) == len(shown)
        await say(page, shown)
        await page.find(type="view", word=shown)
    assert len((await drawer.find(outcome="all_guessed"))["gains"]) == 3


async def test_the_creator_starts_and_anybody_does_without_them(site, alice, bob):
    room, start = await create_sketch(alice), {"type": "start", "turn": 0}
    guest = await enter(bob, room)
    await guest.send(start)
    await guest.find(code="too_few_players")
    creator, other = await enter(alice, room), await enter(Person(site), room)
    for page, code in ((guest, "not_owner"), (await watch(site, room), "watching")):
        await page.send(start)
        await page.find(code=code)
    await creator.close()
    await guest.find(site="left", id=creator.member)
    for page in (guest, other):
        await page.send(start)
    await choose(guest, 1)


async def test_play_now_does_not_leave_strangers_waiting_for_a_creator(site, alice, bob):
    await enter(alice, own := await create_sketch(alice))
    is_counted = "select 1 from rooms_server where id = ? and member_count = 1"
    await until(lambda: site.query(is_counted, own.id))
    rooms = {(await each.post("/play/sketch")).headers["Location"] for each in (bob, Person(site))}
    assert len(rooms) == 1
    assert own.url not in rooms


async def test_a_second_tab_takes_over_the_seat(site):
    room, _, guesser = await started_game(site, "en", "en")
    assert (await enter(guesser.person, room)).member == guesser.member
    await guesser.find(site="closing", code="replaced")


async def test_only_the_drawer_draws_and_each_mark_is_added_once(site):
    room, drawer, guesser = await started_game(site, "en", "en")
    await guesser.send({"type": "choose", "turn": 1, "index": 1})
    await choose(drawer, 1)
    await draw(guesser, 0, ["fill", 0, 5, 5])
    await guesser.send({"type": "giveup", "turn": 1})
    await draw(drawer, 0, ["clear"], turn=0)
    for bad in (["pen", 16, 14, 0, 0], ["line", [[1200, 0]]], ["line", []], ["spray"]):
        await draw(drawer, 0, bad)
        await drawer.find(site="refused", code="bad_message")
    await draw(drawer, 0, DOT)
    await draw(drawer, 0, DOT, LINE)
    assert [(await guesser.find(type="draw"))["marks"] for _ in range(2)] == [[DOT], [LINE]]
    await draw(drawer, 5, DOT)
    assert (await drawer.find(type="picture"))["marks"] == [DOT, LINE]
    assert (await watch(site, room)).picture["marks"] == [DOT, LINE]

    await draw(drawer, 2, *[["fill", 0, 5, 5]] * 300)
    assert len((await drawer.find(type="picture", is_final=True))["marks"]) == 201
    [(state,)] = site.query("select state from rooms_server where id = ?", room.id)
    assert len(state) < 1000


async def test_a_guess_counts_when_the_drawer_is_away_or_full_and_outlasts_its_winner(site):
    room, drawer, winner = await started_game(site, "en", "en", reveal_seconds=60)
    [word, *_], watcher = await choose(drawer, 1), await watch(site, room)
    await draw(drawer, 0, *[["fill", 0, 5, 5]] * 300)
    await drawer.find(is_final=True)
    drawer.cut()
    await say(winner, word)
    won = await winner.find(outcome="all_guessed")
    await winner.close()
    await watcher.find(site="left", id=winner.member)
    after = await watcher.find(type="view")
    assert (after["gains"], after["players"]) == (won["gains"], won["players"])
    assert points((await enter(winner.person, room)).view) == points(won)


async def test_a_muted_player_guesses_but_does_not_draw(site, boss):
    room, drawer, muted, third = await started_game(site, "en", "en", "en")
    await impose(boss, "mute", room=room.id, seat=muted.member)
    await muted.find(code="muted")
    word, *_ = await choose(drawer, 1)
    await say(muted, word)
    await muted.find(type="view", word=word)
    await drawer.send({"type": "giveup", "turn": 1})
    await choose(third, 2)


async def test_a_game_ends_with_scores_and_a_gallery_that_follows_its_drawers(site):
    room, *pages = await started_game(site, "en", "en", "en")
    for turn, drawer in enumerate(pages * 3, 1):
        word, *_ = await choose(drawer, turn)
        await draw(drawer, 0, DOT, LINE, turn=turn)
        for page in set(pages) - {drawer}:
            await page.find(type="draw", turn=turn)
            await say(page, word)
    view = await pages[0].find(phase="over")
    assert [each["drawer"] for each in view["gallery"]] == [page.member for page in pages * 3]
    scores = site.query("select points, ranked from rooms_score where server_id = ?", room.id)
    assert sorted(scores) == sorted((each // 9, False) for each in points(view).values())

    first, last, path = pages[0].person, pages[2].person, f"{room.url}pictures/3"
    assert (await first.get(path)).json() == [DOT, LINE]
    assert (await Person(site).get(path)).status_code == 404
    assert (await last.get("/me/data")).json()["sketch_pictures"] == [[DOT, LINE]] * 3
    await last.post("/me/delete")
    view = await pages[0].find(lambda message: len(message.get("gallery", "")) == 6)
    assert pages[2].member not in json.dumps(view)
    assert (await first.get(path)).json() == []


async def test_a_game_among_two_networks_is_ranked(site, alice):
    room, people = await create_sketch(alice), [alice, Person(site), Person(site)]
    pages = [await enter(person, room) for person in people[:2]]
    token = await people[2].token(room)
    pages.append(await site.socket(room.socket_path, token=token, local_addr=("127.0.0.2", 0)))
    await pages[0].send({"type": "start", "turn": 0})
    for turn, drawer in enumerate(pages * 3, 1):
        word, *_ = await choose(drawer, turn)
        for page in set(pages) - {drawer}:
            await say(page, word)
    await pages[0].find(phase="over")
    ranked = "select points from rooms_score where server_id = ? and ranked"
    assert [400 < score <= 500 for (score,) in site.query(ranked, room.id)] == [True] * 3


async def test_closing_the_room_in_mid_stroke_leaves_no_picture(site):
    room, drawer, guesser = await started_game(site, "en", "en")
    await choose(drawer, 1)
    await draw(drawer, 0, DOT)
    await guesser.find(type="draw")
    await drawer.person.post(f"{room.url}close")
    await guesser.find(site="closing", code="room_ended")
    is_released = "select 1 from rooms_server where id = ? and lease = ''"
    await until(lambda: site.query(is_released, room.id))
    assert site.query("select 1 from sketch_picturepart where drawer_id = ?", drawer.member) == []


async def test_a_crash_keeps_the_word_the_picture_and_the_points(start_site):
    site = await start_site()
    room, drawer, quick, slow = await started_game(site, "en", "en", "en")
    word, *_ = await choose(drawer, 1)
    await draw(drawer, 0, DOT, LINE)
    await until(lambda: site.query("select 1 from sketch_picturepart"))
    await say(quick, word)
    before = await slow.find(lambda message: message.get("gains"))
    await site.kill()
    await site.start()

    slow = await enter(slow.person, room, token=slow.token)
    assert (slow.picture["marks"], points(slow.view)) == ([DOT, LINE], points(before))
    assert abs(slow.view["seconds"] - before["seconds"]) < 5
    await say(slow, word)
    assert len((await slow.find(outcome="all_guessed"))["gains"]) == 3
