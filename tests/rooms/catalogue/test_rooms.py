import asyncio

import pytest

from tests.support.catalogue import game_files, write_folder
from tests.support.forms import last_form
from tests.support.parties import points, start_party
from tests.support.people import Person
from tests.support.waiting import until

JOIN = "/relay/api/v1/join"


async def attach(page, version="1", state=None, host_only=False):
    await page.send(["attach", 1, "?epoch=0", version, host_only, state or {}])
    answer = await page.find(lambda message: message.get("page") in ("attached", "rejected"))
    return answer.get("code") or await page.find(t="welcome")


async def start(*pages):
    await pages[0].send(["start"])
    for page in pages:
        await page.find(page="status", started=True)


@pytest.mark.two_workers
async def test_a_match_from_the_waiting_room_to_the_leaderboard(site, publisher, boss, alice, bob):
    slug, other = await publisher.add(), await publisher.add(name="Other")
    room = await (await alice.rename("Alice")).create(slug)
    await publisher.add(slug=slug, version="2")
    first = await alice.enter(room)
    assert await attach(first) == "not_started"
    await first.send(["start"])
    await first.find(code="too_few_players")
    second = await bob.enter(room)
    await second.send(["start"])
    await second.find(code="not_owner")
    await start(first, second)

    await attach(first, state={"turn": 1}, host_only=True)
    assert await attach(second, version="2") == "other_version"
    snapshot = (await attach(second, state={"turn": 9}))["snapshot"]
    assert (snapshot["state"], snapshot["room"]["version"]) == ({"turn": 1}, "1")
    assert snapshot["host"] == first.member
    await second.send({"t": "set", "n": 1, "patch": {"turn": 2}})
    await second.find(t="refused", code="not_host")

    await first.send({"t": "finish", "n": 1, "scores": {first.member: 1234, second.member: 3}})
    await second.find(t="finished")
    board = (await alice.get(f"/leaderboards/{slug}")).text
    assert "with a best of 1,234" in board
    assert "Reported by players" in board
    assert "First place is free" in (await alice.get(f"/leaderboards/{other}")).text
    [(score,)] = site.query("select max(id) from rooms_score where points = 1234")
    await boss.post("/admin/rooms/score/", action="void_scores", _selected_action=score)
    assert "not on this board yet" in (await alice.get(f"/leaderboards/{slug}")).text

    key, game = publisher.current(slug)
    page = f"/admin/rooms/game/{game}/change/"
    await boss.post(page, **last_form((await boss.get(page)).text) | {"enabled": []})
    await first.find(site="closing", code="game_off")

    async def is_off():
        return (await alice.get(f"/catalogue/{key}/")).status_code == 404

    await until(is_off)
    kept = await bob.enter(await bob.create(other))
    await publisher.remove(other)
    await kept.find(site="closing", code="room_ended")


async def test_the_host_and_the_player_hear_of_a_score_past_the_limit(site, publisher, alice, bob):
    room = await alice.create(await publisher.add())
    host, other = await alice.enter(room), await bob.enter(room)
    await start(host, other)
    await attach(host)
    earlier = set(site.query("select key from rooms_ratelimit"))
    await host.send({"t": "finish", "n": 1, "scores": {other.member: 1}})
    await host.find(t="finished")
    [(key,)] = set(site.query("select key from rooms_ratelimit")) - earlier
    site.query("update rooms_ratelimit set full_at = full_at + 7200 where key = ?", key)
    await host.send({"t": "finish", "n": 2, "scores": {host.member: 2, other.member: 3}})
    for page in (host, other):
        await page.find(site="notice", code="too_many_scores")
    stored = site.query("select points from rooms_score where server_id = ? order by id", room.id)
    assert stored == [(1,), (2,)]


async def test_a_room_of_play_now_starts_afresh_once_it_is_empty(site, publisher, alice):
    slug = await publisher.add(players=1)
    room = await alice.create(slug)
    site.query("update rooms_server set owner_id = null where id = ?", room.id)
    for turn in (1, 2):
        page = await alice.enter(room)
        assert (await page.find(page="status"))["started"] is False
        await start(page)
        assert (await attach(page, state={"turn": turn}))["snapshot"]["state"] == {"turn": turn}
        await page.send({"t": "leave"})
        await page.rest()


async def test_in_a_party_it_starts_by_itself_and_its_result_counts(site, publisher):
    slug = await publisher.add()
    ann, bob = await start_party(site, "Ann", "Bob")
    game = await ann.play(slug)
    first, second = await ann.follow(game), await bob.follow(game)
    await first.find(page="status", started=True)
    await attach(first)
    await first.send({"t": "finish", "n": 1, "scores": {first.member: 0, second.member: 1}})
    await first.find(t="finished")
    standings = points(await ann.end(game))
    assert standings[bob.id] > standings[ann.id]


async def test_a_bot_joins_by_code_and_a_match_outlasts_a_restart(start_site, tmp_path):
    site = await start_site()
    folder = write_folder(tmp_path, game_files())
    assert (await asyncio.to_thread(site.manage, "add_game", folder)).returncode == 0
    room = await (alice := Person(site)).create("duel")
    page = await alice.enter(room)
    bot = {"room": room.code, "game": "Duel", "version": "2"}
    assert (await site.http.post(JOIN, json=bot)).json()["code"] == "wrong_version"
    ticket = (await site.http.post(JOIN, json=bot | {"version": "1"})).json()
    await site.socket(room.socket_path, token=ticket["token"])
    await start(page)
    await attach(page, state={"turn": 1}, host_only=True)
    await site.kill()
    await site.start()
    page = await alice.enter(room, page.token)
    snapshot = (await attach(page, state={"turn": 2}))["snapshot"]
    assert (snapshot["state"], snapshot["room"]["host_only"]) == ({"turn": 1}, True)


async def test_a_room_that_a_program_made_opens_without_taking_a_seat(site, alice):
    made = (await site.http.post("/relay/api/v1/rooms", json={"game": "Elsewhere"})).json()
    [(code,)] = site.query(
        "select code from rooms_server where uid = ?", made["id"].replace("-", "")
    )
    url = (await alice.post("/join", code=code)).headers["Location"]
    page = (await alice.get(url)).text
    assert "data-socket" not in page
    assert f"/developers#room={code}" in page
    assert "data-socket" in (await alice.get(f"{url}?console")).text


async def test_a_relay_room_made_by_hand_shows_its_address_and_takes_no_seat(alice):
    room = await alice.create("relay", limit=2)
    page = (await alice.get(room.url)).text
    assert "data-socket" not in page
    assert f'{room.socket_path}" readonly' in page
