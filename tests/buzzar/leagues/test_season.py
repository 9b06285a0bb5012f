"""The season table, through real nights."""

from uuid import uuid4

import pytest

from tests.support.accounts import PASSWORD
from tests.support.moderation import impose, undo
from tests.support.people import Person
from tests.support.quiz_nights import League, take_seat
from tests.support.waiting import until


@pytest.fixture
async def league(site):
    return await League.create(Person(site))


@pytest.mark.two_workers
async def test_nights_add_up_and_teams_and_players_keep_their_identity(league, alice, bob):
    first = [(alice, "Ann", 5, "Red"), (bob, "Bob", 3, "Blue"), (None, "Bot", 1, "Blue")]
    await league.play(*first, teams=["Red", "Blue", "Nobody"])
    quiz, host = await league.start()
    assert (await host.look())["teams"] == [{"id": 1, "name": "Blue"}, {"id": 2, "name": "Red"}]
    await host.do("setTeams", teams=[{"id": 2, "name": "Crimson"}])
    await host.do("setTeams", teams=[{"id": 2, "name": "Crimson"}, {"name": "BLUE"}])
    for seat, points, team in (
        (await take_seat(alice, quiz, "Annie"), 1, "Crimson"),
        (await quiz.player("bot"), 7, "BLUE"),
    ):
        await host.do("addPoints", userId=seat.id, points=points)
        await host.do("assignTeam", userId=seat.id, team=team)
    assert await league.table("teams") == [("Red", 1, 5), ("Blue", 1, 4)]
    await host.do("finish")
    assert await league.table("teams") == [("BLUE", 2, 11), ("Crimson", 2, 6)]
    assert await league.table() == [("bot", 2, 8), ("Annie", 2, 6), ("Bob", 1, 3)]


async def test_every_night_can_be_worth_the_same(league):
    await league.play((None, "Ann", 10), (None, "Bob", 1), (None, "Cat", -3))
    await league.play((None, "Ann", 1500), (None, "Bob", 2000))
    await league.change(f"{league.url}settings", name="League", scales_nights="on")
    assert await league.table() == [("Ann", 2, 175), ("Bob", 2, 110), ("Cat", 1, 0)]


async def test_a_resume_takes_a_match_back_and_a_rematch_adds_another(league, alice):
    quiz, host = await league.play((alice, "Ann", 5))
    ann = quiz.seats["Ann"]
    await host.do("resume")
    assert await league.table() == []
    await host.do("addPoints", userId=ann, points=2)
    await host.do("finish")
    await host.do("rematch")
    await host.do("addPoints", userId=ann, points=10)
    assert await league.table() == [("Ann", 1, 7)]
    await host.do("finish")
    assert await league.table() == [("Ann", 1, 17)]
    await league.change((await league.nights())[0], action="matches", match=2)
    assert await league.table() == [("Ann", 1, 10)]
    await host.do("resume")
    await league.change((await league.nights())[0], action="matches", match=1)
    assert await league.table() == [("Ann", 1, 7)]


async def test_the_table_follows_the_podium_after_the_finish(league, alice, bob):
    quiz, host = await league.play((alice, "Ann", 5, "Red"), (bob, "Bob", 3, "Red"), teams=["Red"])
    await host.do("renameParticipant", userId=quiz.seats["Bob"], alias="Robert")
    await host.do("removeParticipant", userId=quiz.seats["Ann"])
    assert (await league.table(), await league.table("teams")) == (
        [("Robert", 1, 3)],
        [("Red", 1, 3)],
    )


async def test_an_earlier_night_that_is_finished_again_keeps_the_later_names(league, alice):
    quiz, host = await league.play((alice, "Ann", 5, "Red"), teams=["Red"])
    await league.play((alice, "Annie", 1, "Pink"), teams=[{"id": 1, "name": "Pink"}])
    host = await quiz.host()
    await host.do("resume")
    await host.do("addPoints", userId=quiz.seats["Ann"], points=1)
    await host.do("finish")
    assert await league.table() + await league.table("teams") == [("Annie", 2, 7), ("Pink", 2, 7)]


async def test_the_table_outlives_the_room_and_still_follows_moderators(site, league, boss, alice):
    quiz, _host = await league.play(
        (alice, "Rude", 5, "Red"), (None, "Bot", 1, "Red"), teams=["Red"]
    )
    [(player,)] = site.query("select player_id from rooms_seat where id = ?", quiz.seats["Rude"])
    room = quiz.id
    await league.change(f"{quiz.url}close")
    await boss.post(f"/admin/rooms/server/{room}/delete/", post="yes")
    assert site.query("select id from rooms_server where id = ?", room) == []
    await impose(boss, "rename", player=player)
    assert await league.table() == [("Quiet Yak", 1, 5), ("Bot", 1, 1)]
    ban = await impose(boss, "ban", player=player)
    assert await league.table() + await league.table("teams") == [("Bot", 1, 1), ("Red", 1, 1)]
    await undo(boss, ban)
    assert await league.table("teams") == [("Red", 1, 6)]


