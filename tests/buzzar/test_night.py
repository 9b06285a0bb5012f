"""A whole evening: a crowd, a slow network, a crash, and the spreadsheets after it."""

import asyncio
import signal
import time

import pytest

from bench.harness.proxy import Proxy
from tests.support.buzzar import Quiz, order, points


@pytest.mark.two_workers
async def test_a_slow_phone_that_pressed_first_comes_first_on_every_screen(site):
    quiz = await Quiz.create(site)
    async with Proxy(site.port, delay=0.1) as proxy:
        far, near = await quiz.player("Far", "phone", proxy), await quiz.player("Near", "phone")
        host, projector = await quiz.host("host"), await quiz.viewer("projector")
        plain = await quiz.viewer()
        await host.sees(lambda state: 200 <= (state["phones"][0] or 0) <= 240)
        # A busy machine can stall for longer than the gap. Without the credit no try would do.
        for serial in (1, 2, 3):
            await host.do("nextRound", questionType="Buzz")
            for screen in (host, far):
                await screen.sees(lambda state, serial=serial: state["round"]["serial"] == serial)
            await asyncio.sleep(far.state["round"]["opensAt"] / 1000 - time.time())
            await far.send("buzz")
            await asyncio.sleep(0.05)
            await near.send("buzz")
            await host.sees(lambda state: len(state["buzzes"]) == 2)
            if host.state["turn"]["alias"] == "Far":
                break
        assert [buzz["alias"] for buzz in host.state["buzzes"]] == ["Far", "Near"]
        assert 100 <= host.state["buzzes"][0]["credit"] <= 125
        assert (await projector.look("projector"))["buzzes"] == host.state["buzzes"]
        await plain.sees(lambda state: order(state) == ["Far", "Near"])
        for number, phone in enumerate((far, near), 1):
            state = await phone.sees(lambda s: s["round"]["serial"] == serial and s["you"]["place"])
            assert (state["you"]["place"]["number"], state["turn"]["alias"]) == (number, "Far")


@pytest.mark.two_workers
async def test_a_lag_that_is_faked_while_it_is_measured_gains_only_the_cap(site):
    quiz = await Quiz.create(site)
    host = await quiz.host("host")
    await host.do("enableUserInput")
    async with Proxy(site.port, delay=0.25) as proxy:
        cheat = await quiz.player("Cheat", "phone", proxy)
        await host.sees(lambda state: state["phones"] and (state["phones"][0] or 0) >= 500)
        await cheat.send("buzz", pressedAt=0, buzzedAt="2000-01-01T00:00:00.000Z", roundTrip=9)
        state = await host.sees(lambda state: state["buzzes"])
    assert state["buzzes"][0]["credit"] == 150


async def test_200_join_from_one_address_reconnect_together_and_lose_no_answer(start_site):
    site = await start_site()
    quiz = await Quiz.create(site)

    async def arrive(number):
        if number % 4 == 0:
            assert (await quiz.join("Oops", f"{number}")).status_code == 404
        return await quiz.player(f"Player {number}", "phone")

    phones = await asyncio.gather(*map(arrive, range(200)))
    for phone in phones:
        phone.socket.cut()
    phones = await asyncio.gather(*(quiz.caller(each.credentials, "phone") for each in phones))
    host, projector = await quiz.host("host"), await quiz.viewer("projector")
    await host.do("nextRound", questionType="Question")
    written = {f"Player {number}": f"Answer {number % 7}" for number in range(200)}
    await asyncio.gather(
        *(phone.do("answer", text=written[phone.state["you"]["alias"]]) for phone in phones)
    )
    for command in ("disableUserInput", "revealAnswers"):
        await host.do(command)
    await host.do("mark", userId=phones[0].id, right=True, points=2)
    earned = {alias: 2 * (text == "Answer 0") for alias, text in written.items()}

    for phone in phones:
        you = (await phone.sees(lambda state: state["standings"]["players"][0]["points"]))["you"]
        assert (you["answer"], you["points"]) == (written[you["alias"]], earned[you["alias"]])
    state = await host.sees(lambda state: state["ledger"])
    alias_of = {player["id"]: player["alias"] for player in state["players"]}
    assert {alias_of[each]: g["text"] for g in state["answers"] for each in g["ids"]} == written
    state = await projector.sees(lambda state: state["answers"] and state["answers"][0]["mark"])
    counts = {group["text"]: group["count"] for group in state["answers"]}
    assert counts == {text: [*written.values()].count(text) for text in written.values()}
    assert {row["Player"]: row["Answer"] for row in await quiz.table("answers")} == written
    assert {row["Player"]: int(row["Points"]) for row in await quiz.table("points")} == earned


