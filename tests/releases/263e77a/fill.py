"""Wrote the dumps in this folder. It runs in a checkout of release 263e77a, with its helpers:

PYTHONPATH=. DJANGO_SETTINGS_MODULE=tests.settings .venv/bin/django-admin shell -c "import runpy;
runpy.run_path('PATH/TO/fill.py')"

Each site is killed while its rooms are in use.
"""

import asyncio
import json
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from bench.services import Postgres

from tests.support import library, moderation, nightwatch, relay
from tests.support.buzzar import Quiz
from tests.support.cluster import SECRET_KEY
from tests.support.people import Person
from tests.support.simplecity import plain_client
from tests.support.site import Site, prepare
from tests.support.snake import eat_something
from tests.support.waiting import until

HERE = Path(__file__).parent
PASSWORD = "purple tram ticket"


async def fill_players(site, boss, people):
    snake = await people["ada"].create("snake", name="Locked den")
    for name in ("ada", "gus"):
        page = await people[name].enter(snake)
        await eat_something(page)
        await page.close()
    for kind, name in (("mute", "mo"), ("ban", "bea")):
        page = await people[name].enter(snake)
        await moderation.impose(boss, kind, hours=0, room=snake.id, seat=page.member)
    await people["ada"].ask(f"{snake.url}lock", locked="true")
    await moderation.block_words(boss, "turnip")
    site.query("update moderation_sanction set created_at = '2020-01-01 00:00:00'")
    scores = site.query(
        "select p.name, points from rooms_score, rooms_player p where p.id = player_id"
    )
    return {"snake": snake.id, "scores": dict(scores)}


async def fill_quiz(site, people):
    room = await people["ada"].create("buzzar", name="Friday", limit=50)
    key = (await people["ada"].ask(f"{room.url}quiz/host-key")).json()["adminKey"]
    quiz = Quiz(site, room.code, key)
    host, ann, rex = await quiz.host(), await quiz.player("Ann"), await quiz.player("Rex")
    gus = (await people["gus"].ask(f"{room.url}quiz/seat", alias="Table 4")).json()
    await host.do("setTeams", teams=["Red"])
    await host.do("assignTeam", userId=ann.id, team="Red")
    await host.do("nextRound", questionType="Buzz", question="First?")
    await rex.do("buzz")
    await host.sees(lambda state: state["buzzes"])
    await host.do("mark", userId=rex.id, right=True, points=2)
    await host.do("finish")
    await host.do("rematch")
    await host.do("removeParticipant", userId=rex.id)
    await host.do("addPoints", userId=gus["userId"], points=7, id="seven")
    await host.do("addPoints", userId=ann.id, points=3)
    await host.do("nextRound", questionType="Question", question="Capital of Peru?")
    await ann.do("answer", text="Lima")
    tables = {name: await quiz.table(name) for name in ("points", "rounds", "answers", "ledger")}
    seats = {"ann": ann.credentials, "rex": rex.credentials, "gus": gus}
    return {"code": room.code, "key": key, "tables": tables, "state": await host.look(), **seats}


async def fill_city(site, people):
    room = await people["gus"].create("simplecity")
    await people["gus"].enter(room)
    builder = await plain_client(site, room, people["gus"])
    await builder.tell("pause")
    await builder.tell("setZoneArea 1 5 14 5 4")
    await builder.tell("setZoneArea 1 3 7 4 1")
    return {"id": room.id, "zones": await builder.ask("getZoneGrid")}


async def fill_library(site):
    owner = await library.ticket(site, game="Duel", player_name="Olga", state={"level": 1})
    guest = await library.ticket(site, "join", game="Duel", room=owner["id"], player_name="Gil")
    sockets = [await library.connect(site, each) for each in (owner, guest)]
    for n, request in enumerate(
        [
            {"t": "set", "patch": {"level": 2}},
            {"t": "set", "patch": {"hat": "red"}, "player": sockets[0].welcome["you"]},
            {"t": "lock", "locked": True},
        ],
        1,
    ):
        await sockets[0].send(request | {"n": n})
        await sockets[0].find(t="ack", n=n)
    ids = [each.welcome["you"] for each in sockets]
    return {"owner": owner, "guest": guest, "ids": ids}


async def fill_match(site, people):
    seekers = []
    for name, role in (("ada", "Thief"), ("gus", "Guard")):
        cookie = f"gamesite_player={people[name].http.cookies['gamesite_player']}"
        options = {"subprotocols": ["gamesite"], "origin": site.url, "headers": {"Cookie": cookie}}
        seekers.append(socket := await site.socket("/ws/nightwatch", **options))
        await socket.send({"N_Request": {"Levels": ["N_Park"], "Roles": [role], "Referee": True}})
        await socket.send({"N_Acknowledgement": {"Connection": "Success"}})
    return int((await nightwatch.get(seekers[0], "N_Room")).split("/")[2])


async def fill(site):
    prepare(site)
    await site.start()
    boss = await Person(site).sign_in_as_admin()
    people = {name: await Person(site).rename(name.title()) for name in ("ada", "gus", "mo", "bea")}
    await people["ada"].post("/sign-up", username="ada", password1=PASSWORD, password2=PASSWORD)
    kept = await fill_players(site, boss, people)
    kept |= {"quiz": await fill_quiz(site, people), "city": await fill_city(site, people)}
    body = b'{"game":"G","version":"1","name":"R","data":{"big":12345678901234567890.10}}'
    kept["relay"] = (await site.http.post("/relay/api/room", content=body)).json()["data"]["uid"]
    assert await relay.call(site, f"room/data/{kept['relay']}")
    board = await people["ada"].create("tictactoe", limit=2)
    cross, _ = [await people[name].enter(board) for name in ("ada", "gus")]
    await cross.send(4)
    await cross.find(turn="O")
    kept |= {"tictactoe": board.id, "match": await fill_match(site, people)}
    kept["library"] = await fill_library(site)
    kept["cookies"] = {name: dict(person.http.cookies) for name, person in people.items()}
    await until(lambda: site.query("select 1 from rooms_server where member_count > 1"))
    await site.kill()
    return kept


async def main():
    settings = {"SECRET_KEY": SECRET_KEY, "apps": "tictactoe", "PYTHONPATH": HERE}
    site = Site(Path(tempfile.mkdtemp()), **settings)
    kept = {"sqlite": await fill(site)}
    database = sqlite3.connect(site.data / "gamesite.sqlite3")
    (HERE / "sqlite.sql").write_text("\n".join([*database.iterdump(), ""]))
    async with Postgres().running() as postgres:
        url = postgres.url(postgres.new_database())
        kept["postgres"] = await fill(Site(site.data, DATABASE_URL=url, **settings))
        command = ["pg_dump", "--inserts", "--no-owner", url]
        dump = await asyncio.to_thread(subprocess.check_output, command, text=True)
    statements = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\"))]
    (HERE / "postgres.sql").write_text("\n".join([*statements, ""]))
    (HERE / "clients.json").write_text(json.dumps(kept, indent=1) + "\n")


asyncio.run(main())
