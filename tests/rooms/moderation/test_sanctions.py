from functools import partial
from uuid import uuid4

import pytest

from tests.support.accounts import PASSWORD
from tests.support.buzzar import Quiz, points
from tests.support.moderation import ADMIN, act, impose, status_is, undo
from tests.support.people import Person
from tests.support.relay import create_room, join, room_id
from tests.support.snake import told
from tests.support.sockets import worded
from tests.support.waiting import until

CHAT = {"type": "broadcast", "payload": "hello"}


def player_id(site, room, name):
    sql = "select p.id from rooms_player p join rooms_seat on player_id = p.id"
    return site.query(f"{sql} where server_id = ? and p.name = ?", room.id, name)[0][0]


@pytest.mark.two_workers
async def test_a_mute_follows_the_player_to_other_games_until_it_is_undone(boss, alice, bob):
    snake, relay = await alice.create("snake"), await alice.create("relay")
    neighbour, page = await alice.enter(snake), await bob.enter(snake)
    sanction = await impose(boss, "mute", reason="No spam", room=snake.id, seat=page.member)
    assert "Reason: No spam" in worded(await page.find(site="notice", code="muted"))
    await page.send(CHAT | {"payload": "silenced"})
    assert "muted" in await told(page, "error")

    elsewhere = await bob.enter(relay)
    await elsewhere.find(site="notice", code="muted")
    await elsewhere.send("silenced")
    await elsewhere.find(status="error", code="muted")

    await undo(boss, sanction)
    await page.find(site="notice", code="unmuted")
    await page.send(CHAT)
    assert (await neighbour.find(lambda m: "name" in m, type="broadcast"))["payload"] == "hello"


@pytest.mark.two_workers
async def test_a_plain_client_hears_of_its_mute_and_its_end_in_the_protocols_form(site, boss):
    room = await create_room(site)
    client = await join(site, room)
    sanction = await impose(boss, "mute", room=room_id(site, room), seat=client.uid)
    notice = await client.next()
    assert (notice["status"], notice["code"], notice["data"]["kind"]) == (
        "success",
        "notice",
        "muted",
    )
    past = {"reason": "Be nice", "expires_at_0": "2001-01-01", "expires_at_1": "00:00"}
    await boss.post(f"{ADMIN}/sanction/{sanction}/change/", **past)
    assert (await client.next())["data"]["kind"] == "unmuted"


@pytest.mark.two_workers
async def test_a_rename_sticks_until_it_is_undone(boss, alice, bob):
    await bob.rename("Rude name")
    room = await alice.create("relay")
    page = await bob.enter(room)
    sanction = await impose(boss, "rename", new_name="Polite", room=room.id, seat=page.member)
    await page.find(lambda message: message["member"]["name"] == "Polite", site="seated")
    assert "changed your name" in worded(await page.find(site="notice"))

    async def cannot_change_it():
        return "changed your name" in (await bob.post("/me", name=uuid4().hex)).text

    await until(cannot_change_it)
    await undo(boss, sanction)
    await page.find(lambda message: message["member"]["name"] == "Rude name", site="seated")


@pytest.mark.two_workers
async def test_a_kicked_player_is_told_why_and_may_return(boss, alice, bob):
    room = await alice.create("snake")
    page = await bob.enter(room)
    await impose(boss, "kick", reason="Cool off", room=room.id, seat=page.member)
    messages, code = await page.rest()
    assert (worded(messages[-1]).endswith("Reason: Cool off"), code) == (True, 4004)
    assert (await bob.enter(room)).member


@pytest.mark.two_workers
async def test_a_player_is_told_when_their_score_is_voided(site, boss, alice):
    room = await alice.create("snake")
    page = await alice.enter(room)
    [(score,)] = site.query(
        "insert into rooms_score (game_id, player_id, points, created_at) "
        "select game_id, owner_id, 77, created_at from rooms_server where id = ? returning id",
        room.id,
    )
    await act(boss, "/admin/rooms/score/", "void_scores", score, reason=" A <bot> ")
    message = worded(await page.find(site="notice"))
    assert message.endswith("voided your score of 77 in Snake. Reason: A <bot>")
    assert "A &lt;bot&gt;" in (await alice.get("/me")).text


