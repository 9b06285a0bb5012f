from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from django.utils.translation import gettext as _
from msgspec import structs

from rooms.admissions import WATCHING, read_seat_token
from rooms.models import Server, ServerQuerySet
from rooms.refusals import RefusalError
from rooms.relay.library import protocol
from rooms.relay.library.entering import by_id, may_inspect
from rooms.relay.library.protocol import ClientFrame
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.members import Visitor
from rooms.runtime.room_consumer import RoomConsumer, offered_token


class LibraryConsumer(RoomConsumer[ClientFrame]):
    """It has no `kind`, since it serves every game that is built on the library."""

    greeting: protocol.Greeting

    @property
    def speaks_protocol(self) -> bool:
        return protocol.SUBPROTOCOL in self.scope["subprotocols"] and not self.is_page

    async def connect(self) -> None:
        query = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
        greeting = protocol.read_greeting(query)
        if greeting and self.speaks_protocol:
            self.greeting = greeting
            await super().connect()
        else:
            await self.refuse_handshake()

    async def accept(self, subprotocol: str | None = None, headers: Any = None) -> None:
        await super().accept(protocol.SUBPROTOCOL if self.speaks_protocol else None)

    def find_room(self, rooms: ServerQuerySet, **route: str) -> Server | None:
        return by_id(rooms, route["uid"])

    def identify_client(self, server: Server) -> Visitor | None:
        held = read_seat_token(offered_token(self.scope), server)
        if held is None:
            return None
        seat, player, belongs = held
        visitor = Visitor(self.address, player_id=player.pk, belongs=belongs)
        if seat != WATCHING and not self.greeting.watch:
            return replace(visitor, seat=seat, name=player.name, greeting=self.greeting)
        if seat != WATCHING and not may_inspect(player, server):
            return None
        greeting = structs.replace(self.greeting, watch=seat != WATCHING)
        return replace(visitor, watching=True, greeting=greeting)

    async def refuse_unknown(self) -> None:
        message = _("This room has ended, or you were removed from it.")
        await self.turn_away(Close.UNKNOWN_SEAT, message)

    def decode(self, data: bytes) -> ClientFrame | None:
        try:
            return protocol.read(data)
        except RefusalError as refusal:
            self.wire.send(json_frame(protocol.Error(refusal.code, refusal.message)))
            return None

    def receive_binary(self) -> None:
        self.wire.send(json_frame(protocol.Error(protocol.INVALID, _("Send JSON in text frames."))))

    def explain(self, code: Close, message: str) -> Frames:
        return json_frame(protocol.Closing(code.slug, message))
