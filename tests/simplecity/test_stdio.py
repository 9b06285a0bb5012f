import os
import subprocess
import sys
from uuid import uuid4

from tests.support.simplecity import NO_UUID, TOWN, ProcessClient
from tests.support.site import BIN


def run(*arguments, text=b"", **env):
    command = [BIN / "gamesite", "simplecity", *arguments]
    return subprocess.run(command, input=text, env=os.environ | env, capture_output=True)


def test_it_loads_no_django_and_touches_no_data_folder_or_database(tmp_path):
    done = run(
        text=f"{(uuid := uuid4())} startGame".encode(),
        GAMESITE_DATA=str(tmp_path / "data"),
        DATABASE_URL="nonsense",
        PYTHONPROFILEIMPORTTIME="1",
    )
    assert (done.returncode, done.stdout) == (0, f"{uuid} OK starting game\n".encode())
    assert b"simplecity.session" in done.stderr
    assert b"django" not in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_bytes_that_are_no_text_and_an_endless_line_each_get_one_error():
    done = run(text=b"\xff\xfe\x00\n" + b"x" * 1_000_000 + f"\n{NO_UUID} gameExists\n".encode())
    assert [line.split()[1] for line in done.stdout.splitlines()] == [b"ERR", b"ERR", b"false"]
    assert done.stderr == b""


def test_a_size_out_of_range_is_refused():
    done = run("--size", "65")
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"from 16 to 64" in done.stderr


def test_it_is_a_django_command_too(tmp_path):
    command = [sys.executable, "-m", "django", "simplecity", "--settings=gamesite.settings"]
    env, line = os.environ | {"GAMESITE_DATA": str(tmp_path)}, f"{NO_UUID} gameExists"
    done = subprocess.run(command, input=line, env=env, capture_output=True, text=True)
    assert done.stdout == f"{NO_UUID} false\n"


async def test_roads_first_numbers_the_zones_as_the_last_client_does():
    client = await ProcessClient().start("--zones", "roads-first", "--size", "20")
    await client.ask("startGame")
    for command in ("setZoneGrid 0 0 1", "setZoneGrid 1 0 2", "setZoneGrid 2 0 4", "setSpeed 9000"):
        await client.tell(command)
    grid = await client.ask_json("getZoneGrid")
    assert (grid["zones"][:4], grid["size"]) == ([1, 2, 4, 0], {"x": 20, "y": 20})
    state = await client.tick(lambda state: state["peopleLocation"][0][1])
    assert (state["zoneGrid"][0][:4], state["money"]) == ([1, 2, 4, 0], 95)
    await client.stop()


async def test_the_same_seed_gives_the_same_city():
    async def later(seed):
        client = await ProcessClient().start("--seed", seed)
        await client.tell("startGame")
        await client.tell("pause")
        await client.reply()
        await client.build(TOWN)
        await client.tell("setSpeed 100000")
        await client.tell("unpause")
        state = await client.tick(lambda state: state["time"] == 40)
        await client.stop()
        return state

    assert await later("7") == await later("7") != await later("8")
