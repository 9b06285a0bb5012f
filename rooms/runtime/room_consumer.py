"""A socket that belongs in one room."""

from typing import Any, Generic

from channels.db import database_sync_to_async
from django.http.cookie import parse_cookie

from rooms import players
from rooms.addresses import header, is_own_origin
from rooms.admissions import WATCHING, read_seat_token
from rooms.models import Server, ServerQuerySet
from rooms.refusals import RefusalError
from rooms.runtime.closing import Close
from rooms.runtime.consumer import SocketConsumer
from rooms.runtime.members import Connection, Parting, Visitor
from rooms.runtime.own_rooms import Link
from rooms.runtime.page_protocol import TOKEN_PREFIX
from rooms.runtime.room import Message
from rooms.runtime.worker import worker

NO_SEAT = (Close.ROOM_FULL, Close.ROOM_LOCKED)


class RoomConsumer(SocketConsumer, Generic[Message]):
    """Subclasses say which room the path names and how to decode a frame."""

    # Whether the protocol's own clients learn of a full room from a refused handshake.
    refuses_handshake_when_full = False

    link: Link | None = None

    def find_room(self, rooms: ServerQuerySet, **route: str) -> Server | None:
        """Runs in a database thread."""
        raise NotImplementedError

    def opens_without_token(self, server: Server) -> bool:
        return server.visibility == Server.Visibility.PUBLIC

    def decode(self, data: bytes) -> Message | None:
        """None drops the frame; answer it through `self.wire` if the protocol does."""
        raise NotImplementedError

    async def connect(self) -> None:
        found = await database_sync_to_async(self._identify)()
        if found is None:
            await self._unknown_room()
            return
        try:
            refusal = await self.enter(*found)
        except RefusalError as error:
            await (self._unknown_room() if error.status == 404 else self.turn_away(Close.COME_BACK))
            return
        if refusal in NO_SEAT and self.refuses_handshake_when_full and not self.is_page:
            await self.refuse_handshake()
        else:
            await self.accept()

    async def enter(self, server_id: int, visitor: Visitor) -> Close | None:
        self.link = await worker.attach(server_id, Connection(visitor, self.wire.send, self.shut))
        if self.closing:
            self.release(Parting.SENT_AWAY)
        return self.link.refusal

    async def receive_text(self, data: bytes) -> None:
        message = self.decode(data)
        if message is not None and self.link:
            self.link.deliver(message)

    def release(self, parting: Parting) -> None:
        if self.link:
            self.link.detach(parting)

    async def _unknown_room(self) -> None:
        await (self.turn_away(Close.UNKNOWN_SEAT) if self.is_page else self.refuse_handshake())

    def _identify(self) -> tuple[int, Visitor] | None:
        rooms = Server.objects.live().only("visibility", "locked", "owner")
        server = self.find_room(rooms, **self.scope["url_route"]["kwargs"])
        if server is None:
            return None
        visitor = self._token_holder(server) if self.is_page else self._plain_client(server)
        return (server.pk, visitor) if visitor else None

    def _token_holder(self, server: Server) -> Visitor | None:
        offers = (offer for offer in self.scope["subprotocols"] if offer.startswith(TOKEN_PREFIX))
        held = read_seat_token(next(offers, "").removeprefix(TOKEN_PREFIX), server)
        if held is None:
            return None
        seat, player = held
        if seat == WATCHING:
            return Visitor(self.address, is_page=True, player_id=player.pk, watching=True)
        return Visitor(self.address, is_page=True, seat=seat, player_id=player.pk, name=player.name)

    def _plain_client(self, server: Server) -> Visitor | None:
        if not self.opens_without_token(server):
            return None
        if cookie := own_cookies(self.scope).get(players.COOKIE):
            player = players.player_from_cookie(cookie)
            return Visitor(self.address, player_id=player.pk, name=player.name)
        return Visitor(self.address)


def own_cookies(scope: Any) -> dict[str, str]:
    """Any page can open a socket here, and the browser may attach cookies. Only ours count."""
    secure = scope.get("scheme") == "wss"
    if is_own_origin(header(scope, "origin"), header(scope, "host"), secure=secure):
        return parse_cookie(header(scope, "cookie"))
    return {}
