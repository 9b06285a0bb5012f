"""Players who share their position: through the client library, or Colyseus's state sync."""

import asyncio
import re
from array import array
from bisect import bisect_left
from collections.abc import Callable
from time import perf_counter
from typing import Any, Self, cast
from uuid import uuid4

import msgspec
from picows import WSFrame, WSMsgType, WSTransport

from bench.harness.clients import Client
from bench.harness.servers import RunningServer

API = "/relay/api/v1"
PLACEHOLDER, MARKER = "#" * 8, "~move"
POSITION = {"x": 412.5, "y": 96.25, "tag": PLACEHOLDER + MARKER}
TAG_BYTES = len(PLACEHOLDER + MARKER)
# A state's values are kept under this size, as a game's would be.
BYTES_PER_KEY = 1000

find_serials = re.compile(b"([0-9a-f]{8})" + MARKER.encode()).findall


class RawReader(asyncio.BufferedProtocol):
    """Takes the place of the picows protocol, whose callback per frame is too slow."""

    def __init__(self, parser: asyncio.BaseProtocol, on_read: Callable[[bytes], None]) -> None:
        self.parser, self.on_read = parser, on_read
        self.buffer = memoryview(bytearray(64 * 1024))

    def get_buffer(self, sizehint: int) -> memoryview:
        return self.buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.on_read(self.buffer[:nbytes].tobytes())

    def connection_lost(self, exc: Exception | None) -> None:
        self.parser.connection_lost(exc)


class PositionClient(Client):
    """Records the serial number of each position that it gets, to be verified after the run."""

    # Whether a later position may take the place of one that was not sent yet.
    may_skip = True

    def __init__(self, url: str, subprotocols: tuple[str, ...] = ()) -> None:
        super().__init__(url, subprotocols)
        self.joined = False
        # For each read: its time, and its bytes.
        self.arrivals = array("d")
        self.reads: list[bytes] = []

    @classmethod
    async def create_room(cls, server: RunningServer, seats: int, state_bytes: int) -> list[Self]:
        """Creates a room, and returns its clients, which are not connected yet."""
        raise NotImplementedError

    def move(self, serial: int) -> None:
        raise NotImplementedError

    def keep_alive(self) -> None:
        """Called once a second."""

    def start_recording(self) -> None:
        socket = cast(WSTransport, self.transport).underlying_transport
        socket.set_protocol(RawReader(socket.get_protocol(), self.record))

    def record(self, data: bytes) -> None:
        self.arrivals.append(perf_counter())
        self.reads.append(data)

    def has_position_since(self, moment: float) -> bool:
        return MARKER.encode() in b"".join(self.reads[bisect_left(self.arrivals, moment) :])

    def received(self) -> list[tuple[int, float]]:
        """Each position's serial number and arrival time."""
        found, tail = [], b""
        for data, at in zip(self.reads, self.arrivals, strict=True):
            found += [(int(serial, 16), at) for serial in find_serials(tail + data)]
            tail = (tail + data)[1 - TAG_BYTES :]  # A read may end inside a tag.
        return found


class LibraryClient(PositionClient):
    def __init__(self, server: RunningServer, ticket: dict[str, Any], seat: int) -> None:
        url = server.socket_url(f"/relay/v1/{ticket['id']}")
        super().__init__(url, ("gamesite.relay.v1", f"seat.{ticket['token']}"))
        self.seat = seat
        self.position = msgspec.json.encode(POSITION).replace(PLACEHOLDER.encode(), b"%08x")

    @classmethod
    async def create_room(cls, server: RunningServer, seats: int, state_bytes: int) -> list[Self]:
        state = {f"rest {key}": "x" * BYTES_PER_KEY for key in range(state_bytes // BYTES_PER_KEY)}

        async def post(route: str, **wish: object) -> Any:
            reply = await server.http.post(f"{API}/{route}", json={"game": "Bench"} | wish)
            return reply.raise_for_status().json()

        tickets = [await post("rooms", limit=seats, state=state)]
        tickets += [await post("join", room=tickets[0]["id"]) for _ in range(seats - 1)]
        return [cls(server, ticket, seat) for seat, ticket in enumerate(tickets)]

    def receive(self, text: bytes) -> None:
        self.joined |= text.startswith(b'{"t":"welcome"')

    def keep_alive(self) -> None:
        """As the library does, it tells how far it has read."""
        latest = b"".join(self.reads[-4:])
        seq, mark = (
            max(map(int, re.findall(rb'"%b":(\d+)' % name, latest)), default=0)
            for name in (b"seq", b"mark")
        )
        self.send(b'{"t":"ping","at":0,"seq":%d,"hidden":false,"live":%d}' % (seq, mark))


class StateClient(LibraryClient):
    may_skip = False
    requests = 0

    def move(self, serial: int) -> None:
        self.requests += 1
        request = b'{"n":%d,"t":"set","patch":{"player %d":%b}}'
        self.send(request % (self.requests, self.seat, self.position % serial))


class LiveClient(LibraryClient):
    def move(self, serial: int) -> None:
        self.send(b'{"t":"live","at":1800000000000,"data":%b}' % (self.position % serial))


class ColyseusStateClient(PositionClient):
    JOIN_ROOM, ROOM_DATA, ROOM_STATE = b"\x0a", b"\x0d", b"\x0e"

    @classmethod
    async def create_room(cls, server: RunningServer, seats: int, state_bytes: int) -> list[Self]:
        wish, clients = {"table": uuid4().hex, "bytes": state_bytes}, []
        for _ in range(seats):
            seat = (await server.http.post("/matchmake/joinOrCreate/state", json=wish)).json()
            path = "/{room[processId]}/{room[roomId]}?sessionId={sessionId}".format_map(seat)
            clients.append(cls(server.socket_url(path)))
        return clients

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        if frame.msg_type == WSMsgType.BINARY:
            code = frame.get_payload_as_bytes()[:1]
            self.joined |= code == self.ROOM_STATE
            if code == self.JOIN_ROOM:
                transport.send(WSMsgType.BINARY, self.JOIN_ROOM)

    def keep_alive(self) -> None:
        """Its pings go unread while recording."""
        if self.transport:
            self.transport.send_pong()

    def move(self, serial: int) -> None:
        # A coordinate that stayed the same would not be sent on.
        position = {"x": serial + 0.5, "y": serial + 0.25, "tag": f"{serial:08x}{MARKER}"}
        if self.transport:
            message = msgspec.msgpack.encode("move") + msgspec.msgpack.encode(position)
            self.transport.send(WSMsgType.BINARY, self.ROOM_DATA + message)
