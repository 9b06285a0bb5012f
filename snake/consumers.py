from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames
from rooms.runtime.room_consumer import RoomConsumer
from snake import protocol
from snake.protocol import Message


class SnakeConsumer(RoomConsumer[Message]):
    kind = "snake"
    refuses_handshake_when_full = True
    # The bot stops for good on code 1000, and reconnects on any other.
    normal_closes = frozenset({Close.ROOM_ENDED, Close.BANNED})

    def most_bytes(self) -> int:
        return protocol.MOST_PAGE_BYTES if self.is_page else protocol.MOST_BYTES

    def decode(self, data: bytes) -> Message | None:
        return protocol.read_page_message(data) if self.is_page else protocol.read_command(data)

    def explain(self, code: Close, message: str) -> Frames:
        return protocol.player("error", message)
