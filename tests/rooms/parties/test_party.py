"""Parties over real sockets."""

import asyncio

import pytest

from rooms.models import Role, Seat, Server
from rooms.parties.game_rooms import end_short_rooms
from rooms.transport.close_codes import CloseCode
from tests.browser.test_adding_a_game import folder  # noqa: F401
from tests.rooms.catalogue.test_rooms import attach
from tests.support.groups import open_for_group
from tests.support.moderation import impose
from tests.support.parties import Guest, join, points, start_party
from tests.support.people import Person
from tests.support.sockets import worded
from tests.support.waiting import until


def open_rooms(site, party):
    return site.query(
        "select id from rooms_server where party_id = ? and ended_at is null", party.id
    )


def has_result(view):
    return any(room["closes_in"] is not None for room in view["current"]["rooms"])


@pytest.mark.two_workers
async def test_five_people_play_duels_and_a_room_that_is_stuck_costs_nobody(site):
    everybody = ann, *_ = await start_party(site, *"ABCDE")
    game = await ann.play("nightwatch")
    assert [len(room["players"]) for room in game["rooms"]] == [1, 2, 2]
    winner, loser = (g for g in everybody if g.id in game["rooms"][1]["players"])
    _, losing = await winner.follow(game), await loser.follow(game)
    await losing.find(lambda message: "N_Setup" in message)
    await losing.send({"N_Quit": True})
    await ann.sees(has_result)

    [alone] = (g for g in everybody if g.id in game["rooms"][0]["players"])
    waiting, asleep = (g for g in everybody if g.id in game["rooms"][2]["players"])
    for guest in (alone, waiting):
        await guest.follow(game)

    view = await ann.end(game)
    expected = {winner: 100, alone: 60, waiting: 60, loser: 20, asleep: 0}
    assert points(view) == {guest.id: gained for guest, gained in expected.items()}
    assert [row["place"] for row in view["standings"]] == [1, 2, 2, 4, 5]
    assert (view["last"]["winners"], view["games_played"]) == ([winner.id], 1)
    assert await losing.close_code() == CloseCode.ROOM_ENDED
    assert open_rooms(site, ann.party) == []
    old_address = f"/rooms/{loser.room_in(game)}/"
    assert (await loser.get(old_address)).headers["Location"] == ann.party.url
    assert (await Person(site).get(old_address)).status_code == 404


@pytest.mark.two_workers
async def test_a_game_is_open_to_the_party_and_nobody_else(site, boss):
    ann, bob, cy, dee = await start_party(site, "Ann", "Bob", "Cy", "Dee")
    party, game = ann.party, await ann.play("snake")
    room_id = ann.room_in(game)
    [(code,)] = site.query("select code from rooms_server where id = ?", room_id)
    assert f'id="room-code">{party.code}<' in (await ann.get(f"/rooms/{room_id}/")).text
    stranger = Person(site)
    assert (await stranger.post("/join", code=code)).status_code == 403
    assert (await stranger.ask(f"/rooms/{room_id}/seat")).status_code == 404
    # The party's code alone is not enough.
    await stranger.post("/join", code=party.code)
    refused = await stranger.get(f"{party.url}party/watch/{room_id}")
    assert refused.headers["Location"] == party.url

    late = await join(site, party, "Eve")
    playing = {guest: await guest.follow(late.view["current"]) for guest in (bob, cy, dee, late)}
    names = [each["name"] for each in playing[late].welcome["members"]]
    assert names == ["Bob", "Cy", "Dee", "Eve"]
    await ann.do("remove", member=bob.id)
    assert worded(await bob.socket.find(site="closing")) == "The party’s leader removed you."
    await impose(boss, "kick", room=party.id, seat=cy.id)
    await impose(boss, "ban", room=party.id, seat=dee.id)
    for guest, why in ((bob, CloseCode.REMOVED), (cy, CloseCode.REMOVED), (dee, CloseCode.BANNED)):
        assert await playing[guest].close_code() == why
    assert (await bob.ask(f"/rooms/{room_id}/seat")).status_code == 404
    await ann.sees(lambda view: set(points(view)) == {ann.id, late.id})

    await ann.do("lock", locked=True)
    await ann.socket.find(site="details", locked=True)
    assert (await bob.ask(f"{party.url}party/seat", name="Bob")).json()["code"] == "room_locked"
    await ann.do("close")
    assert await playing[late].close_code() == CloseCode.ROOM_ENDED


