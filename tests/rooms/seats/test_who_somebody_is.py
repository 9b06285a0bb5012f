"""Each test runs with its room running, and with it asleep at `pause`."""

import json
from itertools import permutations
from uuid import uuid4

import pytest

from tests.support import library, nightwatch
from tests.support.accounts import PASSWORD
from tests.support.buzzar import Quiz, points
from tests.support.moderation import impose, undo
from tests.support.people import Person, RoomLink
from tests.support.snake import told
from tests.support.waiting import until


@pytest.fixture
def site(restartable_site):
    yield restartable_site
    restartable_site.finish_test()


async def sign_up(person):
    form = {"username": uuid4().hex, "password1": PASSWORD, "password2": PASSWORD}
    assert (await person.post("/sign-up", **form)).status_code == 302
    return {"username": form["username"], "password": PASSWORD}


async def hosted_quiz(owner, **fields):
    room = await owner.create("buzzar", **fields)
    quiz = Quiz(
        owner.site, room.code, (await owner.ask(f"{room.url}quiz/host-key")).json()["adminKey"]
    )
    quiz.url = room.url
    return quiz


async def join_quiz(person, quiz, **alias):
    response = await person.ask(f"{quiz.url}quiz/seat", **alias)
    assert response.status_code == 200, response.text
    return response.json()


async def move_code(owner, quiz, user_id):
    offer = await owner.ask(f"{quiz.url}quiz/move-code", adminKey=quiz.key, userId=user_id)
    return offer.json()["code"]


async def request(page, text, request_id=None, **fields):
    """The answer to it."""
    fields |= {"n": 1, "id": request_id or uuid4().hex, "text": text}
    await page.send_raw("!" + json.dumps(fields))
    return await page.find(n=1)


async def chat(page, text):
    return await request(page, text, chat=True)


def command(quiz, name, **payload):
    payload["gameCode"] = quiz.code
    return json.dumps({"destination": f"buzzar.{name}", "payload": payload})


async def quiz_page(person, quiz, key):
    return await person.enter(RoomLink(quiz.id, quiz.code, f"/ws/buzzar/{quiz.id}"), key)


async def my_data(person):
    return (await person.get("/me/data")).json()


def player_of(site, seat_id):
    return site.query("select player_id from rooms_seat where id = ?", seat_id)[0][0]


async def test_a_quiz_follows_a_sign_in_and_a_deletion(site, pause, alice, bob):
    account, owner = await sign_up(laptop := Person(site)), Person(site)
    quiz = await hosted_quiz(owner)
    ann, ben = (
        await join_quiz(alice, quiz, alias="Ann"),
        await join_quiz(bob, quiz, alias="Benedikt"),
    )
    host = await quiz.host()
    for seat in (ann, ben):
        await host.do("addPoints", userId=seat["userId"], points=7)
    await pause()
    await alice.post("/sign-in", **account)
    await bob.post("/me/delete")

    await (host := await quiz.host()).look()
    await host.sees(lambda state: points(state) == {"Ann": 7})
    await host.do("finish")
    assert [each["points"] for each in (await my_data(laptop))["scores"]] == [7]
    assert await (await quiz.caller(ben)).attempt("heartbeat") == "wrong_key"
    assert (await join_quiz(alice, quiz))["userId"] == ann["userId"]
    assert [row["Player"] for row in await quiz.table("ledger")] == ["Ann", "Deleted player"]
    for table in ("rooms_server", "rooms_seat", "buzzar_quizevent"):
        assert "Benedikt" not in str(site.query(f"select * from {table}"))


