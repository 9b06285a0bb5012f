"""A socket that belongs in one room."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from functools import cache, partial
from typing import Any, ClassVar, Generic

from django.db.models.functions import Now
from django.http.cookie import parse_cookie

from rooms import jsontext, players
from rooms.addresses import header, is_own_origin
from rooms.admissions import WATCHING, read_seat_token
from rooms.models import Server, ServerQuerySet
from rooms.refusals import RefusalError
from rooms.runtime.closing import Close
from rooms.runtime.consumer import SocketConsumer
from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection, Parting, Visitor
from rooms.runtime.own_rooms import Link
from rooms.runtime.page_protocol import TOKEN_PREFIX, Notice
from rooms.runtime.reader import look_up
from rooms.runtime.room import Message
from rooms.runtime.tasks import spawn
from rooms.runtime.worker import worker

NO_SEAT = (Close.ROOM_FULL, Close.ROOM_LOCKED)


@cache  # Building it costs as much as running it, and a crowd connects at once.
def live_rooms() -> ServerQuerySet:
    return Server.objects.live(Now()).only("visibility", "locked", "owner")


class RoomConsumer(SocketConsumer, Generic[Message]):
    """By default its route has a `server_id`, and each frame is JSON of `message_type`."""

    message_type: ClassVar[Any]
    # Whether the protocol's own clients learn of a full room from a refused handshake.
    refuses_handshake_when_full = False
    # False where pages hold no seat, and are known by their cookie as plain clients are.
    pages_need_token = True

    link: Link | None = None
    _moving: asyncio.Task[None] | None = None

    def find_room(self, rooms: ServerQuerySet, **route: str) -> Server | None:
        """Runs in a database thread."""
        return rooms.filter(game__kind=self.kind, pk=route["server_id"]).first()

    def opens_without_token(self, server: Server) -> bool:
        return server.visibility == Server.Visibility.PUBLIC

    def decode(self, data: bytes) -> Message | None:
        """None drops the frame; answer it through `self.wire` if the protocol does."""
        try:
            message: Message = jsontext.decode(data, self.message_type, "bad_message")
        except RefusalError as refusal:
            self.wire.send(json_frame(Notice(refusal.code, refusal.message)))
            return None
        return message

    async def connect(self) -> None:
        found = await look_up(self._identify)
        if found is None:
            await self.refuse_unknown()
            return
        try:
            refusal = await self.enter(*found)
        except RefusalError as error:
            await (
                self.refuse_unknown() if error.status == 404 else self.turn_away(Close.COME_BACK)
            )
            return
        if refusal in NO_SEAT and self.refuses_handshake_when_full and not self.is_page:
            await self.refuse_handshake()
        else:
            await self.accept()

    async def enter(self, server_id: int, visitor: Visitor) -> Close | None:
        move = partial(self.move, visitor)
        connection = Connection(visitor, self.wire.send, self.closed_by_room, move)
        link = self.link = await worker.attach(server_id, connection)
        if self.closing:
            self.release(Parting.SENT_AWAY)
        return link.refusal

    def closed_by_room(self, code: Close, message: str) -> None:
        self.shut(code, message)

    def move(self, visitor: Visitor, server_id: int, seat: str) -> None:
        """The room has sent this socket on to another."""
        visitor = replace(visitor, seat=seat, watching=False, belongs=True)
        self._moving = spawn(self._move(server_id, visitor))

    async def _move(self, server_id: int, visitor: Visitor) -> None:
        self.release(Parting.LEFT)
        try:
            await self.enter(server_id, visitor)
        except RefusalError as error:
            self.shut(Close.ROOM_ENDED if error.status == 404 else Close.COME_BACK)
        self._moving = None

    def receive_text(self, data: bytes) -> Awaitable[None] | None:
        if self._moving:
            return self._pass_on_after(self._moving, data)
        self._pass_on(data)
        return None

    async def _pass_on_after(self, moving: asyncio.Task[None], data: bytes) -> None:
        await asyncio.shield(moving)
        self._pass_on(data)

    def _pass_on(self, data: bytes) -> None:
        message = self.decode(data)
        if message is not None and self.link:
            self.link.deliver(message)

    def release(self, parting: Parting) -> None:
        link, self.link = self.link, None
        if link:
            link.detach(parting)

    async def refuse_unknown(self) -> None:
        await (self.turn_away(Close.UNKNOWN_SEAT) if self.is_page else self.refuse_handshake())

    def _identify(self) -> tuple[int, Visitor] | None:
        rooms = live_rooms().all()
        server = self.find_room(rooms, **self.scope["url_route"]["kwargs"])
        if server is None:
            return None
        by_token = self.is_page and self.pages_need_token
        visitor = self._token_holder(server) if by_token else self.identify_client(server)
        return (server.pk, visitor) if visitor else None

    def _token_holder(self, server: Server) -> Visitor | None:
        held = read_seat_token(offered_token(self.scope), server)
        if held is None:
            return None
        seat, player, belongs = held
        visitor = Visitor(self.address, is_page=True, player_id=player.pk, belongs=belongs)
        if seat == WATCHING:
            return replace(visitor, watching=True)
        return replace(visitor, seat=seat, name=player.name)

    def identify_client(self, server: Server) -> Visitor | None:
        """Anybody but our pages. Runs in a database thread."""
        if not self.opens_without_token(server):
            return None
        if cookie := own_cookies(self.scope).get(players.COOKIE):
            player = players.player_from_cookie(cookie)
            return Visitor(self.address, player_id=player.pk, name=player.name)
        return Visitor(self.address)


def offered_token(scope: Any) -> str:
    offers = (offer for offer in scope["subprotocols"] if offer.startswith(TOKEN_PREFIX))
    return next(offers, "").removeprefix(TOKEN_PREFIX)


def own_cookies(scope: Any) -> dict[str, str]:
    """Any page can open a socket here, and the browser may attach cookies. Only ours count."""
    secure = scope.get("scheme") == "wss"
    if is_own_origin(header(scope, "origin"), header(scope, "host"), secure=secure):
        return parse_cookie(header(scope, "cookie"))
    return {}
