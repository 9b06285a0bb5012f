"""Repeats a browser's requests with little CPU. httpx would need more than the server does."""

import asyncio
import re
from itertools import groupby
from secrets import token_hex
from urllib.parse import parse_qsl, urlencode

from bench.harness.phone import Request
from bench.harness.services import HOST

# As many as a browser opens to one host.
CONNECTIONS = 6
REPEATED_HEADERS = ("accept", "accept-language", "content-type")

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Replay:
    """One visitor, with cookies and connections of their own."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.cookies: dict[str, str] = {}
        self._idle: list[Connection] = []
        self._limit = asyncio.Semaphore(CONNECTIONS)

    async def run(self, requests: list[Request]) -> bytes:
        """Files go side by side, and the rest in turn. Returns the last body that is no file's."""
        last = b""
        try:
            for is_file, group in groupby(requests, lambda each: each.is_file):
                if is_file:
                    await asyncio.gather(*map(self._fetch, group))
                    continue
                for request in group:
                    last = await self._fetch(request)
        finally:
            for _reader, writer in self._idle:
                writer.close()
        return last

    async def _fetch(self, request: Request) -> bytes:
        async with self._limit:
            idle = self._idle
            reader, writer = idle.pop() if idle else await asyncio.open_connection(HOST, self.port)
            writer.write(self._encode(request))
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            length = re.search(r"(?im)^content-length: (\d+)", head)
            body = await reader.readexactly(int(length[1]) if length else 0)
            idle.append((reader, writer))
        if int(status := head.split()[1]) >= 400:
            raise RuntimeError(f"{request.target} had status {status}.")
        self.cookies.update(re.findall(r"(?im)^set-cookie: *(\w+)=([^;]*)", head))
        return body

    def _encode(self, request: Request) -> bytes:
        token = self.cookies.get("csrftoken", "")
        own = {"csrfmiddlewaretoken": token, "form_id": token_hex(8), "alias": token_hex(6)}
        body = urlencode({name: own.get(name, value) for name, value in parse_qsl(request.body)})
        headers = {
            n: value for n, value in request.headers.items() if n.lower() in REPEATED_HEADERS
        }
        headers |= {
            "Host": f"{HOST}:{self.port}",
            "Accept-Encoding": "gzip, deflate",
            "Cookie": "; ".join(map("=".join, self.cookies.items())),
            "X-CSRFToken": token,
            "Content-Length": str(len(body)),
        }
        lines = [f"{request.method} {request.target} HTTP/1.1", *map(": ".join, headers.items())]
        return "\r\n".join([*lines, "", body]).encode()
