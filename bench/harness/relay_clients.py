"""A relay client for each server's wire protocol. All of them send the same payload."""

from array import array
from time import perf_counter
from typing import Self
from uuid import uuid4

import msgspec
from picows import WSFrame, WSMsgType, WSTransport

from bench.harness.bulk_reader import BulkReader
from bench.harness.bulk_writer import numbered_frames
from bench.harness.clients import TEXT, Client
from bench.harness.servers import RunningServer

# The payload ends with a serial number and a marker, so a receiver finds both without decoding.
SERIAL_DIGITS = 8
PLACEHOLDER, MARKER = b"#" * SERIAL_DIGITS, b"~move"
PAYLOAD = {"x": 412.5, "y": 96.25, "tag": (PLACEHOLDER + MARKER).decode()}


class RoomRefusedError(Exception):
    """Its argument is the error code."""


class RelayClient(Client):
    """Records each message's serial number and arrival time, to be verified after the run."""

    frame_type = TEXT
    message = msgspec.json.encode(PAYLOAD)
    # The last bytes of the frame in which the server relays the message.
    suffix = MARKER + b'"}}'

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.joined = False
        self.template = self.message.replace(PLACEHOLDER, b"%08x")
        self.has_bulk_reader = False
        self.reset()

    @classmethod
    async def create_room(cls, server: RunningServer, seats: int) -> list[Self]:
        """Creates a room, and returns its clients, which are not connected yet."""
        raise NotImplementedError

    def reset(self) -> None:
        self.serials = bytearray()
        # For each read: its time, and the length of `serials` after it.
        self.arrivals = array("d")
        self.lengths = array("L")

    def record(self, serials: bytes) -> None:
        self.serials += serials
        self.arrivals.append(perf_counter())
        self.lengths.append(len(self.serials))

    def send_numbered(self, serials: range) -> None:
        if self.transport:
            frames = numbered_frames(self.frame_type, self.template, serials)
            self.transport.underlying_transport.write(frames)

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        payload = frame.get_payload_as_bytes()
        if payload.endswith(self.suffix):
            self.record(payload.removesuffix(self.suffix)[-SERIAL_DIGITS:])
            if not self.has_bulk_reader:
                self.add_bulk_reader(transport, len(payload))
        elif frame.msg_type == self.frame_type:
            self.receive(payload)
        else:
            super().on_ws_frame(transport, frame)

    def add_bulk_reader(self, transport: WSTransport, payload_size: int) -> None:
        self.has_bulk_reader = True
        socket = transport.underlying_transport
        shape = self.frame_type, payload_size, SERIAL_DIGITS, self.suffix
        socket.set_protocol(BulkReader(socket.get_protocol(), *shape, self.record))


class GamesiteClient(RelayClient):
    @classmethod
    async def create_room(cls, server: RunningServer, seats: int) -> list[Self]:
        room = {"game": "Bench", "version": "1", "name": uuid4().hex}
        reply = (await server.http.post("/relay/api/room", json=room)).raise_for_status().json()
        if reply["status"] == "error":
            raise RoomRefusedError(reply["code"])
        url = server.socket_url(f"/relay/{reply['data']['uid']}")
        return [cls(url) for _ in range(seats)]

    def receive(self, text: bytes) -> None:
        if b'"code":"connected"' in text:
            self.joined = True


class ColyseusClient(RelayClient):
    JOIN_ROOM, ROOM_DATA, ROOM_STATE = b"\x0a", b"\x0d", b"\x0e"

    frame_type = WSMsgType.BINARY
    message = ROOM_DATA + msgspec.msgpack.encode("move") + msgspec.msgpack.encode(PAYLOAD)
    suffix = MARKER

    @classmethod
    async def create_room(cls, server: RunningServer, seats: int) -> list[Self]:
        room_filter, clients = {"table": uuid4().hex}, []
        for _ in range(seats):
            seat = (
                await server.http.post("/matchmake/joinOrCreate/relay", json=room_filter)
            ).json()
            path = "/{room[processId]}/{room[roomId]}?sessionId={sessionId}".format_map(seat)
            clients.append(cls(server.socket_url(path)))
        return clients

    def receive(self, text: bytes) -> None:
        if text.startswith(self.JOIN_ROOM) and self.transport:
            self.transport.send(self.frame_type, self.JOIN_ROOM)
        elif text.startswith(self.ROOM_STATE):
            self.joined = True


class SocketIoClient(RelayClient):
    # Engine.IO's packet types; its type 4 carries a packet of Socket.IO's.
    OPEN, PING, PONG, CONNECT, EVENT = b"0", b"2", b"3", b"40", b"42"

    message = EVENT + msgspec.json.encode(["move", PAYLOAD])
    suffix = MARKER + b'"}]'

    def __init__(self, url: str, room: str) -> None:
        super().__init__(url)
        self.room = room

    @classmethod
    async def create_room(cls, server: RunningServer, seats: int) -> list[Self]:
        url, room = server.socket_url("/socket.io/?EIO=4&transport=websocket"), uuid4().hex
        return [cls(url, room) for _ in range(seats)]

    def receive(self, text: bytes) -> None:
        if text.startswith(self.OPEN):
            self.send(self.CONNECT + msgspec.json.encode({"room": self.room}))
        elif text.startswith(self.CONNECT):
            self.joined = True
        elif text == self.PING:
            self.send(self.PONG)


class PlainClient(RelayClient):
    """For a server that has no protocol of its own. The path names the room."""

    @classmethod
    async def create_room(cls, server: RunningServer, seats: int) -> list[Self]:
        url = server.socket_url(f"/{uuid4().hex}")
        return [cls(url) for _ in range(seats)]

    def on_ws_connected(self, transport: WSTransport) -> None:
        super().on_ws_connected(transport)
        self.joined = True
