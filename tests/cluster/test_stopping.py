"""A worker that is told to stop does end, whatever its requests are doing."""

import asyncio

import psycopg

from tests.support.cluster import SECRET_KEY
from tests.support.relay import create_room, join
from tests.support.site import Site
from tests.support.waiting import until


async def test_a_request_that_arrives_during_a_stop_is_told_to_try_again(start_site):
    site = await start_site()
    room = await create_room(site)
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    polite, deaf = await join(site, room), await join(site, room)
    deaf.connection.transport.pause_reading()  # The worker waits a while for its goodbye.
    site.process.terminate()
    assert await polite.close_code() == 4000

    writer.write(b"GET /relay/api/room HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert (await reader.readline()).startswith(b"HTTP/1.1 503")
    deaf.cut()
    writer.close()
    assert await site.exit_status() == 0
    assert "unfinished" not in site.log()


async def test_a_request_that_hangs_does_not_keep_its_worker_alive(started, postgres, tmp_path):
    url = postgres.url(postgres.new_database(postgres.migrated))
    site = await started(Site(tmp_path, DATABASE_URL=url, SECRET_KEY=SECRET_KEY))
    with psycopg.connect(url) as blocker:
        blocker.execute("lock rooms_ratelimit")
        request = asyncio.create_task(create_room(site))
        await until(lambda: site.query("select 1 from pg_locks where not granted"))
        assert await site.stop() == 0
    await asyncio.gather(request, return_exceptions=True)
    assert site.query("select id from rooms_server") == []
