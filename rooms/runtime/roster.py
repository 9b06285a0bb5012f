"""Tells our own pages about the room and who is in it."""

from typing import Any

from rooms.runtime import page_protocol
from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room


class Roster:
    def __init__(self, room: Room[Any]) -> None:
        self._room = room
        self._pages: dict[Connection, None] = {}

    def welcome(self, page: Connection) -> None:
        self._pages[page] = None
        shown = () if self._room.has_lasting_seats else self._room.members.values()
        you = page.member.id if page.member else None
        for message in (self._details(), page_protocol.Welcome(you, list(map(self._seat, shown)))):
            self._room.send(page, json_frame(message), at_once=True)

    def forget(self, connection: Connection) -> None:
        self._pages.pop(connection, None)

    def show(self, member: Member) -> None:
        if not self._room.has_lasting_seats:
            self._tell(page_protocol.Seated(self._seat(member)))

    def strike(self, member: Member) -> None:
        if not self._room.has_lasting_seats:
            self._tell(page_protocol.Left(member.id))

    def show_details(self) -> None:
        self._tell(self._details())

    def _seat(self, member: Member) -> page_protocol.Seat:
        connected, owner = member.connection is not None, self._room.is_owner(member.player_id)
        return page_protocol.Seat(member.id, member.name, member.colour, connected, owner)

    def _details(self) -> page_protocol.Details:
        record = self._room.record
        return page_protocol.Details(record.name, record.limit, record.locked)

    def _tell(self, message: page_protocol.PageMessage) -> None:
        if self._pages:
            self._room.broadcast(json_frame(message), self._pages, at_once=True)