@pytest.mark.parametrize("has_left", [False, True])
async def test_a_deleted_player_is_gone_from_reports_and_chat(site, pause, alice, bob, has_left):
    await alice.rename(name := uuid4().hex)
    room = await bob.create("snake")
    reader, writer = await bob.enter(room), await alice.enter(room)
    assert (await chat(writer, "my secret"))["site"] == "ack"
    if has_left:
        await writer.close()
        await reader.find(site="left")
    await pause()
    await alice.post("/me/delete")
    if not pause.sleeps:
        await reader.find(site="erased", id=writer.member)

    newcomer = Person(site)
    assert name not in (await newcomer.get(f"{room.url}report")).text
    assert (await newcomer.ask(f"{room.url}report", reason="other")).status_code == 204
    stored = str(site.query("select * from moderation_report where server_id = ?", room.id))
    assert (name in stored, "my secret" in stored) == (False, False)
    assert (await bob.enter(room, reader.token)).welcome["chat"] == []


async def test_reopening_a_match_takes_the_same_seat_and_a_second_tab_does_not(pause, alice, bob):
    room = await alice.create("nightwatch", limit=2, level="N_Park", role="Thief")
    stayer, closed = await alice.enter(room), await bob.enter(room)
    assert (await bob.ask(f"{room.url}seat")).json()["code"] == "room_full"
    for page in (stayer, closed):
        await page.send({"N_Table": {"Ready": True}})
    await nightwatch.get(closed, "N_Setup")
    closed.cut()
    await stayer.find(lambda message: not message["member"]["connected"], site="seated")
    await pause()

    reopened = await bob.enter(room)
    assert reopened.member == closed.member
    assert pause.sleeps or await nightwatch.get(reopened, "N_Setup")
    assert await (await bob.site.socket(room.socket_path, token=closed.token)).close_code() == 4006


async def test_a_library_player_who_lost_their_token_gets_seat_and_state_back(site, pause):
    wish = {"game": uuid4().hex, "limit": 2}
    first, rival = [await library.ticket(site, "quick-join", **wish) for _ in range(2)]
    lost, stayer = await library.connect(site, first), await library.connect(site, rival)
    you = lost.welcome["you"]
    await lost.send({"t": "set", "n": 1, "patch": {"hat": "red"}, "player": you})
    await lost.send({"t": "lock", "n": 2, "locked": True})
    await lost.find(t="ack", n=2)
    lost.cut()
    await stayer.find(lambda frame: not frame["player"]["connected"], t="player")
    await pause()

    again = await library.ticket(site, "quick-join", **wish, identity=first["identity"])
    welcome = (await library.connect(site, again)).welcome
    assert (welcome["you"], welcome["snapshot"]["player_states"][you]) == (you, {"hat": "red"})
    assert len(welcome["snapshot"]["players"]) == 2
    second_tab = await library.ticket(site, "quick-join", **wish, identity=first["identity"])
    assert second_tab["id"] != first["id"]


async def test_watchers_are_listed_can_chat_and_go_with_their_players_seat(site, pause, alice, bob):
    await bob.rename("Bob")
    room = await alice.create("snake")
    seat, token = await bob.token(room), (await bob.ask(f"{room.url}seat", watch=1)).json()["token"]
    await bob.enter(room, seat)
    await pause()
    watcher, seated = await bob.enter(room, token), await bob.enter(room, seat)
    await alice.ask(f"{room.url}lock", locked="true")
    creator = await alice.enter(room)
    [listed] = creator.welcome["watchers"]
    assert listed["name"].startswith("Bob")
    assert (await chat(watcher, "hello"))["site"] == "ack"
    await creator.find(site="chat", id=listed["id"], text="hello")

    await alice.ask(f"{room.url}remove", member=seated.member)
    assert [await each.close_code() for each in (watcher, seated)] == [4004, 4004]
    assert (await bob.ask(f"{room.url}seat", watch=1)).json()["code"] == "room_locked"


async def test_the_creator_can_remove_somebody_who_only_watches(site, pause, alice, bob):
    room = await alice.create("simplecity")
    token = (await bob.ask(f"{room.url}seat", watch=1)).json()["token"]
    await pause()
    creator, watcher = await alice.enter(room), await bob.enter(room, token)
    member = (await creator.find(site="watching"))["member"]["id"]
    await alice.ask(f"{room.url}remove", member=member)
    await creator.find(site="left", id=member)
    assert await watcher.close_code() == 4004
    assert await (await site.socket(room.socket_path, token=token)).close_code() == 4006


