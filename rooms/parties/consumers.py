from rooms.models import Server
from rooms.parties.protocol import MAX_BYTES, Message
from rooms.runtime.room_consumer import RoomConsumer


class PartyConsumer(RoomConsumer[Message]):
    kind = "party"
    message_type = Message

    def max_bytes(self) -> int:
        return MAX_BYTES

    def opens_without_key(self, server: Server) -> bool:
        return False