async def test_a_deleted_players_name_goes_and_their_team_keeps_its_points(site, league, alice):
    name = uuid4().hex[:12]
    _quiz, host = await league.play((alice, name, 5, "Red"), teams=["Red"])
    [played] = (await alice.get("/me/data")).json()["quiz_leagues"]["played"]
    assert (played["name"], played["results"][0]["points"]) == (name, 5)
    await alice.post("/me/delete")
    await host.sees(lambda state: state["participants"] == [])
    assert (await league.table(), await league.table("teams")) == ([], [("Red", 1, 5)])
    assert site.query("select id from leagues_entrant where name_in_quiz = ?", name) == []


async def test_a_guest_who_signs_in_has_one_entry_and_keeps_their_league(site, league, alice, bob):
    account = {"username": uuid4().hex, "password1": PASSWORD, "password2": PASSWORD}
    await alice.post("/sign-up", **account)
    await league.play((alice, "Ann", 5), (bob, "Phone", 2))
    await league.play((bob, "Anna", 1))
    own = await League.create(bob, "Bob’s league")
    await bob.post("/sign-in", username=account["username"], password=PASSWORD)
    assert await league.table() == [("Anna", 2, 6)]
    assert (await alice.get(own.url)).status_code == 200
    data = await alice.get("/me/data")
    assert [each["name"] for each in data.json()["quiz_leagues"]["made"]] == ["Bob’s league"]
    assert own.code not in data.text
    await alice.post("/me/delete", password=PASSWORD)
    assert (await Person(site).get(own.share_path)).status_code == 404
    assert (await Person(site).post("/join", code=own.code)).status_code == 404


async def test_the_host_merges_entries_for_good_or_takes_it_back(league, alice, bob):
    await league.play((alice, "Ann", 5, "Red"), teams=["Red"])
    await league.play((bob, "Ann2", 2, "Redd"), teams=[{"id": 1, "name": "Red"}, {"name": "Redd"}])
    for kept, other in (("Ann", "Ann2"), ("Red", "Redd")):
        path, other_id = (await league.entry(kept))[0], (await league.entry(other))[1]
        await league.change(path, action="merge", other=other_id)
    _quiz, host = await league.play((bob, "Ann2", 1, "Red"))
    assert [team["name"] for team in (await host.look())["teams"]] == ["Red"]
    assert await league.table() + await league.table("teams") == [("Ann", 3, 8), ("Red", 3, 8)]

    path, team = (await league.entry("Ann"))[0], (await league.entry("Red"))[1]
    assert "valid choice" in (await league.owner.post(path, action="merge", other=team)).text
    await league.change(path, action="separate")
    await league.change(path, action="rename", name="Anna")
    assert await league.table() == [("Anna", 1, 5), ("Ann2", 2, 3)]
    await league.change(path, action="remove")
    assert await league.table() + await league.table("teams") == [("Ann2", 2, 3), ("Red", 3, 8)]


async def test_the_host_corrects_a_night_leaves_it_out_and_starts_a_new_season(league, alice, bob):
    await league.play((alice, "Ann", 5, "Red"), (bob, "Bob", 1), teams=["Red"])
    await league.play((alice, "Ann", 2))
    first, second = await league.nights()
    for name, points in (("Ann", 9), ("Ann", 4), ("Bob", 3)):
        await league.change(second, entry=(await league.entry(name))[1], points=points)
    assert await league.table() == [("Ann", 2, 9), ("Bob", 2, 4)]
    await league.change(second, entry=(await league.entry("Bob"))[1], points="")
    await league.change(first, action="leave_out")
    assert await league.table() == [("Ann", 1, 4)]
    await league.change(first, action="count")
    await league.change(second, action="delete")
    assert await league.table() == [("Ann", 1, 5), ("Bob", 1, 1)]
    await league.change(f"{league.url}settings", action="new_season")
    _quiz, host = await league.start()
    assert (await league.table(), (await host.look())["teams"]) == ([], [{"id": 1, "name": "Red"}])


async def test_a_quiz_can_finish_after_its_league_is_deleted(site, league, alice):
    quiz, host = await league.start()
    await take_seat(alice, quiz, "Ann")
    await league.change(f"{league.url}settings", action="delete")
    await host.do("finish")
    await until(lambda: site.query("select id from rooms_score where server_id = ?", quiz.id))