async def test_a_moved_player_opens_the_invite_link_of_a_locked_quiz(site, pause, alice, bob):
    quiz = await hosted_quiz(alice, visibility="unlisted")
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("configure", locked=True)
    await bob.post("/buzzar/move", secret=await move_code(alice, quiz, ann.id))
    await pause()
    assert (await bob.post("/join", code=quiz.code)).headers["Location"] == quiz.url
    assert (await join_quiz(bob, quiz))["userId"] == ann.id
    await (stranger := Person(site)).post("/join", code=quiz.code)
    refusal = await stranger.ask(f"{quiz.url}quiz/seat", alias="New")
    assert refusal.json()["code"] == "room_locked"


async def test_a_projector_opens_a_locked_quiz_with_a_password(site, pause, alice, bob):
    quiz = await hosted_quiz(alice, visibility="password", password="sesame")
    await (await quiz.host()).do("configure", locked=True)
    await pause()
    assert (await bob.post(f"{quiz.url}projector", password="sesame")).status_code == 302
    token = (await bob.ask(f"{quiz.url}seat", watch=1)).json()["token"]
    await (await site.socket(f"/ws/buzzar/{quiz.id}", token=token)).find(site="welcome")
    assert (await bob.ask(f"{quiz.url}seat")).json()["code"] == "room_locked"


async def test_a_move_link_asks_first_on_a_phone_that_has_a_seat(pause, alice, bob):
    quiz = await hosted_quiz(alice)
    ann, own = await quiz.player("Ann"), await join_quiz(bob, quiz, alias="Bob")
    code = await move_code(alice, quiz, ann.id)
    await pause()
    question = await bob.post("/buzzar/move", secret=code)
    assert "playing as <bdi><strong>Bob" in question.text
    await (await quiz.caller(own)).do("heartbeat")
    assert (await bob.post("/buzzar/move", secret=code, confirmed="")).status_code == 302
    assert (await join_quiz(bob, quiz))["userId"] == ann.id
    assert await (await quiz.caller(own)).attempt("heartbeat") == "wrong_key"
    await bob.post("/me/delete")
    await (host := await quiz.host()).look()
    await host.sees(lambda state: points(state) == {})


async def test_a_quiz_player_has_their_points_when_a_ban_is_undone(pause, boss, alice, bob):
    quiz = await hosted_quiz(alice)
    seat, host = await join_quiz(bob, quiz, alias="Bob"), await quiz.host()
    await host.do("addPoints", userId=seat["userId"], points=7)
    ban = await impose(boss, "ban", room=quiz.id, seat=seat["userId"])
    await host.sees(lambda state: points(state) == {})
    await pause()
    assert await (await quiz.caller(seat)).attempt("heartbeat") == "banned"
    await pause()
    await undo(boss, ban)
    await (host := await quiz.host()).look()
    await host.sees(lambda state: points(state) == {"Bob": 7})
    await (await quiz.caller(seat)).do("heartbeat")


async def test_a_host_cannot_undo_a_moderators_rename(site, pause, boss, alice, bob):
    quiz = await hosted_quiz(alice)
    user_id = (await join_quiz(bob, quiz, alias="Rude"))["userId"]
    await pause()
    rename = await impose(boss, "rename", new_name="Polite", player=player_of(site, user_id))
    await (host := await quiz.host()).look()
    await host.sees(lambda state: "Polite" in points(state))
    assert await host.attempt("renameParticipant", userId=user_id, alias="Rude") == "renamed"
    await undo(boss, rename)
    await host.sees(lambda state: "Rude" in points(state))
    await host.do("renameParticipant", userId=user_id, alias="Bob")