async def test_a_crash_in_mid_round_loses_nothing_that_was_shown_and_no_answer_time(start_site):
    site = await start_site()
    quiz = await Quiz.create(site)
    host, ann, ben = await quiz.host(), await quiz.player("Ann"), await quiz.player("Ben")
    await host.do("addPoints", userId=ben.id, points=7)
    await host.do("nextRound", questionType="Buzz", question="Who?", seconds=600)
    await ben.do("buzz")
    await ann.do("buzz")
    await host.do("increaseParticipantPoints", userId=ann.id, id="plus")
    before = await host.sees(lambda state: points(state).get("Ann") and len(state["buzzes"]) == 2)
    deadline = (await quiz.viewer("projector")).state["round"]["deadline"]
    await site.stop(signal.SIGKILL)
    killed_at = time.time()
    await site.start()
    started_at = time.time()

    postponed = (await quiz.viewer("projector")).state["round"]["deadline"] - deadline
    assert postponed >= (started_at - killed_at) * 1000
    host = await quiz.host()
    await host.do("increaseParticipantPoints", userId=ann.id, id="plus")
    after = await host.look()
    assert (after["buzzes"], after["question"]) == (before["buzzes"], "Who?")
    assert (points(after), after["inputEnabled"]) == ({"Ann": 1, "Ben": 7}, True)
    await host.do("undo", entry=1)
    assert points(await (await quiz.caller(ben.credentials)).look()) == {"Ann": 1, "Ben": 0}


@pytest.mark.two_workers
async def test_finishing_stores_scores_once_and_a_rematch_starts_from_nothing(site, bob):
    quiz = await Quiz.create(site, listed=True)
    seat = (await bob.ask(f"/rooms/{quiz.id}/quiz/seat", alias="Bob")).json()
    host = await quiz.host()
    await host.do("addPoints", userId=seat["userId"], points=12)
    await host.do("finish")
    scores = site.query("SELECT points, ranked FROM rooms_score WHERE server_id = ?", quiz.id)
    assert scores == [(12, False)]
    for command in ("finish", "enableUserInput", "undo"):
        assert await host.attempt(command) == "finished"
    await host.do("rematch")
    assert await host.attempt("undo") == "nothing_to_undo"
    rows = await quiz.table("points")
    assert [(row["Match"], row["Points"]) for row in rows] == [("1", "12"), ("2", "0")]


@pytest.mark.two_workers
async def test_a_finish_can_be_taken_back_and_each_match_is_scored_once(site, bob):
    quiz = await Quiz.create(site, listed=True)
    seat = (await bob.ask(f"/rooms/{quiz.id}/quiz/seat", alias="Bob")).json()
    host = await quiz.host()

    def scores():
        sql = "SELECT points FROM rooms_score WHERE server_id = ? ORDER BY id"
        return [row[0] for row in site.query(sql, quiz.id)]

    assert await host.attempt("resume") == "not_finished"
    for amount, then in ((7, "rematch"), (2, "resume")):
        await host.do("addPoints", userId=seat["userId"], points=amount)
        await host.do("finish")
        await host.do(then)
    assert scores() == [7]
    await host.do("addPoints", userId=seat["userId"], points=1)
    for command in ("finish", "resume", "finish", "rematch"):
        await host.send(command)
    await host.do("subscribe")
    assert scores() == [7, 3]
    assert [row["Points"] for row in await quiz.table("points")] == ["7", "3", "0"]


@pytest.mark.two_workers
async def test_the_spreadsheets_tell_the_night_and_keep_formulas_as_text(site):
    quiz = await Quiz.create(site)
    host, sly, zoe = await quiz.host(), await quiz.player("=1+1"), await quiz.player('Zoë, "Z"')
    await host.do("nextRound", questionType="Buzz", question="@home?")
    for player in (sly, zoe):
        await player.do("buzz")
    await host.sees(lambda state: len(state["buzzes"]) == 2)
    await host.do("mark", userId=sly.id, right=False, points=-1)
    await host.do("mark", userId=zoe.id, right=True)
    await host.do("nextRound", questionType="Question")
    await sly.do("answer", text="\t+SUM(A1)")
    await zoe.do("answer", text="-5")
    await host.do("undo", entry=1)

    def columns(rows, *names):
        return [tuple(row[name] for name in names) for row in rows]

    assert columns(await quiz.table("rounds"), "Round", "Question", "Right") == [
        ("1", "'@home?", 'Zoë, "Z"'),
        ("2", "", ""),
    ]
    assert columns(await quiz.table("answers"), "Player", "Answer", "Place", "Mark") == [
        ("'=1+1", "", "1", ""),
        ('Zoë, "Z"', "", "2", "right"),
        ("'=1+1", "'+SUM(A1)", "", ""),
        ('Zoë, "Z"', "-5", "", ""),
    ]
    assert columns(await quiz.table("ledger"), "Points", "Reason") == [
        ("-1", "wrong"),
        ("1", "right"),
        ("1", "undoes entry 1"),
    ]
    european = (await quiz.export("points", delimiter=";")).content
    assert european.startswith(b'\xef\xbb\xbf"Match";"Rank"')
    assert european.endswith(b"\r\n")
