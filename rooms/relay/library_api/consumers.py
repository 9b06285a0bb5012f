from urllib.parse import parse_qsl

from rooms.models import Server
from rooms.relay.library import protocol
from rooms.relay.library.client_frames import ClientFrame
from rooms.relay.library_api.queries import by_id
from rooms.runtime.dispatch import BINARY
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.members import Client
from rooms.runtime.room_consumer import RoomConsumer
from rooms.transport.close_codes import CloseCode


class LibraryConsumer(RoomConsumer[ClientFrame]):
    """It has no `kind`, since it serves every game that is built on the library."""

    query: dict[str, str]

    async def connect(self) -> None:
        self.query = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
        if (self.is_page or self.subprotocol()) and protocol.read_handshake(self.query):
            await super().connect()
        else:
            await self.refuse_handshake()

    def subprotocol(self) -> str | None:
        return protocol.SUBPROTOCOL if protocol.SUBPROTOCOL in self.scope["subprotocols"] else None

    def find_room(self, **route: str) -> Server | None:
        return by_id(route["uid"])

    def identify(self, server: Server) -> Client | None:
        if client := self.identify_by_key(server):
            client.query = self.query
        return client

    def receive_bytes(self, data: bytes) -> None:
        if self.link:
            self.link.deliver(BINARY + data)

    async def refuse_unknown(self) -> None:
        await self.refuse(CloseCode.UNKNOWN_SEAT)

    def format_close(self, code: CloseCode, message: str) -> Frames:
        return json_frame(protocol.Closing(code.slug, message))
