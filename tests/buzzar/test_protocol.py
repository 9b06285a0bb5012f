"""What a client that was written from the protocol's document does."""

import json
import re
from datetime import datetime

import pytest

from tests.support.buzzar import Quiz, envelope, order, points


@pytest.fixture
async def quiz(site):
    return await Quiz.create(site, title="Pub", description="Fridays", targetWords=["MD", ""])


async def test_a_new_game_is_unlisted_lasts_90_days_and_starts_closed(site, quiz):
    assert re.fullmatch("[0-9]{6}", quiz.code)
    ann = await quiz.player("Ann")
    state = await ann.look()
    assert state.pop("participants") == [
        {"id": ann.id, "alias": "Ann", "points": 0, "tags": [], "team": "", "isConnected": True}
    ]
    expected = {"gameCode": quiz.code, "type": "Buzz", "hideAnswers": True, "inputEnabled": False}
    expected |= {"buzzes": [], "answers": [], "title": "Pub", "description": "Fridays"}
    assert expected.items() <= state.items()
    assert (await site.http.get(f"/rooms/{quiz.id}/")).status_code == 404
    [times] = site.query(f"SELECT created_at, expires_at FROM rooms_server WHERE id = {quiz.id}")
    made, ends = (datetime.fromisoformat(str(each)) for each in times)
    assert (ends - made).days == 90


@pytest.mark.parametrize("body", [b"", b"{}", b'{"title":null}', b'\xef\xbb\xbf{"title":" "}'])
async def test_every_field_of_a_new_game_is_optional(site, body):
    response = await site.http.post("/api/game", content=body)
    assert response.json().keys() == {"gameCode", "adminKey"}


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b'{"title":5}', b'{"title":"%s"}' % (b"x" * 999), b"[" * 9999, b"\xff"]
)
async def test_a_bad_request_gets_400_and_a_reason(site, body):
    for route in ("/api/game", "/api/game/join", "/api/game/export"):
        response = await site.http.post(route, content=body)
        assert (response.status_code, response.json().keys()) == (400, {"code", "message"})


@pytest.mark.two_workers
async def test_joining_is_refused_with_the_status_for_its_reason(site, quiz, alice):
    snake = await alice.create("snake")
    assert (await quiz.join(" Ann ", f"{quiz.code[:3]} {quiz.code[3:]}")).status_code == 200
    tries = [
        ("ＡＮＮ", None),
        ("\u200b", None),
        ("x" * 33, None),
        ("Ben", "1"),
        ("Ben", snake.code),
    ]
    assert [(await quiz.join(*each)).status_code for each in tries] == [409, 400, 400, 404, 404]
    host = await quiz.host()
    for locked, status in ((True, 403), (False, 200)):
        await host.do("configure", locked=locked)
        assert (await quiz.join("Ben")).status_code == status
        await host.sees(lambda state, locked=locked: state["locked"] == locked)


