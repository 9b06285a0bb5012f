"""What format version 1 stored, and the programs that its docs describe, in today's release."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from django.core.signing import TimestampSigner

from tests.support import library, nightwatch, sketch
from tests.support.buzzar import Quiz, points
from tests.support.cluster import SECRET_KEY
from tests.support.people import Person, RoomLink
from tests.support.simplecity import plain_client
from tests.support.site import Site
from tests.support.waiting import until

pytestmark = pytest.mark.slow
RELEASE = Path(__file__).with_name("263e77a")
CHANGELOG = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()


def upgraded_tutorial(folder):
    """With the step that the changelog gives."""
    shutil.copytree(RELEASE / "tictactoe", folder / "tictactoe")
    [step] = re.findall(r"^  ```python\n(  def on_start.*?)^  ```", CHANGELOG, re.M | re.S)
    room, method = folder / "tictactoe/room.py", re.sub("^(?=.)", "  ", step, flags=re.M)
    room.write_text(re.sub(r"    def on_start.*?\n\n", f"{method}\n", room.read_text(), flags=re.S))
    return folder


def add_sketch_room(site):
    """The dump has none. Sketch stored what any library room did, with its round and points."""
    seats = [
        {"id": name, "name": name.title(), "player_id": player, "colour": player}
        | {"joined": player, "last_request": 9, "state": {"round": 4, "1": [1, 0, 5, 5]}}
        for name, player in (("ada", 2), ("gus", 3))
    ]
    data = {
        "round": {"number": 4, "phase": "drawing", "ends": 1, "drawer": "ada", "turn": 2},
        "points": {"ada": 7, "gus": 12, "gone": "many"},
    }
    state = f"{json.dumps(data)}\n{json.dumps({'joins': 3, 'locked': False, 'seats': seats})}"
    site.query(
        """insert into rooms_server select 90, '5ce7c4000000400080000000000000aa', 'SKTCHS',
        'Studio', false, '', 5, 'unlisted', '', false, false, '{"host_only": true}', keep_empty,
        created_at, ended_at, ?, 1, '', 0, 0, expires_at, 5, 2 from rooms_server where id = 8""",
        state,
    )
    for player in (2, 3):
        site.query(
            "insert into rooms_admission values (?, true, '', null, ?, 90)", 90 + player, player
        )


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def restored(request, tmp_path_factory):
    """A site's data as the release left it, but with nothing run out since."""
    data, dump = tmp_path_factory.mktemp("release"), (RELEASE / f"{request.param}.sql").read_text()
    settings = {
        "SECRET_KEY": SECRET_KEY,
        "apps": "tictactoe",
        "PYTHONPATH": upgraded_tutorial(data),
    }
    if request.param == "sqlite":
        with closing(sqlite3.connect(data / "gamesite.sqlite3")) as database:
            database.executescript(dump)
    else:
        postgres = request.getfixturevalue("postgres")
        settings["DATABASE_URL"] = postgres.url(postgres.new_database())
        with psycopg.connect(settings["DATABASE_URL"]) as database:
            database.execute(dump)
    site = Site(data, seat_wait_seconds=600, **settings)
    add_sketch_room(site)
    site.query("update rooms_server set expires_at = '2999-01-01 00:00:00'")
    site.query("update django_session set expire_date = '2999-01-01 00:00:00'")
    site.kept = json.loads((RELEASE / "clients.json").read_text())[request.param]
    return site


@pytest.fixture(scope="module")
async def old(restored):
    yield await restored.start()
    await restored.stop()
    restored.finish_test()


def person(site, name):
    """With the browser's cookies, dated today as any visit would."""
    cookies, signer = (
        site.kept["cookies"][name],
        TimestampSigner(key=SECRET_KEY, salt="gamesite_player"),
    )
    returning = Person(site)
    renewed = {"gamesite_player": signer.sign(signer.unsign(cookies["gamesite_player"]))}
    for key, value in (cookies | renewed).items():
        returning.http.cookies.set(key, value, domain="127.0.0.1")
    return returning


async def test_accounts_guests_and_scores(old):
    ada, gus = [(await person(old, name).get("/me/data")).json() for name in ("ada", "gus")]
    assert (ada["account"]["username"], gus["account"]) == ("ada", None)
    board = (await old.http.get("/leaderboards/snake?period=all")).text
    for data, name in ((ada, "Ada"), (gus, "Gus")):
        snake = [each["points"] for each in data["scores"] if each["game_name"] == "Snake"]
        assert data["player"]["name"] == name
        assert snake
        assert f"<bdi>{name}</bdi>" in board
    signing_in = await Person(old).post("/sign-in", username="ada", password="purple tram ticket")
    assert signing_in.status_code == 302


