"""deploy/nginx.conf under a real nginx. Only its names, ports and paths are changed."""

import re
import signal
import ssl
import subprocess
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import httpx

from bench.harness.services import Service, find_program, free_port
from tests.support.sockets import open_socket

SITE_FILE = Path(__file__).parents[2] / "deploy/nginx.conf"
UPSTREAM = "server 127.0.0.1:8080 max_fails=0;"
# Its logs are as on Debian, where they record whatever the site's file does not keep from them.
MAIN_FILE = """
daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
http {
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include site.conf;
}
"""
CERTIFICATE = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -noenc -subj /CN=127.0.0.1 "
    "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


def under_path(text, path):
    """Runs the guide's own command."""
    guide = (SITE_FILE.parents[1] / "docs/deploying.md").read_text()
    script = re.search(r"sed -Ei '(.*location.*)'", guide)[1].replace("/games", path)
    return subprocess.check_output(["sed", "-E", script], input=text, text=True)


class Nginx(Service):
    """Stands where a `Site` does, for `Person` and the games' helpers."""

    def __init__(self):
        self.program = find_program("nginx", "/usr/sbin/nginx")
        self.openssl = find_program("openssl")
        super().__init__()
        self.plain_port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.make_certificate()
        self.trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        self.http = self.client()

    def allow_reloads(self):
        """Only a master process can reload, and it must live to stop its worker."""
        self.stop_signal = signal.SIGTERM
        (self.folder / "nginx.conf").write_text(MAIN_FILE.replace("master_process off;", ""))

    def make_certificate(self):
        command = [self.openssl, *CERTIFICATE.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def stand_before(self, workers, path=""):
        self.workers, self.query = workers, workers[0].query
        text = under_path(SITE_FILE.read_text(), path) if path else SITE_FILE.read_text()
        for written, ours in {
            UPSTREAM: "".join(UPSTREAM.replace("8080", str(each.port)) for each in workers),
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen [::]": "# listen [::]",
            "/etc/letsencrypt/live/games.example.org/": "",
            "/var/log/nginx/": "",
            "games.example.org": "127.0.0.1",
        }.items():
            assert written in text
            text = text.replace(written, ours)
        (self.folder / "site.conf").write_text(text)
        (self.folder / "nginx.conf").write_text(MAIN_FILE)

    def command(self):
        return [self.program, "-p", self.folder, "-c", "nginx.conf", "-e", "error.log"]

    def client(self, address="127.0.0.1", **options):
        transport = httpx.AsyncHTTPTransport(verify=self.trust, local_address=address)
        options = {"headers": {"Origin": self.url}, "timeout": 30} | options
        return httpx.AsyncClient(base_url=self.url, transport=transport, trust_env=False, **options)

    async def socket(self, path, **options):
        return await open_socket(self.url, path, ssl=self.trust, **options)

    def seen_from(self, address):
        """The same site, for clients at another loopback address."""
        socket = partial(self.socket, local_addr=(address, 0))
        return SimpleNamespace(client=partial(self.client, address), socket=socket)

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))