async def test_stacked_renames_end_at_the_own_name_in_any_order(site, pause, boss, alice):
    quiz, orders = await hosted_quiz(alice), list(permutations(range(3)))
    people, renames = [Person(site) for _ in orders], []
    for number, person in enumerate(people):
        user_id = (await join_quiz(person, quiz, alias=f"Own {number}"))["userId"]
        subject = {"player": player_of(site, user_id)}
        renames.append(
            [await impose(boss, "rename", new_name=f"{x} {number}", **subject) for x in "ABA"]
        )
    await pause()
    for number, (person, order) in enumerate(zip(people, orders, strict=True)):
        for undone, index in enumerate(order, 1):
            await undo(boss, renames[number][index])
            latest = "ABA"[max(order[undone:])] if undone < 3 else "Own"
            assert (await my_data(person))["player"]["name"] == f"{latest} {number}"
    await (host := await quiz.host()).look()
    await host.sees(lambda state: list(points(state)) == [f"Own {n}" for n in range(6)])


async def test_a_mute_follows_the_browser_through_signing_out(site, pause, boss, alice, bob):
    await sign_up(bob)
    room = await alice.create("snake")
    mute = await impose(boss, "mute", room=room.id, seat=(await bob.enter(room)).member)
    await pause()
    await bob.post("/sign-out")
    await bob.post("/me/delete")
    page = await bob.enter(room)
    await page.send({"type": "broadcast", "payload": "hello"})
    assert "muted" in await told(page, "error")
    await undo(boss, mute)
    await page.find(site="notice", code="unmuted")


async def test_the_name_typed_for_a_quiz_is_the_name_in_the_next_game(pause, alice, bob):
    quiz, sketch = await hosted_quiz(alice), await alice.create("sketch")
    await join_quiz(bob, quiz, alias="  Table  4 ")
    await pause()
    assert [each["name"] for each in (await bob.enter(sketch)).welcome["members"]] == ["Table 4"]


async def test_a_change_whose_event_was_lost_reaches_the_room_anyway(site, alice):
    room = await alice.create("relay")
    page = await alice.enter(room)
    await until(lambda: site.query("select 1 from rooms_seat where held and id = ?", page.member))
    site.query("update rooms_seat set name = 'Late', changed = true where id = ?", page.member)
    await page.find(lambda message: message["member"]["name"] == "Late", site="seated")


async def test_removing_a_watcher_leaves_their_seat_and_points(site, pause, alice, bob):
    quiz = await hosted_quiz(alice)
    seat = await join_quiz(bob, quiz, alias="Bob")
    await (await quiz.host()).do("addPoints", userId=seat["userId"], points=4)
    token = (await bob.ask(f"{quiz.url}seat", watch=1)).json()["token"]
    await pause()
    projector = await quiz_page(bob, quiz, token)
    [watcher] = (await quiz_page(alice, quiz, quiz.key)).welcome["watchers"]
    await alice.ask(f"{quiz.url}remove", member=watcher["id"])
    assert await projector.close_code() == 4004
    await (await quiz.caller(seat)).do("heartbeat")
    assert points(await (await quiz.host()).look()) == {"Bob": 4}


async def test_a_lock_lets_a_watcher_return_but_not_sit_down(pause, alice, bob):
    room = await alice.create("snake")
    token = (await bob.ask(f"{room.url}seat", watch=1)).json()["token"]
    await bob.enter(room, token)
    await alice.ask(f"{room.url}lock", locked="true")
    await pause()
    await bob.enter(room, token)
    assert (await bob.ask(f"{room.url}seat", watch=1)).json()["role"] == "watcher"
    assert (await bob.ask(f"{room.url}seat")).json()["code"] == "room_locked"


async def test_a_request_that_is_sent_again_is_not_applied_again(pause, alice, bob):
    room = await alice.create("relay")
    sender, reader = await alice.enter(room), await bob.enter(room)
    await request(sender, '"first"', "same-id")
    await pause()
    sender, reader = await alice.enter(room, sender.token), await bob.enter(room, reader.token)
    assert (await request(sender, '"first"', "same-id"))["site"] == "ack"
    await request(sender, '"second"')
    assert (await reader.find(code="broadcast"))["data"] == "second"


