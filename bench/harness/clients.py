"""WebSocket clients on picows, which parses frames in C and so is faster than the server."""

import asyncio
import resource
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from picows import WSFrame, WSListener, WSMsgType, WSTransport, ws_connect

MAX_CONCURRENT_CONNECTS = 50
# Large enough for a busy server's batch, so that a read seldom ends inside a frame.
READ_BYTES = 100_000
TEXT = WSMsgType.TEXT


class Client(WSListener):
    """One socket. A load overrides `receive`."""

    def __init__(self, url: str, subprotocols: Sequence[str] = ()) -> None:
        self.url, self.subprotocols = url, subprotocols
        self.transport: WSTransport | None = None

    async def connect(self, **options: Any) -> None:
        offer = ", ".join(self.subprotocols)
        headers = {"Sec-WebSocket-Protocol": offer} if offer else None
        await ws_connect(
            lambda: self, self.url, extra_headers=headers, websocket_handshake_timeout=30, **options
        )

    def receive(self, text: bytes) -> None:
        pass

    def send(self, text: bytes) -> None:
        if self.transport:
            self.transport.send(TEXT, text)

    def on_ws_connected(self, transport: WSTransport) -> None:
        self.transport = transport

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == TEXT:
            self.receive(frame.get_payload_as_bytes())
        elif frame.msg_type == WSMsgType.CLOSE:
            transport.disconnect()

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self.transport = None


def count_closed(clients: Sequence[Client]) -> int:
    return sum(client.transport is None for client in clients)


def raise_open_file_limit() -> None:
    _soft, max_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(max_files, 65536), max_files))


@asynccontextmanager
async def connected(clients: Sequence[Client], **options: Any) -> AsyncIterator[None]:
    raise_open_file_limit()
    semaphore = asyncio.Semaphore(MAX_CONCURRENT_CONNECTS)

    async def connect(client: Client) -> None:
        async with semaphore:
            await client.connect(read_buffer_init_size=READ_BYTES, **options)

    try:
        async with asyncio.TaskGroup() as group:
            for client in clients:
                group.create_task(connect(client))
        yield
    finally:
        for client in clients:
            if client.transport:
                client.transport.disconnect(graceful=False)
