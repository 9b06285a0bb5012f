"""Simulates a slow or unreliable network between a client and a server on loopback."""

import asyncio
from contextlib import suppress
from random import Random

CHUNK_BYTES = 65536


class Proxy:
    """Forwards TCP to `target_port` in order, delayed each way by `delay` plus up to `jitter`.

    Both are in seconds, and can be changed while it runs. Use `async with Proxy(port) as proxy`.
    """

    def __init__(self, target_port: int, *, delay: float = 0, jitter: float = 0, seed: int = 0):
        self.target_port = target_port
        self.delay = delay
        self.jitter = jitter
        self.bytes_to_clients = 0
        self._rng = Random(seed)
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._silenced: set[asyncio.Task[None]] = set()
        self._links: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> "Proxy":
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port: int = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *error: object) -> None:
        self._server.close()
        self.cut()
        await asyncio.gather(*self._links, return_exceptions=True)

    def stall(self) -> None:
        """Holds all data until `resume`. Nothing is lost, and connections stay open."""
        self._flowing.clear()

    def resume(self) -> None:
        self._flowing.set()

    def silence(self) -> None:
        """As a firewall that forgets them: open connections lose all data, and new ones work."""
        self._silenced = set(self._links)

    def cut(self) -> None:
        """Drops every open connection and the data in flight. New connections still work."""
        for link in self._links:
            link.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        link = asyncio.create_task(self._link(reader, writer))
        self._links.add(link)
        link.add_done_callback(self._links.discard)
        link.add_done_callback(lambda _: writer.transport.abort())

    async def _link(self, from_client: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        with suppress(OSError, ExceptionGroup):
            from_server, server = await asyncio.open_connection("127.0.0.1", self.target_port)
            try:
                link = asyncio.current_task()
                async with asyncio.TaskGroup() as group:
                    for reader, writer in ((from_client, server), (from_server, client)):
                        queue: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
                        group.create_task(self._read(reader, queue))
                        group.create_task(self._write(queue, writer, writer is client, link))
            finally:
                server.transport.abort()

    async def _read(
        self, reader: asyncio.StreamReader, queue: asyncio.Queue[tuple[float, bytes]]
    ) -> None:
        data = b"."
        while data:
            data = await reader.read(CHUNK_BYTES)
            delay = self.delay + self._rng.uniform(0, self.jitter)
            queue.put_nowait((asyncio.get_running_loop().time() + delay, data))

    async def _write(
        self,
        queue: asyncio.Queue[tuple[float, bytes]],
        writer: asyncio.StreamWriter,
        is_to_client: bool,
        link: asyncio.Task[None] | None,
    ) -> None:
        while True:
            due, data = await queue.get()
            await asyncio.sleep(due - asyncio.get_running_loop().time())
            await self._flowing.wait()
            if link in self._silenced:
                continue
            if not data:
                writer.write_eof()
                return
            self.bytes_to_clients += len(data) if is_to_client else 0
            writer.write(data)
            await writer.drain()
