"""The commands of the deploy guide do what it says."""

import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import httpx

from tests.support.guide import block_with, fake_program, run_block
from tests.support.nginx import Nginx
from tests.support.services import installed
from tests.support.site import Site
from tests.support.waiting import program, until


async def test_the_sqlite_backup_finishes_while_the_site_keeps_writing(tmp_path):
    program("sqlite3")
    (data := tmp_path / "data").mkdir()
    with closing(sqlite3.connect(data / "gamesite.sqlite3")) as db:
        db.executescript("""
            pragma journal_mode = wal;
            create table history as select zeroblob(40000000);
            create table room as select 0 as writes;
        """)
    is_over = Event()

    def keep_writing():
        with closing(sqlite3.connect(data / "gamesite.sqlite3", isolation_level=None)) as db:
            while not is_over.wait(0.001):
                db.execute("update room set writes = writes + 1")

    with ThreadPoolExecutor() as threads:
        writer = threads.submit(keep_writing)
        try:
            for _ in ("a first backup", "one that replaces it"):
                await run_block(block_with("VACUUM INTO"), tmp_path, {"/var/lib/gamesite": data})
        finally:
            is_over.set()
        writer.result()

    assert (tmp_path / "gamesite.sqlite3").stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(tmp_path / "gamesite.sqlite3")) as backup:
        assert backup.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert backup.execute("select writes from room").fetchone()[0] > 0


async def test_after_certbot_renews_nginx_serves_the_new_certificate(tmp_path):
    nginx = installed(Nginx)
    nginx.stand_before([Site(tmp_path)])
    nginx.allow_reloads()
    async with nginx.running():
        fake_program(tmp_path, "apt-get", "")
        fake_program(tmp_path, "certbot", "")
        reload = f'test "$*" = "reload nginx" && kill -HUP {nginx.process.pid}'
        fake_program(tmp_path, "systemctl", reload)
        await run_block(block_with("certbot-hook"), tmp_path, {"/etc/letsencrypt": tmp_path})

        def serves_the_file():
            served = ssl.get_server_certificate(("127.0.0.1", nginx.port))
            return served == (nginx.folder / "fullchain.pem").read_text()

        assert serves_the_file()
        nginx.make_certificate()
        assert not serves_the_file()
        await run_block(f"run-parts {tmp_path}/renewal-hooks/deploy", tmp_path, {})
        await until(serves_the_file)


async def test_on_a_private_address_the_upgrade_loop_and_monitoring_work(
    migrated_data, started, tmp_path
):
    program("curl")
    site = Site.copy_of(
        migrated_data,
        tmp_path,
        url="https://games.example.org",
        host="127.0.0.2",
        metrics_token="t",
    )
    site.http.base_url = f"http://127.0.0.2:{site.port}"
    await started(site)
    (settings := tmp_path / "env").write_text("GAMESITE_HOST=127.0.0.2\nGAMESITE_METRICS_TOKEN=t\n")
    ours = {"/etc/gamesite.env": settings, "8080": site.port}

    fake_program(tmp_path, "systemctl", 'echo "$@"')
    loop = ours | {"8081": site.port, "/opt/gamesite/bin/pip": "true"}
    printed = await run_block(block_with("for port in"), tmp_path, loop)
    assert printed == f"restart gamesite@{site.port}\ndatabase: ok\nworker: ok\n" * 2
    assert "gamesite_rooms" in await run_block(block_with("/metrics"), tmp_path, ours)

    for host in ("10.0.0.2:8080", "worker1.internal"):
        scraper = httpx.Headers({"Host": host, "Authorization": "Bearer t"})
        assert "gamesite_rooms" in (await site.http.get("/metrics", headers=scraper)).text
        assert (await site.http.get("/metrics", headers={"Host": host})).status_code == 403
        assert (await site.http.get("/", headers=scraper)).status_code == 400