async def test_a_catalogued_game_starts_by_itself_and_its_ties_count(site, publisher):
    slug = await publisher.add(players=3)
    everybody = ann, bob, cy = await start_party(site, "Ann", "Bob", "Cy")
    game = await ann.play(slug)
    pages = [await guest.follow(game) for guest in everybody]
    await pages[0].find(page="status", started=True)
    assert (await attach(pages[0]))["snapshot"]["room"]["code"] == ann.party.code
    scores = {page.member: score for page, score in zip(pages, (5, 9, 9), strict=True)}
    await pages[0].send({"t": "finish", "n": 1, "scores": scores})
    await pages[0].find(t="finished")
    assert points(await ann.end(game)) == {ann.id: 20, bob.id: 80, cy.id: 80}


async def test_only_a_partys_games_can_be_framed_by_its_big_screen(site):
    [ann] = await start_party(site, "Ann")
    room_id, screen = ann.room_in(await ann.play("snake")), Person(site)
    await screen.post("/join", code=ann.party.code)
    await screen.ask(f"{ann.party.url}seat", watch="true")
    page = await screen.get(f"{ann.party.url}party/screen/{room_id}", follow_redirects=True)
    assert "frame-ancestors 'self'" in page.headers["Content-Security-Policy"]
    assert (await screen.ask(f"/rooms/{room_id}/seat", watch="true")).json()["role"] == "watcher"
    assert (await screen.ask(f"/rooms/{room_id}/seat")).json()["code"] == "room_locked"
    other = await screen.get(f"{(await screen.create('snake')).url}?watch&screen")
    assert "frame-ancestors 'none'" in other.headers["Content-Security-Policy"]


async def test_a_vote_ends_when_all_have_voted_and_its_winner_starts(site):
    ann, bob, cy = await start_party(site, "Ann", "Bob", "Cy")
    await ann.do("callvote")
    vote = (await bob.sees(lambda view: view["vote"]))["vote"]
    assert {"snake", "nightwatch", "buzzar"} <= set(vote["games"]) - {"simplecity", "party"}
    assert await ann.refusal("play", game="snake") == "party_is_busy"
    assert await bob.refusal("ballot", vote=vote["id"], game="simplecity") == "not_for_parties"
    for guest in (ann, bob):
        await guest.do("ballot", vote=vote["id"], game="nightwatch")
    await bob.do("ballot", vote=vote["id"], game="snake")
    await cy.sees(
        lambda view: view["vote"] == vote | {"ballots": {ann.id: "nightwatch", bob.id: "snake"}}
    )
    await cy.do("ballot", vote=vote["id"], game="snake")
    game = (await ann.sees(lambda view: view["current"]))["current"]
    assert (game["game"], ann.view["queue"]) == ("snake", [])
    assert await cy.refusal("ballot", vote=vote["id"], game="snake") == "vote_is_over"

    # A game that everybody has stepped out of is over, and gives no points.
    for guest in (ann, bob, cy):
        await guest.do("stepout", game=game["id"])
    view = await ann.sees(lambda view: not view["current"])
    assert (view["games_played"], set(points(view).values())) == (0, {0})


async def test_bad_commands_are_refused_and_change_nothing(site):
    [ann] = await start_party(site, "Ann")
    assert await ann.refusal("play", game="sketch") == "too_few_players"
    bob = await join(site, ann.party, "Bob")
    assert await bob.refusal("play", game="snake") == "not_leader"
    assert await bob.refusal("remove", member=ann.id) == "not_leader"
    assert await ann.refusal("play", game="party") == "not_for_parties"
    assert await ann.refusal("play", game=7) == "bad_message"
    assert await ann.refusal("play", game="buzzar", choices={"pack": "no"}) == "game_not_opened"
    assert await ann.refusal("passlead", member="nobody") == "member_is_away"
    for _ in range(10):
        await ann.do("enqueue", game="snake")
    assert await ann.refusal("enqueue", game="snake") == "queue_is_full"
    assert open_rooms(site, ann.party) == []

    newcomer = Guest(site)
    await newcomer.post("/join", code=ann.party.code)
    assert (await newcomer.ask(f"{ann.party.url}party/seat")).status_code == 204
    assert (await newcomer.ask(f"{ann.party.url}party/seat", name=" ")).status_code == 400

    await ann.do("startqueue")
    await ann.do("startqueue")
    game = (await bob.sees(lambda view: view["current"]))["current"]
    await ann.do("endgame", game=game["id"] - 1)
    assert await ann.refusal("callvote") == "party_is_busy"
    assert (len(bob.view["queue"]), len(open_rooms(site, ann.party))) == (9, 1)


