"""Games to add to a site."""

import json
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

ADD = "/admin/catalogue/release/add/"
PAGE = """<!doctype html><html lang="en"><title>Game</title>
<script type="module" src="game.js"></script>"""


def game_files(files=None, **manifest):
    fields = {"name": "Duel", "version": "1", "description": "Two players.", "players": 2}
    standard = {"gamesite.json": json.dumps(fields | manifest), "index.html": PAGE, "game.js": ""}
    everything = standard | (files or {})
    return {path: data for path, data in everything.items() if data is not None}


def zipped(files):
    with ZipFile(output := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return output.getvalue()


def write_folder(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *args):
        self.server.requests.append(self.path)


@contextmanager
def serving(folder):
    """Another web server on loopback, with its `url` and the paths of its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}/", []
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


class Publisher:
    """Adds games through the admin, and takes them off a shared site again."""

    def __init__(self, boss):
        self.boss = boss
        self.slugs = set()

    async def add(self, files=None, slug=None, **manifest):
        slug = slug or f"game-{uuid4().hex[:8]}"
        await self.send(slug, files={"file": zipped(game_files(files, slug=slug, **manifest))})
        return slug

    async def send(self, slug, **request):
        self.slugs.add(slug)
        headers = {"X-CSRFToken": self.boss.http.cookies["csrftoken"]}
        reply = await self.boss.http.post(ADD, headers=headers, **request)
        assert reply.status_code == 302, reply.text

    def current(self, slug):
        """The key of its release, and the id of its game."""
        sql = """select r.key, g.id from catalogue_release r, rooms_game g
            where r.game_id = g.id and r.is_current and g.kind = ?"""
        return self.boss.site.query(sql, slug)[0]

    async def remove(self, slug):
        self.slugs.remove(slug)
        page = f"/admin/catalogue/release/{self.current(slug)[0]}/delete/"
        assert (await self.boss.post(page, post="yes")).status_code == 302
