import asyncio
import re
import signal
from contextlib import suppress

import psycopg
import pytest
from websockets.exceptions import InvalidStatus

from bench.harness.proxy import Proxy
from bench.harness.services import Postgres
from tests.support.cluster import Cluster, shared_settings
from tests.support.people import Person
from tests.support.relay import call, join
from tests.support.services import installed
from tests.support.site import prepare
from tests.support.waiting import until


async def merge(site, route, number):
    reply = await call(site, route, {"data": {"list": [number]}, "merge": True})
    return reply["status"] == "success"


async def rejoin(site, path):
    """As a client does that is told to come back."""

    async def attempt():
        with suppress(InvalidStatus):
            socket = await site.socket(path)
            socket.first = await socket.next()
            return socket.first["code"] == "connected" and socket

    return await until(attempt, 30)


async def test_after_kill_9_of_its_owner_a_room_is_served_again_with_all_that_was_announced(
    start_cluster, split
):
    s = await split(await start_cluster())
    assert await merge(s.other, s.data_route, 1)
    await s.owner.kill()
    # One attempt is enough: the worker holds it until the dead owner's lease has passed.
    back = await join(s.other, s.room)
    assert await s.far.close_code() == 4000
    assert (back.connected["players"], back.connected["room"]["data"]) == ([], {"list": [1]})


async def test_a_frozen_owner_that_wakes_writes_and_announces_nothing_stale(start_cluster, split):
    s = await split(await start_cluster())
    neighbour = await join(s.owner, s.room)
    await s.near.find(code="player_join")
    s.owner.process.send_signal(signal.SIGSTOP)
    await s.near.send({"id": 1, "msg": "into the freezer"})
    late_merge = asyncio.create_task(merge(s.owner, s.data_route, "late"))

    back = await join(s.other, s.room)
    assert await merge(s.other, s.data_route, "new owner")
    s.owner.process.send_signal(signal.SIGCONT)

    for socket in (s.near, neighbour):
        messages, code = await socket.rest()
        assert ([message["code"] for message in messages], code) == (["come_back"], 4000)
    expected = ["new owner", "late"] if await late_merge else ["new owner"]
    again = await rejoin(s.owner, s.path)
    assert again.first["data"]["room"]["data"] == {"list": expected}
    assert again.first["data"]["players"] == [back.uid]
    assert (await back.next())["code"] == "player_join"


@pytest.mark.parametrize("stopped", ["owner", "other"])
async def test_a_graceful_stop_hands_over_at_once_and_ends_no_room(start_cluster, split, stopped):
    # A lease this long would time the test out, if anybody had to wait for it.
    s = await split(await start_cluster(lease_seconds=600))
    await s.near.close()
    await s.far.find(code="player_leave")
    leaving, staying = (s.owner, s.other) if stopped == "owner" else (s.other, s.owner)
    assert await leaving.stop() == 0
    assert await s.far.close_code() == 4000
    assert (await join(staying, s.room)).connected["players"] == []


async def test_a_deadlock_in_the_database_costs_a_room_only_time(start_cluster, split):
    s = await split(await start_cluster())
    with psycopg.connect(s.owner.env["DATABASE_URL"], autocommit=True) as rival:
        # Makes each save want a second lock while it holds the room's row, as a batch does.
        rival.execute("""
            create function second_lock() returns trigger language plpgsql
                as 'begin perform pg_advisory_xact_lock(1); return new; end';
            create trigger second_lock after update of state on rooms_server
                for each row execute function second_lock();
            set deadlock_timeout = '1min';
            select pg_advisory_lock(1);
        """)
        merging = asyncio.create_task(merge(s.owner, s.data_route, "once"))
        await until(lambda: rival.execute("select 1 from pg_locks where not granted").fetchone())
        await asyncio.to_thread(rival.execute, "update rooms_server set member_count = 2")
    assert await merging
    assert (await call(s.other, s.data_route))["data"] == {"list": ["once"]}
    await s.near.send("still here")
    await s.far.find(data="still here")


async def test_when_redis_restarts_nobody_sees_a_gap_and_the_site_recovers(
    start_cluster, split, own_redis
):
    s = await split(await start_cluster())
    for number in range(300):
        await s.near.send(number)
        if number == 100:
            await s.far.find(data=50)
            own_redis.stop()
    assert "redis: unavailable" in await s.other.health_is(503)
    assert await merge(s.owner, s.data_route, 1)
    await own_redis.start()
    await s.near.send("after the gap")

    messages, code = await s.far.rest()
    numbers = [message["data"] for message in messages if message["code"] == "broadcast"]
    assert (numbers, code) == (list(range(51, 51 + len(numbers))), 4000)
    await s.other.health_is(200)
    back = await rejoin(s.other, s.path)
    await s.near.send("together again")
    await back.find(data="together again")


async def test_while_the_database_is_away_nothing_is_called_saved_and_the_site_recovers(
    started, own_redis, split, tmp_path, request
):
    postgres = await installed(Postgres).start()
    request.addfinalizer(postgres.remove)
    cluster = Cluster(tmp_path, **shared_settings(postgres.url(), own_redis))
    prepare(cluster)
    s = await split(await started(cluster))
    assert await merge(s.other, s.data_route, "before")
    postgres.stop()

    assert "database: unavailable" in await s.owner.health_is(503)
    during = await asyncio.gather(
        *(merge(each, s.data_route, "during") for each in cluster.workers)
    )
    assert during == [False, False]
    assert (await s.other.http.get("/")).status_code == 503
    assert [await socket.close_code() for socket in (s.near, s.far)] == [4000, 4000]
    await postgres.start()

    for worker in cluster.workers:
        await worker.health_is(200)
        assert (await rejoin(worker, s.path)).first["data"]["room"]["data"] == {"list": ["before"]}


async def test_when_its_redis_connections_go_silent_a_worker_reconnects_and_logs_the_truth(
    start_cluster, split, own_redis
):
    async with Proxy(own_redis.port) as firewall:
        cluster = await start_cluster(REDIS_URL=f"redis://127.0.0.1:{firewall.port}")
        s = await split(cluster)
        firewall.silence()
        assert await s.far.close_code() == 4000
        for worker in cluster.workers:
            await until(lambda worker=worker: "Redis is back" in worker.log())
            assert "redis: ok" in (await worker.http.get("/healthz")).text
        back = await join(s.other, s.room)
        await s.near.send("together again")
        await back.find(data="together again")
        assert re.findall(r"Redis is (\w+)", s.owner.log()) == ["away", "back"]


async def test_a_page_is_told_when_its_rooms_worker_waits_for_a_lock(start_cluster):
    owner, other = (await start_cluster()).workers
    alice = Person(owner)
    room = await alice.create("relay")
    page = await other.socket(room.socket_path, token=await alice.token(room))
    await page.find(site="welcome")
    with psycopg.connect(owner.env["DATABASE_URL"]) as rival:
        rival.execute("select from rooms_server for update")
        seat = asyncio.create_task(Person(owner).token(room))
        await page.find(site="database", code="database_locked")
        assert "it is locked" in await owner.health_is(503)
    await page.find(site="database", code="")
    assert await seat
    await owner.health_is(200)
