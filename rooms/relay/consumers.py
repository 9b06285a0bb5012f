from rooms import live_rooms
from rooms.models import Server
from rooms.relay import protocol
from rooms.relay.protocol import Message
from rooms.runtime.frames import Frames
from rooms.runtime.room_consumer import RoomConsumer
from rooms.transport.close_codes import NO_SEAT, CloseCode


class RelayConsumer(RoomConsumer[Message]):
    kind = "relay"
    normal_closes = NO_SEAT

    def find_room(self, **route: str) -> Server | None:
        return live_rooms.by_uid(route["uid"], [self.kind])

    def opens_without_key(self, server: Server) -> bool:
        # A uid cannot be guessed, so it is the invitation to an unlisted room.
        return server.visibility != Server.Visibility.PASSWORD

    def format_close(self, code: CloseCode, message: str) -> Frames | None:
        # For those the room has sent `room_full`, with its description.
        return None if code in self.normal_closes else protocol.error(code.slug, message)
