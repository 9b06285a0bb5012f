"""The commands of the deploy guide do what it says."""

import ssl

import httpx

from tests.support.guide import block_with, fake_program, run_block
from tests.support.nginx import Nginx
from tests.support.services import installed
from tests.support.site import Site
from tests.support.waiting import program, until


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
