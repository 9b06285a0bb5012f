"""Why a socket ends. docs/sockets.md says what a client should do about each code."""

from enum import Enum, IntEnum


class CloseCode(IntEnum):
    GOODBYE = 1000
    COME_BACK = 4000
    ROOM_ENDED = 4001
    ROOM_FULL = 4002
    ROOM_LOCKED = 4003
    REMOVED = 4004
    REPLACED = 4005
    UNKNOWN_SEAT = 4006
    TOO_FAST = 4007
    TOO_SLOW = 4008
    TOO_BIG = 4009
    TOO_MANY_SOCKETS = 4010
    SITE_FULL = 4011
    BANNED = 4012
    GAME_OFF = 4013

    @property
    def slug(self) -> str:
        return self.name.lower()


NO_SEAT = frozenset({CloseCode.ROOM_FULL, CloseCode.ROOM_LOCKED})


class DisconnectReason(Enum):
    LEFT = "left"  # The client said goodbye.
    DROPPED = "dropped"
    SERVER = "server"  # A worker stopped, or was cut off from the others.
    REMOVED = "removed"  # By the room's creator or a moderator.
