import pytest

from buzzar.protocol import DESTINATIONS, HostCommand, ParticipantCommand
from rooms.seats import hash_key as digest
from tests.support.buzzar import Quiz
from tests.support.people import Person

PLANTED = "zanzibar-4711"
FIELDS = {"questionType": "Buzz", "tags": [], "text": "x", "right": True, "points": 1}
FIELDS |= {"alias": "X", "teams": [], "team": "", "number": 1}


def commands(kind):
    return [name.split(".")[2] for name, shape in DESTINATIONS.items() if issubclass(shape, kind)]


@pytest.mark.two_workers
async def test_no_hidden_answer_and_no_key_reaches_a_rival_or_a_viewer(site, bob):
    quiz = await Quiz.create(site, listed=True)
    host, ann = await quiz.host("host"), await quiz.player("Ann")
    others = [await quiz.viewer(view) for view in (None, "projector", "host", "phone")]
    others += [await quiz.player(f"Rival {view}", view) for view in (None, "phone", "host")]
    others.append(await quiz.host("projector"))
    await others[4].look()
    await host.do("nextRound", questionType="Question")
    await ann.do("answer", text=PLANTED)
    await host.do("disableUserInput")
    await host.do("mark", userId=ann.id, right=True)
    await host.sees(lambda state: PLANTED in str(state["answers"]))
    await host.do("finish")
    seen = []
    for other in others:
        await other.sees(lambda state: state.get("quiz", state)["finished"])
        seen += other.socket.texts
    room = f"/rooms/{quiz.id}"
    for path in ("/", f"{room}/", f"{room}/host", f"{room}/projector"):
        response = await bob.get(path)
        assert response.status_code == 200
        seen.append(response.text)
    for route in ("host-key", "host-link", "move-code"):
        response = await bob.ask(f"{room}/quiz/{route}", userId=ann.id)
        assert response.status_code == 403
    assert (await quiz.export("answers", adminKey=ann.credentials["userKey"])).status_code == 403
    keys = [quiz.key, *(each.credentials["userKey"] for each in (ann, *others[4:7]))]
    for secret in (PLANTED, *keys, *map(digest, keys)):
        assert secret not in "".join(seen)
    stored = site.query(f"SELECT state FROM rooms_server WHERE id = {quiz.id}")[0][0]
    assert not any(key in stored for key in keys)


@pytest.mark.two_workers
async def test_no_command_works_with_a_key_that_is_somebody_elses(site):
    quiz, other = await Quiz.create(site), await Quiz.create(site)
    ann, ben, stranger = await quiz.player("A"), await quiz.player("B"), await other.player("C")
    own, rivals, foreign = (each.credentials["userKey"] for each in (ann, ben, stranger))
    before = await ann.look()
    wrong = {HostCommand: (own, other.key, ""), ParticipantCommand: (rivals, foreign, quiz.key, "")}
    for kind, keys in wrong.items():
        for command in commands(kind):
            for key in keys:
                error = await ann.attempt(command, **FIELDS, adminKey=key, userKey=key)
                assert error == "wrong_key", command
    assert await ann.attempt("subscribe", userId=None) == "wrong_key"
    assert await ann.look() == before


async def test_a_quiz_with_a_password_is_unknown_until_it_is_given(site, alice, bob):
    room = await alice.create("buzzar", visibility="password", password="sesame")
    quiz = Quiz(site, room.code, "wrong")
    assert (await quiz.join("Ann")).status_code == 404
    for caller in (await quiz.caller({}), await quiz.host()):
        assert await caller.attempt("subscribe") == "unknown_game"
    assert (await bob.ask(f"{room.url}quiz/seat", alias="Bob")).status_code == 404
    entered = await bob.post(f"{room.url}projector", password="sesame")
    assert entered.headers["Location"] == f"{room.url}projector"
    seat = (await bob.ask(f"{room.url}quiz/seat", alias="Bob")).json()
    await (await quiz.caller(seat)).do("heartbeat")


async def test_past_the_limit_on_guesses_valid_keys_and_used_codes_still_pass(start_site):
    site = await start_site(wrong_guesses=3, guess_refill_seconds=3600)
    quiz, unused = await Quiz.create(site), await Quiz.create(site)
    ann = await quiz.player("Ann")
    errors = [await ann.attempt("buzz", userKey=f"guess {n}") for n in range(4)]
    assert errors == ["wrong_key"] * 3 + ["rate_limited"]
    assert await ann.attempt("buzz", gameCode="x") == "rate_limited"
    assert await (await unused.caller({})).attempt("subscribe") == "rate_limited"
    assert (await unused.join("Ben")).status_code == 429
    assert (await quiz.join("Ben")).status_code == 200
    await ann.do("heartbeat")
    await (await unused.host()).do("enableUserInput")


@pytest.fixture
async def hosted(site, alice):
    room = await alice.create("buzzar", visibility="unlisted", limit=2)
    key = (await alice.ask(f"{room.url}quiz/host-key")).json()["adminKey"]
    return room, Quiz(site, room.code, key)


@pytest.mark.two_workers
async def test_a_player_who_lost_their_key_gets_their_seat_back_even_in_a_full_room(hosted, bob):
    room, quiz = hosted
    await bob.post("/join", code=room.code)
    assert (await bob.ask(f"{room.url}quiz/seat")).status_code == 204
    first = (await bob.ask(f"{room.url}quiz/seat", alias="Bob")).json()
    assert [(await quiz.join(alias)).status_code for alias in "XY"] == [200, 403]
    again = (await bob.ask(f"{room.url}quiz/seat")).json()
    assert again["userId"] == first["userId"]
    assert await (await quiz.caller(first)).attempt("heartbeat") == "wrong_key"
    await (await quiz.caller(again)).do("heartbeat")


@pytest.mark.two_workers
async def test_a_move_code_works_once_and_through_a_locked_door(site, hosted, alice, bob):
    room, quiz = hosted
    host, old = await quiz.host(), await quiz.player("Ann", "phone")
    await host.do("configure", locked=True)
    offer = await alice.ask(f"{room.url}quiz/move-code", adminKey=quiz.key, userId=old.id)
    code = offer.json()["code"]
    assert (await bob.post("/buzzar/move", secret=f" {code.lower()} ")).status_code == 302
    assert (await bob.ask(f"{room.url}quiz/seat")).json()["userId"] == old.id
    assert await old.socket.close_code() == 4005
    assert (await Person(site).post("/buzzar/move", secret=code)).status_code == 403


@pytest.mark.two_workers
async def test_the_creator_can_end_every_host_link(hosted, alice):
    room, quiz = hosted
    helper = await quiz.host("host")
    await alice.ask(f"{room.url}quiz/host-key", alone="true")
    assert await helper.socket.close_code() == 4005
    assert await (await quiz.host()).attempt("enableUserInput") == "wrong_key"
