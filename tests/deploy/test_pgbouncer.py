import asyncio

import pytest

from bench.harness.services import PgBouncer
from tests.support.cluster import SECRET_KEY
from tests.support.relay import call, create_room, join
from tests.support.services import installed
from tests.support.site import Site


@pytest.fixture
async def pooled_url(postgres, mode):
    async with installed(lambda: PgBouncer(postgres, mode)).running() as pooler:
        yield pooler.url(postgres.new_database(postgres.migrated))


@pytest.mark.parametrize("mode", ["session"])
async def test_the_site_works_through_pgbouncer_and_keeps_its_timeouts(
    pooled_url, started, tmp_path
):
    site = await started(Site(tmp_path, DATABASE_URL=pooled_url, SECRET_KEY=SECRET_KEY))
    site.query("""
        create table seen (timeout text);
        create function note() returns trigger language plpgsql as $$ begin
            insert into seen values (current_setting('idle_in_transaction_session_timeout'));
            return new;
        end $$;
        create trigger note after update on rooms_server for each row execute function note();
    """)
    room = await create_room(site)
    await join(site, room)
    assert (await call(site, f"room/data/{room['uid']}", {"data": {"a": 1}}))["status"] == "success"
    assert site.query("select distinct timeout from seen") == [("5s",)]


@pytest.mark.parametrize("mode", ["transaction"])
async def test_pooling_by_transaction_is_refused_with_the_setting_to_change(pooled_url, tmp_path):
    site = Site(tmp_path, DATABASE_URL=pooled_url, SECRET_KEY=SECRET_KEY)
    result = await asyncio.to_thread(site.manage, "serve", "--port", str(site.port))
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "pool_mode to session" in line
