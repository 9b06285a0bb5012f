"""The room's timing, on a clock that the test holds."""

import json

import pytest

from buzzar.room import MOVE_SECONDS
from rooms.exceptions import RefusalError
from rooms.transport.close_codes import CloseCode
from tests.support.buzzar import StagedQuiz, order, points, updates


async def open_buzzers(**round_trips):
    quiz = StagedQuiz()
    players = [quiz.player(alias, seconds) for alias, seconds in round_trips.items()]
    quiz.say(quiz.host, "enableUserInput")
    await quiz.run(1)
    for client in (quiz.host, *players):
        client.take()
    return quiz, *players


async def test_a_buzz_is_acknowledged_at_once_and_published_when_nobody_can_overtake_it():
    quiz, near, far = await open_buzzers(near=0, far=0.2)
    quiz.say(near, "buzz")
    await quiz.run(0.05)
    assert [each["destination"] for each in near.take()] == ["buzzar.ack"]
    quiz.say(far, "buzz")
    await quiz.run(0.2)
    seen = updates(quiz.host)
    assert [order(state) for state in seen] == [["far"], ["far", "near"]]
    assert seen[-1]["buzzes"][1]["offsetMilliseconds"] == 50


async def test_on_a_good_network_a_buzz_is_published_at_once():
    quiz, ann, _ben = await open_buzzers(ann=0.001, ben=0.002)
    quiz.say(ann, "buzz")
    await quiz.run()
    assert [order(each["payload"]) for each in ann.take()] == [["ann"]]


async def test_a_lag_that_is_measured_later_lengthens_the_hold():
    quiz, near, far = await open_buzzers(near=0, far=0)
    far.connection.client.round_trip = 0.2
    quiz.say(near, "buzz")
    await quiz.run(0.09)
    assert updates(quiz.host) == []
    await quiz.run(0.02)
    assert order(updates(quiz.host)[0]) == ["near"]


async def test_a_huge_lag_gains_no_more_than_the_cap():
    quiz, early, late, cheat = await open_buzzers(early=0, late=0, cheat=30)
    for client, pause in ((early, 0.002), (late, 0.149), (cheat, 1)):
        quiz.say(client, "buzz")
        await quiz.run(pause)
    assert order(updates(quiz.host)[-1]) == ["early", "cheat", "late"]


async def test_the_way_from_another_worker_costs_no_place():
    quiz, local, remote = await open_buzzers(local=0, remote=0)
    remote.age = 0.02
    quiz.say(remote, "heartbeat")
    quiz.say(local, "buzz")
    await quiz.run(0.01)
    quiz.say(remote, "buzz")
    await quiz.run(1)
    assert order(updates(quiz.host)[-1]) == ["remote", "local"]


async def test_a_host_can_choose_plain_arrival_order():
    quiz, near, far = await open_buzzers(near=0, far=0.2)
    quiz.say(quiz.host, "configure", creditLag=False)
    for client in (near, far):
        quiz.say(client, "buzz")
        await quiz.run(0.05)
    assert order(updates(quiz.host)[-1]) == ["near", "far"]


async def test_nothing_is_acknowledged_before_its_commit_and_a_held_buzz_survives_a_crash():
    quiz, near, _far = await open_buzzers(near=0, far=0.2)
    quiz.say(near, "buzz", id="1")
    assert near.take() == []
    await quiz.run()
    assert near.take() == [{"destination": "buzzar.ack", "payload": {"id": "1"}}]
    revived = StagedQuiz(*quiz.saved())
    revived.say(revived.host, "subscribe")
    await revived.run(0.2)
    assert order(updates(revived.host)[-1]) == ["near"]


async def test_a_burst_is_folded_into_ten_updates_a_second_and_the_last_state_arrives():
    quiz, ann = await open_buzzers(ann=0)
    for _ in range(100):
        quiz.say(quiz.host, "increaseParticipantPoints", userId=ann.credentials["userId"])
        await quiz.run(0.01)
    await quiz.run(0.1)
    seen = [points(state)["ann"] for state in updates(ann)]
    assert (seen[0], seen[-1], len(seen)) == (1, 100, 11)