@pytest.mark.two_workers
async def test_a_ban_binds_every_token_on_pages_rest_and_sockets_and_deleting_it_ends_it(
    site, boss, alice, bob
):
    await bob.rename(name := uuid4().hex[:20])
    snake, relay = await alice.create("snake"), await alice.create("relay")
    pages = [await bob.enter(snake), await bob.enter(relay)]
    spare_token = await bob.token(relay)
    sanction = await impose(boss, "ban", reason="Cheating", player=player_id(site, snake, name))

    for page in pages:
        messages, code = await page.rest()
        assert ("Reason: Cheating" in worded(messages[-1]), code) == (True, 4012)
    assert await (await site.socket(relay.socket_path, token=spare_token)).close_code() == 4012
    await until(partial(status_is, bob, "/", 403))
    assert "Reason: Cheating" in (await bob.post("/me", name="Somebody else")).text
    assert (await bob.get("/relay/api/room")).json()["code"] == "banned"
    assert (await bob.get("/api/games")).json()["code"] == 403
    assert (await bob.get("/me/data")).status_code == 200

    await boss.post(f"{ADMIN}/sanction/{sanction}/delete/", post="yes")
    await until(partial(status_is, bob, "/", 200))
    assert (await bob.enter(relay, spare_token)).member


@pytest.mark.two_workers
async def test_for_an_hour_a_ban_keeps_unknown_newcomers_from_that_address_out_of_that_room(
    site, boss, alice, bob
):
    regular = await Person(site).rename("Regular")
    room, other_room = await alice.create("relay"), await alice.create("relay")
    neighbour, offender = await alice.enter(room), await bob.enter(room)
    sanction = await impose(boss, "ban", room=room.id, seat=offender.member)
    await offender.rest()

    without_cookies = Person(site)
    assert (await without_cookies.ask(f"{room.url}seat")).json()["code"] == "banned"
    assert (await (await site.socket(room.socket_path)).next())["code"] == "banned"
    assert (await without_cookies.enter(other_room)).member
    assert (await regular.enter(room)).member
    assert (await alice.enter(room, neighbour.token)).member == neighbour.member

    site.query("update moderation_sanction set created_at = '2020-01-01' where id = ?", sanction)
    await boss.post(f"{ADMIN}/sanction/{sanction}/change/", reason="Read the row again")

    async def gets_in():
        return (await (await site.socket(room.socket_path)).next())["code"] == "connected"

    await until(gets_in)


async def test_an_address_ban_first_shows_who_shares_it_and_then_stops_them_all(start_site):
    site = await start_site(proxies="127.0.0.1")
    boss = await Person(site).sign_in_as_admin()
    pub = {"X-Forwarded-For": "203.0.113.5"}
    room = await create_room(site)
    stranger = await join(site, room)
    drinkers = [await join(site, room, headers=pub) for _ in range(3)]
    lobby = await site.socket("/ws/lobby", headers=pub)
    subject = {"room": room_id(site, room), "seat": drinkers[0].uid}
    warning = await boss.get(f"{ADMIN}/sanction/impose/address", params=subject)
    assert "<strong>3 people</strong> are playing from 203.0.113.5" in warning.text

    sanction = await impose(boss, "address", **subject)
    assert [await each.close_code() for each in (*drinkers, lobby)] == [4012] * 4
    newcomer = Person(site, headers=pub)
    assert "banned your network" in (await newcomer.get("/")).text
    assert (await newcomer.get("/relay/api/ping")).json()["code"] == "banned"
    assert (await newcomer.get("/admin/login/")).status_code == 200
    await stranger.send({"id": 1, "msg": 1})
    await stranger.find(code="msg_sent")
    await undo(boss, sanction)
    assert (await newcomer.get("/")).status_code == 200


@pytest.mark.two_workers
async def test_a_mute_is_not_shed_by_signing_in(site, boss, alice, bob):
    account = {"username": uuid4().hex, "password": "long and unusual"}
    passwords = dict.fromkeys(["password1", "password2"], account["password"])
    await Person(site).post("/sign-up", username=account["username"], **passwords)
    room = await alice.create("relay")
    await impose(boss, "mute", room=room.id, seat=(await bob.enter(room)).member)
    assert (await bob.post("/sign-in", **account)).status_code == 302
    await (await bob.enter(room)).find(site="notice", code="muted")


@pytest.mark.parametrize("account", [False, True])
@pytest.mark.two_workers
async def test_a_ban_is_not_shed_by_deleting_ones_data(site, boss, alice, bob, account):
    await bob.rename(name := uuid4().hex)
    if account:
        await bob.post("/sign-up", username=name, password1=PASSWORD, password2=PASSWORD)
    room = await alice.create("relay")
    seat = (await bob.enter(room)).member
    sanction = await impose(boss, "ban", reason="Cheating", room=room.id, seat=seat)
    data = (await bob.get("/me/data")).json()
    assert [(each["reason"], each["address"]) for each in data["sanctions"]] == [
        ("Cheating", "127.0.0.1")
    ]
    assert (await bob.post("/me/delete", password=PASSWORD)).status_code == 302
    await until(partial(status_is, bob, "/", 403))
    for table in ("rooms_player", "moderation_sanction"):
        assert site.query(f"select id from {table} where name = ?", name) == []
    await undo(boss, sanction)
    await until(partial(status_is, bob, "/", 200))


