from django.utils.translation import gettext as _

from rooms.models import Server, ServerQuerySet
from rooms.refusals import RefusalError
from rooms.relay import protocol
from rooms.relay.finding import by_uid
from rooms.relay.protocol import Message
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames
from rooms.runtime.room_consumer import RoomConsumer


class RelayConsumer(RoomConsumer[Message]):
    kind = "relay"
    normal_closes = frozenset({Close.ROOM_FULL, Close.ROOM_LOCKED})

    def find_room(self, rooms: ServerQuerySet, **route: str) -> Server | None:
        return by_uid(rooms, route["uid"])

    def opens_without_token(self, server: Server) -> bool:
        # A uid cannot be guessed, so it is the invitation to an unlisted room.
        return server.visibility != Server.Visibility.PASSWORD

    def decode(self, data: bytes) -> Message | None:
        try:
            return protocol.read_message(data)
        except RefusalError as refusal:
            self.wire.send(protocol.error(refusal.code, refusal.message))
            return None

    def receive_binary(self) -> None:
        self.wire.send(protocol.error("invalid_message", _("Send JSON in text frames.")))

    def explain(self, code: Close, message: str) -> Frames | None:
        # For those the room has sent `room_full`, with its description.
        return None if code in self.normal_closes else protocol.error(code.slug, message)