async def test_the_hosts_page_waits_less_for_a_burst_than_the_others():
    quiz, ann, bob = await open_buzzers(ann=0, bob=0)
    page = quiz.client(adminKey="host")
    quiz.say(page, "subscribe", view="host")
    for player in (ann, bob):
        quiz.say(quiz.host, "increaseParticipantPoints", userId=player.credentials["userId"])
    await quiz.run()
    page.take(), ann.take()
    await quiz.run(0.05)
    assert (len(page.take()), ann.take()) == (1, [])


async def test_fifteen_silent_seconds_disconnect_and_a_heartbeat_is_only_news_after_that():
    quiz, ann = await open_buzzers(ann=0)
    quiz.say(ann, "heartbeat")
    await quiz.run(14.9)
    assert (len(updates(ann)), updates(quiz.host)) == (1, [])
    await quiz.run(0.7)
    quiz.say(ann, "heartbeat")
    await quiz.run(0.2)
    assert [state["participants"][0]["isConnected"] for state in updates(quiz.host)] == [
        False,
        True,
    ]


async def test_a_seat_outlasts_a_long_sleep():
    quiz, ann = await open_buzzers(ann=0)
    quiz.room.disconnect(ann.connection, CloseCode.COME_BACK)
    await quiz.run(15 * 60)
    woken = quiz.client(**ann.credentials)
    quiz.say(woken, "buzz", round=1)
    await quiz.run(0.2)
    assert order(updates(woken)[-1]) == ["ann"]
    assert quiz.room.connections_of(quiz.room.members[ann.credentials["userId"]]) == [
        woken.connection
    ]


async def test_the_timer_closes_the_round():
    quiz = StagedQuiz()
    quiz.say(quiz.host, "nextRound", questionType="Question", seconds=20)
    await quiz.run(19.9)
    assert updates(quiz.host)[-1]["inputEnabled"]
    await quiz.run(0.2)
    assert not updates(quiz.host)[-1]["inputEnabled"]


async def test_removing_or_renaming_a_member_changes_the_participant():
    quiz, ann, ben = await open_buzzers(ann=0, ben=0)
    second_tab = quiz.client(**ann.credentials)
    for client in (ann, second_tab, ben):
        quiz.say(client, "buzz")
    quiz.room.seating.remove(ann.credentials["userId"], {})
    quiz.room.seating.rename(quiz.room.members[ben.credentials["userId"]], "Benjamin")
    await quiz.run(0.2)
    state = updates(quiz.host)[-1]
    assert (order(state), points(state)) == (["Benjamin"], {"Benjamin": 0})
    assert ann.closed_with == second_tab.closed_with == CloseCode.REMOVED


async def test_a_seat_follows_its_guest_into_an_account_and_not_whoever_holds_its_key():
    quiz, ann = await open_buzzers(ann=0)
    user_id = ann.credentials["userId"]
    quiz.room.members[user_id].player_id = 7
    woken = StagedQuiz(*quiz.saved())
    page = woken.join(role=None, player_id=8)
    page.credentials, page.age = ann.credentials, 0
    woken.say(page, "heartbeat")
    assert woken.room.members[user_id].player_id == 7


async def test_a_move_code_runs_out():
    quiz, ann = await open_buzzers(ann=0)
    quiz.room.offer_move(ann.credentials["userId"], "code")
    await quiz.run(MOVE_SECONDS + 1)
    assert not quiz.room.move("code", 7)


async def test_a_phone_is_sent_little_while_500_others_buzz():
    quiz, phone, *others = await open_buzzers(**{f"p{n}": 0 for n in range(501)})
    quiz.say(phone, "subscribe", view="phone")
    for client in others:
        quiz.room.disconnect(client.connection, CloseCode.COME_BACK)
    box = quiz.client()
    for client in (*others, phone):
        quiz.say(phone if client is phone else box, "buzz", **client.credentials)
        quiz.clock.advance(0.002)
    await quiz.run(0.2)
    heard = phone.take()
    assert heard[-1]["payload"]["you"]["place"]["number"] == 501
    assert len(json.dumps(heard)) < 3000


async def test_an_overloaded_worker_gives_no_new_seat_but_lets_a_phone_come_back(overload):
    quiz, ann = await open_buzzers(ann=0)
    overload()
    with pytest.raises(RefusalError) as refused:
        quiz.player("late")
    assert refused.value.code == "site_full"
    quiz.say(quiz.client(**ann.credentials), "buzz")
    await quiz.run(1)
    assert order(updates(quiz.host)[-1]) == ["ann"]
