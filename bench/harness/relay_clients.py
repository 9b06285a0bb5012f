"""A relay room's client in each server's own wire protocol. All of them send the same move."""

from array import array
from time import perf_counter
from typing import Self
from uuid import uuid4

import msgspec
from picows import WSFrame, WSMsgType, WSTransport

from bench.harness.bulk_reader import Sieve
from bench.harness.clients import TEXT, Client
from bench.harness.servers import Running

# A move ends with its serial number and a mark, so that a receiver finds both without decoding.
SERIAL_DIGITS = 8
BLANK, MARK = b"#" * SERIAL_DIGITS, b"~move"
MOVE = {"x": 412.5, "y": 96.25, "tag": (BLANK + MARK).decode()}


class RoomRefusedError(Exception):
    """Its text is the refusal's code."""


class Peer(Client):
    """Only notes the moves' serial numbers and when they came. They are checked afterwards."""

    frame_type = TEXT
    move = msgspec.json.encode(MOVE)
    # How the server's frame ends when it passes a move on.
    ending = MARK + b'"}}'

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.seated = False
        self.template = self.move.replace(BLANK, b"%08x")
        self.has_sieve = False
        self.listen_afresh()

    @classmethod
    async def fill_room(cls, server: Running, seats: int) -> list[Self]:
        """A new room's clients, yet to connect."""
        raise NotImplementedError

    def listen_afresh(self) -> None:
        self.serials = bytearray()
        # For each read: when it came, and how long `serials` was after it.
        self.arrivals = array("d")
        self.lengths = array("L")

    def note(self, serials: bytes) -> None:
        self.serials += serials
        self.arrivals.append(perf_counter())
        self.lengths.append(len(self.serials))

    def send_move(self, serial: int) -> None:
        if self.transport:
            self.transport.send(self.frame_type, self.template % serial)

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        payload = frame.get_payload_as_bytes()
        if payload.endswith(self.ending):
            self.note(payload.removesuffix(self.ending)[-SERIAL_DIGITS:])
            if not self.has_sieve:
                self.add_sieve(transport, len(payload))
        elif frame.msg_type == self.frame_type:
            self.receive(payload)
        else:
            super().on_ws_frame(transport, frame)

    def add_sieve(self, transport: WSTransport, move_size: int) -> None:
        self.has_sieve = True
        socket = transport.underlying_transport
        shape = self.frame_type, move_size, SERIAL_DIGITS, self.ending
        socket.set_protocol(Sieve(socket.get_protocol(), *shape, self.note))


class GamesitePeer(Peer):
    @classmethod
    async def fill_room(cls, server: Running, seats: int) -> list[Self]:
        room = {"game": "Bench", "version": "1", "name": uuid4().hex}
        reply = (await server.http.post("/relay/api/room", json=room)).raise_for_status().json()
        if reply["status"] == "error":
            raise RoomRefusedError(reply["code"])
        url = server.socket_url(f"/relay/{reply['data']['uid']}")
        return [cls(url) for _ in range(seats)]

    def receive(self, text: bytes) -> None:
        if b'"code":"connected"' in text:
            self.seated = True


class ColyseusPeer(Peer):
    JOIN_ROOM, ROOM_DATA, ROOM_STATE = b"\x0a", b"\x0d", b"\x0e"

    frame_type = WSMsgType.BINARY
    move = ROOM_DATA + msgspec.msgpack.encode("move") + msgspec.msgpack.encode(MOVE)
    ending = MARK

    @classmethod
    async def fill_room(cls, server: Running, seats: int) -> list[Self]:
        wish, peers = {"table": uuid4().hex}, []
        for _ in range(seats):
            seat = (await server.http.post("/matchmake/joinOrCreate/relay", json=wish)).json()
            path = "/{room[processId]}/{room[roomId]}?sessionId={sessionId}".format_map(seat)
            peers.append(cls(server.socket_url(path)))
        return peers

    def receive(self, text: bytes) -> None:
        if text.startswith(self.JOIN_ROOM) and self.transport:
            self.transport.send(self.frame_type, self.JOIN_ROOM)
        elif text.startswith(self.ROOM_STATE):
            self.seated = True


class SocketIoPeer(Peer):
    # Engine.IO's packet types; its type 4 carries a packet of Socket.IO's.
    OPEN, PING, PONG, CONNECT, EVENT = b"0", b"2", b"3", b"40", b"42"

    move = EVENT + msgspec.json.encode(["move", MOVE])
    ending = MARK + b'"}]'

    def __init__(self, url: str, room: str) -> None:
        super().__init__(url)
        self.room = room

    @classmethod
    async def fill_room(cls, server: Running, seats: int) -> list[Self]:
        url, room = server.socket_url("/socket.io/?EIO=4&transport=websocket"), uuid4().hex
        return [cls(url, room) for _ in range(seats)]

    def receive(self, text: bytes) -> None:
        if text.startswith(self.OPEN):
            self.send(self.CONNECT + msgspec.json.encode({"room": self.room}))
        elif text.startswith(self.CONNECT):
            self.seated = True
        elif text == self.PING:
            self.send(self.PONG)


class TutorialPeer(Peer):
    @classmethod
    async def fill_room(cls, server: Running, seats: int) -> list[Self]:
        url = server.socket_url(f"/{uuid4().hex}")
        return [cls(url) for _ in range(seats)]

    def on_ws_connected(self, transport: WSTransport) -> None:
        super().on_ws_connected(transport)
        self.seated = True
