"""Rooms that play a pack, on a real server."""

import io

import pytest
from PIL import Image

from bench.harness.packs import add_questions, host_pack, new_pack
from buzzar import storage
from buzzar.forms import BuzzarForm
from buzzar.rules.pack import Question
from rooms.lifecycle import built_in_game, open_room
from rooms.models import Player, Seat, Server
from tests.support.buzzar import Quiz, points
from tests.support.people import Person

CHOICE = Question(text="Capital?", options=["Sydney", "Canberra"], right=[1])
NUMBER = Question(type="number", text="Metres?", answers=["1000"], points=5)


async def author(site):
    await (person := Person(site)).get("/join")
    person.http.headers["X-CSRFToken"] = person.http.cookies["csrftoken"]
    return person.http, await new_pack(person.http)


async def hosted(site, http, uid, questions):
    await add_questions(http, uid, questions)
    _room_id, game = await host_pack(http, uid)
    return Quiz(site, game["gameCode"], game["adminKey"])


async def test_after_a_crash_a_pack_resumes_at_the_same_step_though_it_was_deleted(start_site):
    site = await start_site()
    http, uid = await author(site)
    quiz = await hosted(site, http, uid, [CHOICE, NUMBER])
    host, ann = await quiz.host(), await quiz.player("Ann")
    await host.do("advance")
    assert (await ann.look())["options"] == ["Sydney", "Canberra"]
    await ann.do("answer", text="b")
    for _step in ("close", "reveal", "standings", "question"):
        await host.do("advance")
    await ann.do("answer", text="1.000", decimalSign=",")
    assert (await http.post(f"/packs/{uid}/delete")).status_code == 302

    await site.kill()
    await site.start()
    host = await quiz.host()
    state = await host.look()
    assert (state["question"], state["inputEnabled"]) == ("Metres?", True)
    for _step in ("close", "reveal", "finish"):
        await host.do("advance")
    state = await host.look()
    assert (state["finished"], points(state)) == (True, {"Ann": 6})


@pytest.mark.two_workers
async def test_a_picture_can_be_fetched_only_while_its_question_is_shown(site, bob):
    http, uid = await author(site)
    Image.new("RGB", (8, 8), "red").save(file := io.BytesIO(), "PNG")
    upload = await http.post(f"/packs/media/for/{uid}", files={"file": ("a.png", file.getvalue())})
    shown = Question(type="poll", options=["Yes", "No"], picture=(media := upload.json()["id"]))
    quiz = await hosted(site, http, uid, [CHOICE, shown, CHOICE])
    host, statuses = await quiz.host(), []
    for _question in range(3):
        await host.do("skip" if statuses else "advance")
        statuses.append((await bob.get(f"/rooms/{quiz.id}/quiz/media/{media}?small")).status_code)
    assert statuses == [404, 200, 404]
    assert (await bob.get(f"/packs/media/{media}")).status_code == 404


async def test_nobody_can_host_another_players_pack_or_autopilot_without_one(site, bob):
    http, uid = await author(site)
    await add_questions(http, uid, [CHOICE])
    for fields in ({"pack": uid}, {"autopilot": "on"}):
        page = await bob.post("/new/buzzar", name="Mine", limit=5, visibility="public", **fields)
        assert 'id="id_pack_error"' in page.text


async def test_play_now_gathers_players_for_a_starter_pack(site, alice, bob):
    first = (await alice.post("/play/buzzar")).headers["Location"]
    assert (await bob.post("/play/buzzar")).headers["Location"] == first
    [(code,)] = site.query("select code from rooms_server where id = ?", first.split("/")[2])
    phone = await Quiz(site, code, "").player("Ann", "phone")
    view = await phone.sees(lambda view: view["pack"]["due"])
    assert (view["pack"]["total"], view["pack"]["hasHost"]) == (20, False)


@pytest.mark.django_db
def test_play_again_goes_through_the_starter_packs():
    player, titles = Player.objects.create(name="Ann"), []
    for number in range(12):
        titles.append(title := BuzzarForm.play_now_data(player)["description"])
        options = {"pack": title, "autopilot": True}
        server = Server(game=built_in_game("buzzar"), name="Quiz", options=options)
        Seat.objects.create(server=open_room(server, f"127.0.0.{number}"), player=player)
    assert (len(set(titles)), titles[4:]) == (4, titles[:-4])


@pytest.mark.django_db
def test_play_now_sends_nobody_into_a_quiz_that_has_begun():
    server = Server(game=built_in_game("buzzar"), name="Quiz", options={"autopilot": True})
    assert server.kind.play_now(open_room(server, "127.0.0.1").options)
    storage.mark_as_started(server.pk)
    server.refresh_from_db()
    assert not server.kind.play_now(server.options)
