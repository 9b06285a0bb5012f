"""HTTP clients that use the site's pages and forms, as a browser does."""

import re
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from ssl import create_default_context

import httpx

from bench.harness.servers import RunningServer

# Nothing here uses TLS, but each client would otherwise spend 20 ms on loading certificates.
TLS = create_default_context()


def browser(server: RunningServer) -> AbstractAsyncContextManager[httpx.AsyncClient]:
    return browser_at(str(server.http.base_url))


@asynccontextmanager
async def browser_at(url: str) -> AsyncIterator[httpx.AsyncClient]:
    """A client with its own cookies, which sends the CSRF token with every request."""
    async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60, verify=TLS) as http:
        (await http.get("/join")).raise_for_status()
        http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
        yield http


def redirected_room_id(reply: httpx.Response) -> str:
    """The id of the room to which a form has redirected."""
    if not reply.is_redirect:
        raise RuntimeError(f"{reply.url.path} led to no room: status {reply.status_code}.")
    return reply.headers["Location"].split("/")[2]


async def room_code(http: httpx.AsyncClient, page: str) -> str:
    return str(re.findall(r'id="room-code">(\w+)<', (await http.get(page)).text)[0])


async def start_party(http: httpx.AsyncClient) -> tuple[str, str]:
    """Returns its room's id and its code."""
    room_id = redirected_room_id(await http.post("/new/party", data={"name": "Leader"}))
    return room_id, await room_code(http, f"/rooms/{room_id}/")


async def join_party(http: httpx.AsyncClient, room_id: str, code: str, name: str) -> str:
    """Returns the seat's key."""
    await http.post("/join", data={"code": code})
    seat = await http.post(f"/rooms/{room_id}/party/seat", data={"name": name})
    return str(seat.raise_for_status().json()["token"])


def library_socket_path(room_page: str) -> str:
    """The page of a party's game also names the party's socket."""
    return str(re.findall('data-socket="(/relay/.*?)"', room_page)[0])


def page_subprotocols(key: str) -> list[str]:
    return ["gamesite", f"seat.{key}"]
