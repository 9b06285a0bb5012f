from collections.abc import Awaitable
from time import monotonic
from typing import Any

from channels.db import database_sync_to_async

from buzzar import moderation, protocol, queries
from buzzar.protocol import Credentials, Request
from buzzar.room import BuzzarRoom
from rooms.access import tidy_code
from rooms.exceptions import RefusalError
from rooms.models import Player, Server
from rooms.runtime.calls import ask_async
from rooms.runtime.frames import Frames
from rooms.runtime.members import Client, Connection
from rooms.runtime.registry import Link
from rooms.runtime.room_consumer import RoomConsumer, cookie_player
from rooms.runtime.worker import worker
from rooms.transport.close_codes import CloseCode, DisconnectReason
from rooms.transport.consumer import SocketConsumer

MAX_QUIZZES = 8


class PageConsumer(RoomConsumer[Request]):
    """A phone, a host's page or a projector."""

    kind = "buzzar"

    def max_bytes(self) -> int:
        return protocol.MAX_BYTES

    def opens_without_key(self, server: Server) -> bool:
        return False

    async def connect(self) -> None:
        await super().connect()
        self.buffer.transport.measure_round_trips(all_at_once=True)


class BuzzarConsumer(SocketConsumer):
    """The protocol's socket. It names no quiz until a command does, and each carries its key."""

    kind = "buzzar"

    def __init__(self) -> None:
        super().__init__()
        # By room id, since a league's code leads to another room each night.
        self.links: dict[int, Link] = {}
        # The rooms of codes and keys that have passed once. The room checks each key again.
        self.known: dict[tuple[str, Credentials], int] = {}

    def max_bytes(self) -> int:
        return protocol.MAX_BYTES

    def format_close(self, code: CloseCode, message: str) -> Frames:
        return protocol.error(RefusalError(code.slug, message))

    async def connect(self) -> None:
        await self.accept()
        self.buffer.transport.measure_round_trips()

    async def websocket_measured(self, message: Any) -> None:
        for link in list(self.links.values()):
            link.set_round_trips(*self.buffer.transport.round_trips())

    def receive_binary(self) -> None:
        self.buffer.send(protocol.error(RefusalError(protocol.BAD_MESSAGE, "Send text frames.")))

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        command_id = None
        try:
            destination, header, payload = protocol.read_header(data)
            command_id, code = header.id, tidy_code(header.game_code)
            request = protocol.read_request(destination, header, payload)
        except RefusalError as error:
            self.buffer.send(protocol.error(error, command_id))
            return None
        if (code, request.credentials) not in self.known:
            return self.enter_and_deliver(code, request, data, monotonic())
        self.links[self.known[code, request.credentials]].deliver(data)
        return None

    async def enter_and_deliver(self, code: str, request: Request, data: bytes, at: float) -> None:
        try:
            await self.enter(code, request.credentials)
        except RefusalError as error:
            if error.status == 503:
                self.close_with(CloseCode.COME_BACK)
            else:
                self.buffer.send(protocol.error(error, request.id))
            return
        if not self.closing:
            self.links[self.known[code, request.credentials]].deliver(data, monotonic() - at)

    async def enter(self, code: str, credentials: Credentials) -> None:
        server, player = await database_sync_to_async(self.find_quiz)(code, credentials)
        if server is None or not await ask_async(server, BuzzarRoom.accepts, credentials):
            raise await database_sync_to_async(queries.wrong_guess)(server, self.address)
        if server.pk not in self.links:
            if len(self.links) >= MAX_QUIZZES:
                raise RefusalError("too_many_games")
            client = Client(self.address, None, self.is_page, player.pk)
            if credentials.is_host and not self.is_page:
                client = moderation.plain_host(client, credentials, server.owner_id)
            client.round_trip, client.slow_round_trip = self.buffer.transport.round_trips()
            connection = Connection(client, self.buffer.send, self.close_with)
            self.links[server.pk] = await worker.attach(server.pk, connection)
            if self.closing:
                self.release(DisconnectReason.SERVER)
        self.known[code, credentials] = server.pk

    def find_quiz(self, code: str, credentials: Credentials) -> tuple[Server | None, Player]:
        player = cookie_player(self.scope) or Player()
        if credentials.key_hash is None:
            return queries.open_quiz(code, self.address, player), player
        return queries.quiz_with_code(code, credentials.key_hash), player

    def release(self, reason: DisconnectReason) -> None:
        while self.links:
            self.links.popitem()[1].detach(reason)
