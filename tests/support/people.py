"""People who use the site's forms, without a browser."""

import re
from dataclasses import dataclass
from uuid import uuid4

from tests.support.site import ADMIN

OPTIONS = {"snake": {"size": "small", "speed": "fast"}, "simplecity": {"size": 16}}


@dataclass
class RoomLink:
    id: int
    code: str
    socket_path: str

    @property
    def url(self):
        return f"/rooms/{self.id}/"


class Person:
    def __init__(self, site, **client_options):
        self.site = site
        self.http = site.client(**client_options)

    async def get(self, path, **options):
        return await self.http.get(path, **options)

    async def post(self, path, headers=None, **fields):
        if "csrftoken" not in self.http.cookies:
            await self.get("/join")
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"], **(headers or {})}
        return await self.http.post(path, data=fields, headers=headers)

    async def ask(self, path, **fields):
        """Posts as the pages' scripts do."""
        return await self.post(path, {"Accept": "application/json"}, **fields)

    async def rename(self, name):
        assert (await self.post("/me", name=name)).status_code == 302
        return self

    async def create(self, kind, /, **fields):
        defaults = {"name": f"Room {uuid4().hex[:8]}", "limit": 8, "visibility": "public"}
        response = await self.post(f"/new/{kind}", **defaults | OPTIONS.get(kind, {}) | fields)
        assert response.status_code == 302, response.text
        query = "?console" if kind == "relay" else ""
        page = (await self.get(response.headers["Location"] + query)).text
        return RoomLink(
            id=int(re.search(r"/rooms/(\d+)/", response.headers["Location"])[1]),
            code=re.search(r'id="room-code">(\w+)<', page)[1],
            socket_path=re.search(r'data-socket="([^"]+)"', page)[1],
        )

    async def token(self, room):
        response = await self.ask(f"{room.url}seat")
        assert response.status_code == 200, response.text
        return response.json()["token"]

    async def enter(self, room, token=None):
        """A page's socket, with its `token` and its `member` id."""
        token = token or await self.token(room)
        socket = await self.site.socket(room.socket_path, token=token)
        socket.welcome = await socket.find(site="welcome")
        socket.token, socket.member = token, socket.welcome["you"]
        return socket

    async def sign_in_as_admin(self):
        assert (await self.post("/admin/login/?next=/admin/", **ADMIN)).status_code == 302
        return self