async def report(site, reporter, room, seat):
    assert (await reporter.ask(f"{room.url}report", seat=seat, reason="spam")).status_code == 204
    return site.query("select max(id) from moderation_report")[0][0]


@pytest.mark.two_workers
async def test_a_kick_from_a_report_finds_the_player_in_a_new_seat(site, boss, alice, bob):
    room = await alice.create("snake")
    neighbour, first = await alice.enter(room), await bob.enter(room)
    complaint = await report(site, alice, room, first.member)
    await first.close()
    await neighbour.find(site="left")
    second = await bob.enter(room)
    await impose(boss, "kick", report=complaint)
    assert await second.close_code() == 4004


@pytest.mark.two_workers
async def test_a_ban_from_a_players_page_guards_their_room_and_settles_their_reports(
    site, boss, alice, bob
):
    await bob.rename(name := uuid4().hex)
    room = await alice.create("relay")
    page = await bob.enter(room)
    complaint = await report(site, alice, room, page.member)

    async def address_is_stored():
        sql = "select id from rooms_seat where server_id = ? and address != ''"
        return site.query(sql, room.id)

    await until(address_is_stored)
    await impose(boss, "ban", player=player_id(site, room, name))
    await page.rest()
    assert (await (await site.socket(room.socket_path)).next())["code"] == "banned"
    assert site.query("select status from moderation_report where id = ?", complaint) == [
        ("acted",)
    ]


@pytest.mark.two_workers
async def test_a_rename_holds_again_after_an_edit_in_a_quiz_and_after_signing_in(site, boss, bob):
    rude = await Person(site).rename("Rude account")
    await rude.post(
        "/sign-up", username=(name := uuid4().hex), password1=PASSWORD, password2=PASSWORD
    )
    room = await bob.create("relay")
    page = await bob.enter(room)
    sanction = await impose(boss, "rename", new_name="Polite", room=room.id, seat=page.member)
    await undo(boss, sanction)
    await page.find(lambda message: "name back" in worded(message), site="notice")
    await boss.post(f"{ADMIN}/sanction/{sanction}/change/", reason="After all")
    await page.find(lambda message: message["member"]["name"] == "Polite", site="seated")

    async def every_worker_knows():
        pages = [await bob.post("/me", name=uuid4().hex) for _ in range(2)]
        return all("After all" in page.text for page in pages)

    await until(every_worker_knows)
    quiz = await Quiz.create(site)
    await bob.post("/join", code=quiz.code)
    assert (await bob.ask(f"/rooms/{quiz.id}/quiz/seat", alias="Rude alias")).is_success
    assert "Rude alias" not in (await boss.get(f"/admin/rooms/server/{quiz.id}/change/")).text

    await bob.post("/sign-in", username=name, password=PASSWORD)
    assert (await bob.get("/me/data")).json()["player"]["name"] == "Polite"


@pytest.mark.two_workers
async def test_undoing_a_rename_gives_a_quiz_seat_and_its_player_each_their_name(site, boss, bob):
    quiz = await Quiz.create(site)
    host = await quiz.host()
    await host.look()
    await bob.post("/join", code=quiz.code)
    seat = (await bob.ask(f"/rooms/{quiz.id}/quiz/seat", alias="Table 4")).json()["userId"]
    await bob.rename("Robert")
    sanction = await impose(boss, "rename", new_name="Polite", room=quiz.id, seat=seat)
    await host.sees(lambda state: "Polite" in points(state))
    await undo(boss, sanction)
    await host.sees(lambda state: "Table 4" in points(state))
    assert (await bob.get("/me/data")).json()["player"]["name"] == "Robert"


async def test_a_banned_account_can_sign_out_and_its_browser_stays_banned(site, boss, bob):
    await bob.post("/sign-up", username=uuid4().hex, password1=PASSWORD, password2=PASSWORD)
    [(player,)] = site.query("select max(id) from rooms_player")
    await impose(boss, "ban", player=player)
    assert 'action="/sign-out"' in (await bob.get("/")).text
    assert (await bob.post("/sign-out")).status_code == 302
    page = await bob.get("/")
    assert (page.status_code, 'action="/sign-out"' in page.text) == (403, False)


async def test_a_kick_from_a_players_page_reaches_somebody_who_only_watches(site, boss, alice, bob):
    room = await alice.create("snake")
    key = (await bob.ask(f"{room.url}seat", watch="true")).json()["token"]
    page = await bob.enter(room, key)
    await impose(boss, "kick", player=site.query("select max(id) from rooms_player")[0][0])
    assert await page.close_code() == 4004