async def test_the_lobby_finds_a_stored_room(old):
    assert "Locked den" in (await old.http.get("/rooms/?q=DÉN snake")).text


async def test_sanctions_the_word_list_and_who_passes_a_lock(old):
    den = RoomLink(old.kept["snake"], "", f"/ws/games/{old.kept['snake']}")
    assert "Reason: Be nice" in (await person(old, "bea").get("/")).text
    await (await person(old, "mo").enter(den)).find(site="notice", code="muted")
    assert (await Person(old).ask(f"{den.url}seat")).json()["code"] == "room_locked"
    assert "does not allow" in (await Person(old).post("/me", name="Turnip")).text
    rights = (
        "select codename from auth_group_permissions, auth_permission p where p.id = permission_id"
    )
    assert ("change_sitesettings",) in old.query(rights)
    assert old.query("select distinct address from rooms_seat where server_id = ?", den.id) == [
        ("127.0.0.1",)
    ]


async def test_a_quiz_in_mid_question_with_its_keys_and_ledger(old):
    kept = old.kept["quiz"]
    quiz = Quiz(old, kept["code"], kept["key"])
    host, ann = await quiz.host(), await quiz.caller(kept["ann"])

    def without_presence(state):
        return state | {
            "participants": [each | {"isConnected": 0} for each in state["participants"]]
        }

    added = {"teams": [{"id": 1, "name": "Red"}], "rightPoints": 1, "wrongPoints": 0}
    added["options"] = []
    assert without_presence(await host.look()) == without_presence(kept["state"]) | added
    for name, rows in kept["tables"].items():
        assert [{key: row[key] for key in rows[0]} for row in await quiz.table(name)] == rows
    reader, results = Person(old), f"/rooms/{quiz.id}/results"
    await reader.post("/buzzar/host", secret=f"{quiz.code}.{quiz.key}")
    await reader.post(results, secret=quiz.key)
    assert "Commonest" in (await reader.get(results)).text
    assert "Table 4" in (await reader.get(f"{results}?show=players")).text
    assert await (await quiz.caller(kept["rex"])).attempt("heartbeat") == "wrong_key"
    await (await quiz.caller(kept["gus"])).do("heartbeat")
    phone = await person(old, "gus").ask(f"/rooms/{quiz.id}/quiz/seat")
    assert phone.json()["userId"] == kept["gus"]["userId"]

    await ann.do("answer", text="Lima!")
    await host.do("addPoints", userId=kept["gus"]["userId"], points=7, id="seven")
    await host.do("undo")
    await host.do("finish")
    assert points(await host.look()) == {"Ann": 0, "Table 4": 7}
    scores = (await person(old, "gus").get("/me/data")).json()["scores"]
    assert [each["points"] for each in scores if each["game_name"] == "Buzzar"] == [0, 7]
    stored = old.query("select state from rooms_server where id = ?", quiz.id)
    stored += old.query("select data from buzzar_quizevent")
    assert not re.search("Ann|Rex|Table 4|player_id", str(stored))


async def test_a_city_and_its_builder(old):
    city = RoomLink(old.kept["city"]["id"], "", f"/ws/simplecity/{old.kept['city']['id']}")
    [(state,)] = old.query("select state from rooms_server where id = ?", city.id)
    page = await person(old, "gus").enter(city)
    assert list(json.loads(state)["builders"]) == [page.member]
    assert await (await plain_client(old, city)).ask("getZoneGrid") == old.kept["city"]["zones"]


async def test_a_sketch_room_keeps_its_code_settings_and_points(old):
    room, ada = RoomLink(90, "SKTCHS", "/ws/sketch/90"), person(old, "ada")
    assert (await ada.post("/join", code=room.code)).headers["Location"] == room.url
    creator, _ = await sketch.enter(ada, room), await sketch.enter(person(old, "gus"), room)
    assert json.loads(creator.texts[0]).items() >= {"name": "Studio", "limit": 5}.items()
    await creator.send({"type": "start", "turn": 0})
    for view in (creator.view, await creator.find(phase="choosing")):
        assert [(each["name"], each["points"]) for each in view["players"]] == [
            ("Gus", 12),
            ("Ada", 7),
        ]
        assert view["drawing_seconds"] == 75


async def test_relay_data(old):
    response = await old.http.get(f"/relay/api/room/data/{old.kept['relay']}")
    assert '{"big":12345678901234567890.10}' in response.text