async def test_an_evening_of_tic_tac_toe_with_a_crash_and_three_leaders(start_site, folder):  # noqa: F811
    limits = {"rooms_per_hour": 1, "party_rooms_per_hour": 2}
    times = {"party_result_seconds": 1, "party_break_seconds": 1, "seat_wait_seconds": 2}
    site = await start_site(apps="tictactoe", PYTHONPATH=folder, **limits, **times)
    everybody = ann, bob, cy = await start_party(site, "Ann", "Bob", "Cy")
    party = ann.party

    async def win(game):
        """Returns the winner, the loser and the odd one out."""
        first, second = (g for g in everybody if g.id in game["rooms"][0]["players"])
        cross, nought = await first.follow(game), await second.follow(game)
        for count, (socket, cell) in enumerate(zip([cross, nought] * 3, (0, 3, 1, 4, 2)), 1):  # noqa: B905
            await socket.send(cell)
            await cross.find(lambda message, n=count: message.get("board", "").count(" ") == 9 - n)
        return first, second, *(g for g in everybody if g not in (first, second))

    await ann.do("enqueue", game="tictactoe")
    game = await ann.play("tictactoe")
    # The party sleeps through the result, and then the server is killed.
    for guest in everybody:
        guest.socket.cut()
    await until(lambda: site.query("select id from rooms_server where lease != ''") == [])
    winner, loser, odd_one = await win(game)
    await site.kill()
    await site.start()
    await asyncio.gather(*(guest.connect(party) for guest in everybody))
    expected = {winner.id: 100, loser.id: 20, odd_one.id: 60}
    view = await ann.sees(lambda view: view["current"] and view["current"]["id"] != game["id"])
    assert (points(view), view["leader"]) == (expected, ann.id)

    # A page change does not cost the lead.
    ann.socket.cut()
    await ann.connect(party)
    winner, loser, second_odd_one = await win(view["current"])
    assert second_odd_one is not odd_one
    for guest, gained in ((winner, 100), (loser, 20), (second_odd_one, 60)):
        expected[guest.id] += gained
    view = await ann.sees(lambda view: not view["current"])
    assert (points(view), view["leader"]) == (expected, ann.id)
    assert await ann.refusal("play", game="tictactoe") == "too_many_party_rooms"

    await site.kill()
    await site.start()
    await bob.connect(party)
    assert points(await bob.sees(lambda view: view["leader"] == bob.id)) == expected
    await cy.connect(party)
    await bob.do("leave")
    assert bob.id not in points(await cy.sees(lambda view: view["leader"] == cy.id))
    assert points((await bob.connect(party)).view) == expected


async def test_a_game_that_nobody_comes_to_holds_nobody_up(start_site):
    [ann] = await start_party(await start_site(group_wait_seconds=1), "Ann")
    await ann.play("snake")
    assert (await ann.sees(lambda view: not view["current"]))["games_played"] == 0


@pytest.mark.django_db
def test_only_the_rooms_that_too_few_came_to_are_given_up():
    rooms = [open_for_group("sketch", 2) for _ in range(3)]
    for came, room in enumerate(rooms):
        Seat.objects.create(server=room, role=Role.WATCHER, key_hash="screen")
        for index in range(2):
            Seat.objects.create(server=room, key_hash=f"key {index}" if index < came else "")
    end_short_rooms([room.pk for room in rooms], 2)
    assert list(Server.objects.live()) == rooms[2:]
