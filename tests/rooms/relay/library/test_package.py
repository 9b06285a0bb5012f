import json
import tarfile
import tomllib
from io import BytesIO

from rooms.relay.library_api import package
from tests.support.guide import CHECKOUT
from tests.support.tutorial import run_in_project, write_project

MISTAKES = [
    "room.setState({ winer: 'a' });",
    "room.state.winer;",
    "room.me.setState({ taps: 'many' });",
    "room.me.add('tpas');",
    "room.players[0].state.tpas;",
    "room.setState({ winner: 'a' }, { if: { winer: null } });",
    "room.on('mesage', () => {});",
    "(await new Gamesite<{}, {}, { emote: string }>({ game: '' }).create()).send({ emoet: '' });",
]
# Without type arguments, any key is allowed.
UNTYPED = """
import { Gamesite, GamesiteError, type Player, type Room } from "@local/gamesite";
const room: Room = await new Gamesite({ game: "Any" }).quickJoin({ state: { level: 1 } });
const me: Player = room.me;
await me.setState({ clicks: (me.state.clicks ?? 0) + 1 });
room.on("message", (data, sender) => sender.send(data.text));
room.on("error", (error) => error instanceof GamesiteError && error.code);
"""


async def test_the_tarball_is_the_same_in_every_process_and_named_by_its_content(site):
    url = (await site.http.get("/gamesite.npm")).text.strip()
    assert f"npm install {url}" in (await site.http.get("/developers")).text
    content = (await site.http.get(url)).content
    assert content == package.tarball()
    with tarfile.open(fileobj=BytesIO(content)) as tar:
        files = {each.name: tar.extractfile(each).read() for each in tar}
    for name in ("gamesite.js", "gamesite.d.ts"):
        assert files[f"package/{name}"] == (await site.http.get(f"/{name}")).content
    assert files["package/LICENSE"] == (CHECKOUT / "LICENSE").read_bytes()

    for earlier in ("/gamesite-0123456789ab.tgz", "/gamesite.tgz"):
        response = await site.http.get(earlier)
        assert response.status_code == 410
        assert response.json()["error"].endswith(f"npm install {url}")


def test_the_packages_have_one_version_and_licence():
    packages = [json.loads(package.package_file("package.json"))]
    for folder in (".", "clients/python"):
        packages.append(
            tomllib.loads((CHECKOUT / folder / "pyproject.toml").read_text())["project"]
        )
    assert {(each["version"], each["license"]) for each in packages} == {
        (packages[0]["version"], "MIT")
    }


async def test_the_checkouts_package_runs_and_a_misspelt_key_fails_tsc(site, tmp_path):
    write_project(project := tmp_path / "game")
    source = (project / "src/main.ts").read_text()
    (project / "src/main.ts").write_text(source + "\n".join(MISTAKES))
    (project / "src/untyped.ts").write_text(UNTYPED)
    (project / "play.js").write_text(f"""
        import {{ Gamesite }} from "@local/gamesite";
        const room = await new Gamesite({{ game: "Packaged", url: "{site.url}" }}).create();
        console.log(await room.add("coins", 2));
        await room.leave();
    """)
    await run_in_project(project, site, f"npm install {CHECKOUT / 'clients/js'}")
    assert await run_in_project(project, site, "node --experimental-websocket play.js") == "2\n"

    output = await run_in_project(project, site, "! tsc")
    places = {line.split(",")[0] for line in output.splitlines() if "error TS" in line}
    first = source.count("\n") + 1
    assert places == {f"src/main.ts({first + number}" for number in range(len(MISTAKES))}, output
