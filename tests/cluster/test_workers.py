import asyncio
import re
import signal
from collections import Counter

import psutil
from redis.asyncio import Redis

from bench.harness.services import free_port
from tests.support.cluster import SECRET_KEY, Cluster, shared_settings
from tests.support.people import Person
from tests.support.relay import call, create_room, join
from tests.support.site import Site
from tests.support.waiting import until

TOKEN = {"Authorization": "Bearer let me see"}


async def figures(site, name):
    """By worker."""
    text = (await site.http.get("/metrics", headers=TOKEN)).text
    return {w: float(v) for w, v in re.findall(rf'^{name}.*worker="(\w+)"}} (\S+)$', text, re.M)}


async def test_a_broadcast_crosses_redis_once_however_many_members_there_are(
    start_cluster, split, own_redis
):
    s = await split(await start_cluster())
    readers = [s.far, *[await join(s.other, s.room) for _ in range(9)]]
    async with Redis.from_url(own_redis.url) as client, client.pubsub() as everything:
        await everything.psubscribe("*")
        await everything.get_message(timeout=20)
        for text in ("a marked message", "the end"):
            await s.near.send(text)
            for reader in readers:
                await reader.find(data=text)
        crossed = b""
        while b"the end" not in crossed:
            crossed += (await everything.get_message(timeout=20))["data"]
    assert crossed.count(b"a marked message") == 1


async def test_two_workers_that_want_a_room_at_once_agree_on_one_owner(start_cluster):
    cluster = await start_cluster()
    for _ in range(15):
        path = f"/relay/{(await create_room(cluster, limit=1))['uid']}"
        sockets = await asyncio.gather(*(worker.socket(path) for worker in cluster.workers))
        assert sorted([(await each.next())["code"] for each in sockets]) == [
            "connected",
            "room_full",
        ]


async def test_limits_for_an_address_count_across_workers(start_cluster):
    cluster = await start_cluster(
        rooms_per_hour=1, sockets_per_address=2, metrics_token="let me see"
    )
    first, second = cluster.workers
    room = await create_room(first)
    refusal = await call(second, "room", {"game": "g", "version": "1", "name": "n"})
    assert refusal["code"] == "rate_limited"
    await join(first, room), await join(first, room)

    async def both_are_known():
        return sum((await figures(second, "gamesite_sockets")).values()) == 2

    await until(both_are_known)
    assert await (await second.socket(f"/relay/{room['uid']}")).close_code() == 4010


async def test_serve_shares_one_port_evenly_and_replaces_a_worker_that_dies(
    started, postgres, own_redis, tmp_path
):
    settings = shared_settings(postgres.url(postgres.new_database(postgres.migrated)), own_redis)
    site = await started(
        Site(tmp_path, arguments=["--workers=2"], metrics_token="let me see", **settings)
    )
    supervisor = psutil.Process(site.process.pid)

    async def spread():
        sockets = [await site.socket("/ws/lobby") for _ in range(60)]
        ports = {socket.connection.local_address[1] for socket in sockets}
        return Counter(
            child.pid
            for child in supervisor.children()
            for connection in child.net_connections()
            if connection.raddr and connection.raddr.port in ports
        )

    before = await spread()
    assert len(before) == 2
    assert postgres.port not in [c.raddr.port for c in supervisor.net_connections() if c.raddr]
    assert min(before.values()) >= 12
    psutil.Process(victim := next(iter(before))).kill()
    after = await spread()
    assert len(after) == 2
    assert victim not in after

    children = supervisor.children()
    await site.stop(signal.SIGKILL)
    await until(lambda: all(not c.is_running() or c.status() == "zombie" for c in children))


async def test_separate_processes_that_start_together_on_an_empty_database_form_one_site(
    started, postgres, own_redis, tmp_path
):
    settings = shared_settings(postgres.url(postgres.new_database()), own_redis)
    cluster = await started(Cluster(tmp_path, **settings))
    stock = await started(Site(tmp_path, daphne=True, **settings))
    room = await create_room(stock)
    clients = [await join(site, room) for site in (*cluster.workers, stock)]
    assert clients[2].connected["players"] == [clients[0].uid, clients[1].uid]
    assert not (tmp_path / "gamesite.sqlite3").exists()


async def test_without_redis_a_second_worker_on_postgresql_refuses_to_start(
    started, postgres, tmp_path
):
    url = postgres.url(postgres.new_database(postgres.migrated))
    site = await started(Site(tmp_path, DATABASE_URL=url, SECRET_KEY=SECRET_KEY))
    assert "already serving" in site.manage("serve", f"--port={free_port()}").stderr
    assert "Set REDIS_URL" in site.manage("serve", "--workers=2").stderr


async def test_metrics_show_every_worker_to_staff_or_a_token(start_cluster, split):
    cluster = await start_cluster(metrics_token="let me see")
    s = await split(cluster)
    await s.far.send_raw("x" * 300_000)
    await s.near.find(code="player_leave")
    await call(s.other, "room", {})

    async def counted():
        return await figures(s.owner, 'gamesite_closes_total{reason="too_big"') and await figures(
            s.owner, 'gamesite_refusals_total{code="missing_parameters"'
        )

    await until(counted)
    assert sorted((await figures(s.owner, "gamesite_rooms")).values()) == [0, 1]
    for headers in ({}, {"Authorization": "Bearer"}, {"Authorization": "Bearer wrong"}):
        assert (await s.owner.http.get("/metrics", headers=headers)).status_code == 403
    staff = await Person(cluster).sign_in_as_admin()
    assert "gamesite_tick_lateness_seconds_bucket" in (await staff.get("/metrics")).text
