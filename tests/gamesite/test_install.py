"""The wheel, unpacked far from the checkout, is the whole site."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rooms.relay.library_api import package
from tests.support.people import Person

pytestmark = pytest.mark.slow
CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "lib", "zip")
    return folder / "lib"


@pytest.mark.parametrize("daphne", [False, True], ids=["serve", "daphne"])
async def test_the_wheel_serves_pages_static_files_and_sockets(start_site, installed, daphne):
    site = await start_site(daphne=daphne, PYTHONPATH=installed)
    assert str(installed) in site.manage("diffsettings").stdout
    assert str(CHECKOUT / "templates") not in site.manage("diffsettings").stdout

    alice = Person(site)
    rooms = [await alice.create(kind) for kind in ("snake", "relay", "simplecity")]
    for path in ("/", "/admin/login/", *(room.url for room in rooms)):
        files = set(re.findall(r'"(/static/[^"#]+)', (await alice.get(path)).text))
        assert {(await alice.get(file)).status_code for file in files} == {200}
    assert all([(await alice.enter(room)).member for room in rooms])

    tarball = await alice.get((await alice.get("/gamesite.npm")).text.strip())
    assert tarball.content == package.tarball()


def test_the_wheel_has_the_licence(installed):
    [info] = installed.glob("*.dist-info")
    assert "License-Expression: MIT" in (info / "METADATA").read_text()
    assert "the Gamesite contributors" in (info / "licenses/LICENSE").read_text()
