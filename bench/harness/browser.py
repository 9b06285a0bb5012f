"""HTTP clients that use the site's pages and forms, as a browser does."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ssl import create_default_context

import httpx

from bench.harness.servers import RunningServer

# Nothing here uses TLS, but each client would otherwise spend 20 ms on loading certificates.
TLS = create_default_context()


@asynccontextmanager
async def browser(server: RunningServer) -> AsyncIterator[httpx.AsyncClient]:
    """A client with its own cookies, which sends the CSRF token with every request."""
    url = server.http.base_url
    async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60, verify=TLS) as http:
        (await http.get("/join")).raise_for_status()
        http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
        yield http


def redirected_room_id(reply: httpx.Response) -> str:
    """The id of the room to which a form has redirected."""
    if not reply.is_redirect:
        raise RuntimeError(f"{reply.url.path} led to no room: status {reply.status_code}.")
    return reply.headers["Location"].split("/")[2]


def page_subprotocols(key: str) -> list[str]:
    return ["gamesite", f"seat.{key}"]
