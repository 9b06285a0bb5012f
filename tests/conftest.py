import shutil
from contextlib import AsyncExitStack

import pytest

from bench.harness.services import Postgres, Redis
from rooms.cluster.load import load_monitor
from tests.support.catalogue import Publisher
from tests.support.cluster import SECRET_KEY, Cluster, shared_settings
from tests.support.library import Node, workers
from tests.support.nginx import Nginx
from tests.support.people import Person
from tests.support.services import installed
from tests.support.site import Site, prepare

ONE_WORKER, TWO_WORKERS = "one worker", "two workers"

# With any of these, a test starts a server, Node or a browser.
SLOW_FIXTURES = {"site", "started", "migrated_data", "postgres", "redis", "start_node", "browser"}

collect_ignore = ["support/bare_daphne.py"]  # A program.


def pytest_generate_tests(metafunc):
    """A test on the shared site runs on one worker, and again on two if it is marked so."""
    if "setup" in metafunc.fixturenames:
        is_marked = metafunc.definition.get_closest_marker("two_workers")
        metafunc.parametrize("setup", [ONE_WORKER, TWO_WORKERS] if is_marked else [ONE_WORKER])


def pytest_collection_modifyitems(items):
    for item in items:
        if not SLOW_FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory):
    """A data folder with an administrator, to copy."""
    prepare(site := Site(tmp_path_factory.mktemp("migrated")))
    return site.data


@pytest.fixture(scope="session")
async def postgres(tmp_path_factory):
    """Its database `migrated` has an administrator, and is there to be copied."""
    server = await installed(Postgres).start()
    server.migrated = server.new_database()
    data = tmp_path_factory.mktemp("postgres")
    prepare(Site(data, DATABASE_URL=server.url(server.migrated), SECRET_KEY=SECRET_KEY))
    yield server
    server.remove()


@pytest.fixture(scope="session")
async def redis():
    server = await installed(Redis).start()
    yield server
    server.remove()


@pytest.fixture(scope="session")
async def shared_site(migrated_data, tmp_path_factory):
    data = shutil.copytree(migrated_data, tmp_path_factory.mktemp("shared") / "data")
    site = Site(data, unlimited_ips="127.0.0.1")
    yield await site.start()
    await site.stop()


@pytest.fixture(scope="session")
async def shared_cluster(postgres, redis, tmp_path_factory):
    settings = shared_settings(postgres.url(postgres.new_database(postgres.migrated)), redis)
    site = Cluster(tmp_path_factory.mktemp("cluster"), unlimited_ips="127.0.0.1", **settings)
    yield await site.start()
    await site.stop()


@pytest.fixture
def site(request, setup):
    """A server that other tests use too. A traceback in its log fails the test."""
    shared = request.getfixturevalue("shared_site" if setup == ONE_WORKER else "shared_cluster")
    yield shared
    shared.finish_test()


@pytest.fixture(scope="session")
async def restartable_site(migrated_data, tmp_path_factory):
    data = shutil.copytree(migrated_data, tmp_path_factory.mktemp("seats") / "data")
    site = Site(data, unlimited_ips="127.0.0.1")
    yield await site.start()
    await site.stop()


@pytest.fixture(params=["running", "asleep"])
def pause(request, site):
    """Where a test calls it, its rooms go on running, or are stopped with their seats held."""

    async def pause():
        if pause.sleeps:
            await site.stop()
            await site.start()
            assert site.query("select id from rooms_server where lease != ''") == []

    pause.sleeps = request.param == "asleep"
    return pause


@pytest.fixture
async def started():
    """Starts servers that are the test's own, and ends them after it."""
    sites = []

    async def start(site):
        sites.append(site)
        return await site.start()

    yield start
    for site in sites:
        await site.kill()
    for site in sites:
        site.finish_test()


@pytest.fixture
def start_site(started, migrated_data, tmp_path_factory):
    """One worker on SQLite, with default settings unless others are given."""

    def start(**options):
        data = shutil.copytree(migrated_data, tmp_path_factory.mktemp("site") / "data")
        return started(Site(data, **options))

    return start


@pytest.fixture
async def own_redis():
    server = await installed(Redis).start()
    yield server
    server.remove()


@pytest.fixture
def start_cluster(postgres, own_redis, started, tmp_path):
    """Two workers on a database and a Redis of their own."""

    def start(**options):
        database = postgres.url(postgres.new_database(postgres.migrated))
        return started(Cluster(tmp_path, **shared_settings(database, own_redis) | options))

    return start


@pytest.fixture
async def behind_nginx():
    """Takes `start_site` or `start_cluster`, and its options. Returns the `Nginx` in front."""
    nginx = installed(Nginx)
    async with AsyncExitStack() as stack:

        async def start(start_workers, path="", **options):
            site = await start_workers(url=nginx.url + path, **options)
            nginx.stand_before(getattr(site, "workers", [site]), path)
            return await stack.enter_async_context(nginx.running())

        yield start


@pytest.fixture
async def start_node(tmp_path):
    nodes = []

    async def start(site, library=None):
        """With the site's own library, saved as the docs say, unless another is given."""
        if library is None:
            library = tmp_path / "gamesite.mjs"
            library.write_bytes((await site.http.get("/gamesite.js")).content)
        nodes.append(await Node().start(library, *(worker.url for worker in workers(site))))
        return nodes[-1]

    yield start
    for node in nodes:
        await node.stop()


@pytest.fixture
def alice(site):
    return Person(site)


@pytest.fixture
def bob(site):
    return Person(site)


@pytest.fixture
async def boss(site):
    # Signing in is slow on purpose, so each site's administrator does it once.
    if not hasattr(site, "boss"):
        site.boss = await Person(site).sign_in_as_admin()
    return site.boss


@pytest.fixture
async def publisher(boss):
    yield (publisher := Publisher(boss))
    for slug in list(publisher.slugs):
        await publisher.remove(slug)
    await boss.get("/admin/")  # Takes the admin's messages, which the next test must not find.


@pytest.fixture
def overload(monkeypatch):
    """Call it to have this process's worker count as overloaded until the test ends."""
    return lambda: monkeypatch.setattr(type(load_monitor), "is_overloaded", True)