async def test_chat_that_was_missed_while_reconnecting_is_in_the_welcome(pause, alice, bob):
    room = await alice.create("snake")
    early, late = await alice.enter(room), await bob.enter(room)
    late.cut()
    await pause()
    await chat(await alice.enter(room, early.token), "missed")
    assert [line["text"] for line in (await bob.enter(room, late.token)).welcome["chat"]] == [
        "missed"
    ]


async def test_a_quiz_page_acts_with_its_sockets_key_and_no_other_role(pause, alice, bob):
    quiz = await hosted_quiz(alice)
    old = await join_quiz(bob, quiz, alias="Bob")
    await (await quiz.host()).do("nextRound", questionType="Question")
    await pause()
    phone = await quiz_page(bob, quiz, (await join_quiz(bob, quiz, alias="Other"))["userKey"])
    answer = command(quiz, "participant.answer", text="Lima", **old)
    assert (await request(phone, answer))["site"] == "ack"
    award = command(quiz, "game.addPoints", userId=old["userId"], points=9)
    assert (await request(phone, award))["code"] == "wrong_key"
    assert (await request(await quiz_page(alice, quiz, quiz.key), answer))["code"] == "wrong_key"
    assert (await my_data(bob))["player"]["name"] == "Bob"


async def test_a_sanction_does_not_pass_to_the_next_account_in_a_browser(site, pause, boss, alice):
    teacher = await sign_up(await Person(site).rename("Teacher"))
    await sign_up(alice)
    page = await alice.enter(room := await alice.create("snake"))
    for kind, fields in (("mute", {}), ("rename", {"new_name": "Polite"})):
        await impose(boss, kind, room=room.id, seat=page.member, **fields)
    await pause()
    await alice.post("/sign-out")
    await alice.post("/sign-in", **teacher)
    assert (await my_data(alice))["player"]["name"] == "Teacher"
    assert (await chat(await alice.enter(room), "hello"))["site"] == "ack"


async def test_undoing_a_rename_restores_the_account_and_typed_seat_names(site, pause, boss, bob):
    account = await sign_up(await Person(site).rename("Account"))
    quiz = await hosted_quiz(Person(site))
    user_id = (await join_quiz(bob, quiz, alias="Typed"))["userId"]
    await bob.rename("Guest")
    rename = await impose(boss, "rename", new_name="Polite", player=player_of(site, user_id))
    await bob.post("/sign-in", **account)
    assert (await my_data(bob))["player"]["name"] == "Polite"
    await pause()
    await undo(boss, rename)
    assert (await my_data(bob))["player"]["name"] == "Account"
    await (host := await quiz.host()).look()
    await host.sees(lambda state: list(points(state)) == ["Typed"])


async def test_a_kick_from_all_rooms_reaches_todays_quiz(site, pause, boss, alice, bob):
    quiz = await hosted_quiz(alice)
    user_id = (await join_quiz(bob, quiz, alias="Bob"))["userId"]
    await pause()
    await impose(boss, "kick", player=player_of(site, user_id))
    await (host := await quiz.host()).look()
    await host.sees(lambda state: points(state) == {})


async def test_an_account_with_two_quiz_seats_gets_the_better_score(site, pause, alice, bob):
    account, quiz = await sign_up(laptop := Person(site)), await hosted_quiz(alice)
    host = await quiz.host()
    for person, amount in ((laptop, 5), (bob, 1)):
        seat = await join_quiz(person, quiz, alias=f"Has {amount}")
        await host.do("addPoints", userId=seat["userId"], points=amount)
    await pause()
    await bob.post("/sign-in", **account)
    await (await quiz.host()).do("finish")
    assert [each["points"] for each in (await my_data(laptop))["scores"]] == [5]
