from rooms.runtime.frames import Frames
from rooms.runtime.room_consumer import RoomConsumer
from rooms.transport.close_codes import CloseCode
from snake import protocol
from snake.protocol import Message


class SnakeConsumer(RoomConsumer[Message]):
    kind = "snake"
    refuses_handshake_when_full = True
    # The bot stops for good on code 1000, and reconnects on any other.
    normal_closes = frozenset({CloseCode.ROOM_ENDED, CloseCode.BANNED})

    def max_bytes(self) -> int:
        return protocol.MAX_PAGE_BYTES if self.is_page else protocol.MAX_BYTES

    def format_close(self, code: CloseCode, message: str) -> Frames:
        return protocol.player("error", message)
