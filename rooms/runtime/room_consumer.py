"""A socket that belongs in one room."""

import asyncio
from collections.abc import Awaitable
from typing import Any, ClassVar, Generic

from django.http.cookie import parse_cookie
from msgspec.structs import replace

from rooms import live_rooms, players
from rooms.addresses import header, is_own_origin
from rooms.envelope import KEY_PREFIX
from rooms.exceptions import RefusalError
from rooms.messages import Params
from rooms.models import Player, Role, Server
from rooms.runtime.claims import client_with_key
from rooms.runtime.dispatch import BINARY
from rooms.runtime.hooks import Message
from rooms.runtime.members import Client, Connection
from rooms.runtime.reader import run_query
from rooms.runtime.registry import Link
from rooms.runtime.room import message_types
from rooms.runtime.worker import worker
from rooms.tasks import spawn
from rooms.transport.close_codes import NO_SEAT, CloseCode, DisconnectReason
from rooms.transport.consumer import SocketConsumer


class RoomConsumer(SocketConsumer, Generic[Message]):
    """By default its route has a `server_id`, and each frame is JSON of `message_type`.

    For any other form, override the room's `decode`.
    """

    message_type: ClassVar[Any]
    # Whether the protocol's own clients learn of a full room from a refused handshake.
    refuses_handshake_when_full = False

    link: Link | None = None
    _transferring: asyncio.Task[None] | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if hasattr(cls, "message_type"):
            message_types[cls.kind] = cls.message_type

    def find_room(self, **route: str) -> Server | None:
        """Runs in a database thread."""
        return live_rooms.by_id(int(route["server_id"]), [self.kind])

    def opens_without_key(self, server: Server) -> bool:
        return server.visibility == Server.Visibility.PUBLIC

    def identify(self, server: Server) -> Client | None:
        """Runs in a database thread."""
        if self.is_page:
            return self.identify_by_key(server)
        return self.identify_by_cookie() if self.opens_without_key(server) else None

    def identify_by_cookie(self) -> Client:
        if player := cookie_player(self.scope):
            return Client(self.address, player_id=player.pk, name=player.name, avatar=player.avatar)
        return Client(self.address)

    def identify_by_key(self, server: Server) -> Client | None:
        offers = (offer for offer in self.scope["subprotocols"] if offer.startswith(KEY_PREFIX))
        client = client_with_key(server, next(offers, "").removeprefix(KEY_PREFIX), self.address)
        # A host's key is passed around, so only the cookie can tell who is using it.
        if client and client.role is Role.HOST and (player := cookie_player(self.scope)):
            client.player_id, client.name = player.pk, player.name
        return client

    async def connect(self) -> None:
        try:
            refusal = await self.enter(*await run_query(self._look_up))
        except RefusalError as error:
            await (
                self.refuse_unknown() if error.status == 404 else self.refuse(CloseCode.COME_BACK)
            )
            return
        if refusal in NO_SEAT and self.refuses_handshake_when_full and not self.is_page:
            await self.refuse_handshake()
        else:
            await self.accept()

    def _look_up(self) -> tuple[int, Client]:
        server = self.find_room(**self.scope["url_route"]["kwargs"])
        if not server or not (client := self.identify(server)):
            raise RefusalError("not_found")
        client.is_page, client.max_bytes = self.is_page, self.max_bytes()
        return server.pk, client

    async def refuse_unknown(self) -> None:
        await (self.refuse(CloseCode.UNKNOWN_SEAT) if self.is_page else self.refuse_handshake())

    async def enter(self, server_id: int, client: Client) -> CloseCode | None:
        self.client = client
        connection = Connection(client, self.buffer.send, self.closed_by_room, self.transfer)
        link = self.link = await worker.attach(server_id, connection)
        if self.closing:
            self.release(DisconnectReason.SERVER)
        return link.refusal

    def closed_by_room(self, code: CloseCode, params: Params) -> None:
        self.close_with(code, params)

    def transfer(self, server_id: int, member_id: str) -> None:
        """The room has sent this socket on to another."""
        client = replace(self.client, role=Role.PLAYER, seat_id=member_id, is_returning=True)
        self._transferring = spawn(self._transfer(server_id, client))

    async def _transfer(self, server_id: int, client: Client) -> None:
        self.release(DisconnectReason.LEFT)
        try:
            await self.enter(server_id, client)
        except RefusalError as error:
            self.close_with(CloseCode.ROOM_ENDED if error.status == 404 else CloseCode.COME_BACK)
        self._transferring = None

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        if self._transferring:
            return self._deliver_after(self._transferring, data)
        if self.link:
            self.link.deliver(data)
        return None

    async def _deliver_after(self, transferring: asyncio.Task[None], data: bytes) -> None:
        await asyncio.shield(transferring)
        if self.link:
            self.link.deliver(data)

    def receive_binary(self) -> None:
        if self.link:
            self.link.deliver(BINARY)

    async def websocket_measured(self, message: Any) -> None:
        if self.link:
            self.link.set_round_trips(*self.buffer.transport.round_trips())

    def release(self, reason: DisconnectReason) -> None:
        link, self.link = self.link, None
        if link:
            link.detach(reason)


def cookie_player(scope: Any) -> Player | None:
    """Any page can open a socket here, and the browser may attach cookies. Only ours count."""
    secure = scope.get("scheme") == "wss"
    if not is_own_origin(header(scope, "origin"), header(scope, "host"), secure=secure):
        return None
    cookie = parse_cookie(header(scope, "cookie")).get(players.COOKIE)
    return players.player_from_cookie(cookie) if cookie else None
