import shutil

import pytest

from tests.support.people import Person
from tests.support.site import ADMIN, Site


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory):
    """A data folder with an administrator, to copy."""
    site = Site(tmp_path_factory.mktemp("migrated"))
    create = ["createsuperuser", "--no-input", "--email=", f"--username={ADMIN['username']}"]
    for command in (["migrate"], create):
        result = site.manage(*command, DJANGO_SUPERUSER_PASSWORD=ADMIN["password"])
        assert result.returncode == 0, result.stderr
    return site.data


@pytest.fixture(scope="session")
async def shared_site(migrated_data, tmp_path_factory):
    data = shutil.copytree(migrated_data, tmp_path_factory.mktemp("shared") / "data")
    site = Site(data, unlimited_ips="127.0.0.1")
    yield await site.start()
    await site.stop()


@pytest.fixture
async def site(shared_site):
    """A server that other tests use too. A traceback in its log fails the test."""
    yield shared_site
    shared_site.finish_test()


@pytest.fixture
async def start_site(migrated_data, tmp_path):
    """Starts a server of the test's own, with default settings unless others are given."""
    sites = []

    async def start(**options):
        site = Site(shutil.copytree(migrated_data, tmp_path / f"site{len(sites)}"), **options)
        sites.append(site)
        return await site.start()

    yield start
    for site in sites:
        await site.kill()
    for site in sites:
        site.finish_test()


@pytest.fixture
def alice(site):
    return Person(site)


@pytest.fixture
def bob(site):
    return Person(site)


@pytest.fixture(scope="session")
async def signed_in_admin(shared_site):
    return await Person(shared_site).sign_in_as_admin()


@pytest.fixture
def boss(site, signed_in_admin):
    return signed_in_admin