@pytest.mark.two_workers
async def test_a_buzz_round_as_the_document_has_it(quiz):
    host, ann, ben = await quiz.host(), await quiz.player("Ann"), await quiz.player("Ben")
    assert await ann.attempt("buzz") == "input_disabled"
    await host.send("enableUserInput")
    await ann.sees(lambda state: state["inputEnabled"])
    # The document names the participant's key `adminKey`, and calls the payload a string.
    payload = {"gameCode": quiz.code, "adminKey": ben.credentials["userKey"], "userId": ben.id}
    await ben.socket.send(envelope("buzz") | {"payload": json.dumps(payload)})
    await ann.sees(order)
    await ann.send("buzz")
    await ben.send("buzz")
    assert await ann.attempt("answer", text="x") == "wrong_question_type"
    await host.send("disableUserInput")
    state = await host.sees(lambda state: not state["inputEnabled"] and len(state["buzzes"]) == 2)
    assert order(state) == ["Ben", "Ann"]
    first, second = state["buzzes"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", first["buzzedAt"])
    assert first["offsetMilliseconds"] == 0 <= second["offsetMilliseconds"]
    await host.send("increaseParticipantPoints", userId=ben.id)
    await host.send("decreaseParticipantPoints", userId=ann.id)
    await host.send("changeParticipantTags", userId=ben.id, tags=["👑"])
    await host.send("enableUserInput")
    state = await host.sees(lambda state: state["inputEnabled"])
    assert (points(state), state["buzzes"]) == ({"Ann": -1, "Ben": 1}, [])
    assert state["participants"][1]["tags"] == ["👑"]


@pytest.mark.two_workers
async def test_a_written_round_as_the_document_has_it(quiz):
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("enableUserInput")
    await host.do("changeQuestionType", questionType="Question")
    for text in ("Rome", " Paris\r\n"):
        await ann.do("answer", text=text)
    entry = {"user": {"id": ann.id, "alias": "Ann"}}
    assert (await host.look())["answers"] == [entry | {"text": "Paris"}]
    for command, text in (("revealAnswers", "Paris"), ("hideAnswers", "")):
        await host.do(command)
        await ann.sees(lambda state, text=text: state["answers"] == [entry | {"text": text}])


@pytest.mark.two_workers
async def test_one_socket_can_speak_for_everybody_in_several_games(site, quiz):
    other = await Quiz.create(site)
    box = await quiz.host()
    await box.do("enableUserInput")
    for alias in ("Ann", "Ben"):
        await box.do("buzz", **(await quiz.join(alias)).json())
    await box.sees(lambda state: order(state) == ["Ann", "Ben"])
    await box.do("subscribe", gameCode=other.code, adminKey=other.key)
    await box.sees(lambda state: state["gameCode"] == other.code)


async def test_a_target_word_earns_a_hammer_and_heckling_until_a_rename(quiz):
    host, target = await quiz.host(), await quiz.player("mdGoldhamster", "phone")
    assert (target.state["you"]["tags"], target.state["you"]["heckled"]) == (["🔨"], True)
    await host.do("renameParticipant", userId=target.id, alias="Gerbil")
    state = await target.sees(lambda state: state["you"]["alias"] == "Gerbil")
    assert (state["you"]["tags"], state["you"]["heckled"]) == ([], False)


@pytest.mark.two_workers
async def test_nonsense_gets_an_error_and_the_socket_stays_open(quiz):
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("nextRound", questionType="Question")
    for junk in ("", "{", "[]", b"\x00", '{"destination":"x","payload":"{"}', "[" * 9999):
        await host.socket.send_raw(junk)
        error = await host.socket.find(destination="buzzar.error")
        assert error["payload"]["code"] == "bad_message"
    tries = [
        (host, "explode", {}, "unknown_destination"),
        (host, "changeQuestionType", {"questionType": "Essay"}, "bad_message"),
        (host, "increaseParticipantPoints", {"userId": "nobody"}, "unknown_user"),
        (host, "addPoints", {"userId": ann.id, "points": 10**30}, "bad_message"),
        (host, "changeParticipantTags", {"userId": ann.id, "tags": ["x"] * 9}, "bad_tags"),
        (host, "setTeams", {"teams": ["Red", "RED"]}, "bad_teams"),
        (host, "mark", {"userId": ann.id, "right": True}, "nothing_to_mark"),
        (host, "nextRound", {"questionType": "Buzz", "question": "?" * 501}, "bad_question"),
        (host, "subscribe", {"gameCode": "\x00"}, "unknown_game"),
        (ann, "answer", {"text": "x" * 501}, "bad_answer"),
        (ann, "answer", {"text": " \n"}, "bad_answer"),
        (ann, "chooseTeam", {"team": "Red"}, "unknown_team"),
    ]
    for caller, command, payload, code in tries:
        assert await caller.attempt(command, **payload) == code
    await ann.do("answer", text="x" * 500)


@pytest.mark.two_workers
async def test_a_late_buzz_misses_the_next_question_and_a_resent_command_counts_once(quiz):
    host, ann = await quiz.host(), await quiz.player("Ann")
    for _ in range(2):
        await host.do("nextRound", questionType="Buzz", round=0, id="first")
        await host.do("increaseParticipantPoints", userId=ann.id, id="plus")
    await host.do("nextRound", questionType="Buzz", round=1)
    assert await ann.attempt("buzz", round=1) == "round_over"
    state = await host.look()
    assert (state["round"], state["buzzes"], points(state)) == (2, [], {"Ann": 1})


async def test_teams_that_are_renamed_and_reordered_in_one_command_keep_their_players(quiz):
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("setTeams", teams=["Red", "Blue"])
    await ann.do("chooseTeam", team="Red")
    assert await host.attempt("setTeams", teams=["Blue team", "Red team"]) == "unclear_teams"
    red, blue = (await host.look())["teams"]
    await host.do("setTeams", teams=[blue | {"name": "Blue team"}, red | {"name": "Red team"}])
    assert (await host.look())["participants"][0]["team"] == "Red team"


async def test_a_player_chooses_a_team_once(quiz):
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("setTeams", teams=["Red", "Blue"])
    await ann.do("chooseTeam", team="Blue")
    assert await ann.attempt("chooseTeam", team="Red") == "has_team"
    await host.do("assignTeam", userId=ann.id, team="Red")
    assert (await host.look())["participants"][0]["team"] == "Red"
