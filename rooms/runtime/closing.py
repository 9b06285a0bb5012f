"""Why the server closes a socket. docs/sockets.md says what a client should do about each."""

from enum import IntEnum

from django.utils.translation import gettext_lazy as _


class Close(IntEnum):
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

    @property
    def message(self) -> str:
        return str(MESSAGES[self])


MESSAGES = {
    Close.GOODBYE: _("You have left this room."),
    Close.COME_BACK: _("The room is restarting. Connect again."),
    Close.ROOM_ENDED: _("This room has been closed."),
    Close.ROOM_FULL: _("This room is full."),
    Close.ROOM_LOCKED: _("This room is locked, so nobody new can join."),
    Close.REMOVED: _("You were removed from this room."),
    Close.REPLACED: _("Your seat is now in use in another tab or on another device."),
    Close.UNKNOWN_SEAT: _("That seat is not valid here."),
    Close.TOO_FAST: _("You sent too much, too quickly."),
    Close.TOO_SLOW: _("Your connection could not keep up with the room."),
    Close.TOO_BIG: _("That message was too large."),
    Close.TOO_MANY_SOCKETS: _("Too many connections are open from your network."),
    Close.SITE_FULL: _("The site is as full as it can be. Try again in a minute."),
    Close.BANNED: _("A moderator has banned you."),
    Close.GAME_OFF: _("This game is switched off for now."),
}