async def test_a_quick_match_keeps_each_role_for_its_player(old):
    table = RoomLink(old.kept["match"], "", f"/ws/nightwatch/{old.kept['match']}")
    for name, role in (("gus", "Guard"), ("ada", "Thief")):
        page = await person(old, name).enter(table)
        assert (await nightwatch.get(page, "N_Setup"))["Role"] == role


async def test_a_library_room_with_its_tokens_identities_owner_and_lock(old):
    kept = old.kept["library"]
    [owner_id, guest_id], uid = kept["ids"], kept["owner"]["id"]
    welcome = (await library.connect(old, kept["owner"])).welcome
    snapshot = welcome["snapshot"]
    assert (welcome["you"], welcome["n"], snapshot["state"]) == (owner_id, 3, {"level": 2})
    assert snapshot["player_states"] == {owner_id: {"hat": "red"}, guest_id: {}}
    assert [(p["name"], p["owner"]) for p in snapshot["players"]] == [
        ("Olga", True),
        ("Gil", False),
    ]

    body = {"game": "Duel", "room": uid}
    assert (await old.http.post(f"{library.API}/join", json=body)).json()["code"] == "room_locked"
    again = await library.ticket(old, "join", **body, identity=kept["guest"]["identity"])
    assert (await library.connect(old, again)).welcome["you"] == guest_id
    end = f"{library.API}/rooms/{uid}/end"
    assert (await old.http.post(end, json={"token": again["token"]})).json()["code"] == "not_owner"
    assert (await old.http.post(end, json={"token": kept["owner"]["token"]})).status_code == 200


async def test_the_tutorials_game_opens_after_its_upgrade_step(old):
    room = RoomLink(old.kept["tictactoe"], "", f"/ws/tictactoe/{old.kept['tictactoe']}")
    _, nought = [await person(old, name).enter(room) for name in ("ada", "gus")]
    await nought.send(0)
    await nought.find(board="O   X    ")


@pytest.mark.parametrize("upgraded", [False, True])
async def test_the_tutorials_game_runs_and_with_its_step_outlives_a_crash(
    start_site, tmp_path, upgraded
):
    site = await start_site(
        apps="tictactoe", PYTHONPATH=upgraded_tutorial(tmp_path) if upgraded else RELEASE
    )
    people = [Person(site), Person(site)]
    room = await people[0].create("tictactoe", limit=2)
    pages = [await each.enter(room) for each in people]
    for number, cell in enumerate([0, 3, 1, 4, 2]):
        if upgraded and number == 3:
            await site.kill()
            await site.start()
            pages = [
                await each.enter(room, page.token) for each, page in zip(people, pages, strict=True)
            ]
        await pages[number % 2].send(cell)
        await pages[0].find(lambda message, cell=cell: message.get("board", " " * 9)[cell] != " ")
    assert await until(lambda: site.query("select points from rooms_score")) == [(1,)]


async def test_its_library_plays_with_todays_and_resumes_after_a_restart(start_site, start_node):
    site = await start_site()
    old, new = await start_node(site, RELEASE / "gamesite.mjs"), await start_node(site)
    await old.enter("ann", "create({state: {a: 1}})")
    game, code = await old("[game, ann.code]")
    await new.enter("bob", f"join('{code}')", game=game)
    await old.enter("eye", "join(ann.code, {watch: true})")
    await old.until("ann.isHost && ann.players.length === 2 && ann.watchers === 1")
    await old("Promise.all([ann.chat('hi'), ann.send(5), ann.me.setState({b: 2}), ann.lock()])")
    await new.until("bob.locked && bob.host.state.b === 2 && bob.all('chat').length")
    assert await old("refusal(site().join(ann.code))") == "room_locked"

    # It gets what it can understand of what is new, and is not upset by the rest.
    await new("bob.send(new Uint8Array(1)), bob.me.setLive(1), bob.roll(), bob.add('sum', 2)")
    assert await new("refusal(bob.host.send(new Uint8Array(1)))") == "no_binary"
    await old.until("ann.state.sum === 2 && eye.state.sum === 2")
    assert await old("[ann.all('message'), ann.all('error'), ann.all('gap')]") == [[], [], []]

    await site.kill()
    await site.start()
    await new.until("bob.all('gap').length && bob.setState({a: 2}).then(() => true)")
    await old.until("ann.state.a === 2 && eye.state.a === 2 && ann.me.state.b === 2")
    await old("ann.remove(ann.players[1])")
    assert await new.until("bob.all('close')[0]") == ["removed"]
    await old.enter("cat", "quickJoin({limit: 3})")
    await old("Promise.all([cat.leave(), ann.end()])")
