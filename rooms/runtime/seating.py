"""Who has a seat in a room. A seat belongs to its token, not to a socket."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from django.conf import settings

from rooms.addresses import address_group
from rooms.games import get_game
from rooms.names import distinct_name, made_up_name, name_key
from rooms.refusals import RefusalError
from rooms.runtime import records
from rooms.runtime.closing import Close
from rooms.runtime.members import Connection, Member, Parting, Visitor
from rooms.runtime.room import Room
from rooms.runtime.roster import Roster
from rooms.runtime.strain import strain
from rooms.runtime.timers import Timer

if TYPE_CHECKING:
    from rooms.runtime.keeper import Keeper

RESERVE_SECONDS = 15


class Seating:
    def __init__(self, keeper: Keeper, room: Room[Any]) -> None:
        self._keeper = keeper
        self._room = room
        self._waits: dict[Member, Timer] = {}
        # By seat: the name that its holder chose, and the end of the wait.
        self.reserved: dict[str | None, tuple[str, Timer]] = {}
        self._name_keys: set[str] = set()
        self._roster = Roster(room)

    @property
    def is_empty(self) -> bool:
        return not self._room.connections and not self._waits and not self.reserved

    def attach(self, connection: Connection) -> Close | None:
        """Lets a socket in, or closes it and returns why."""
        room, visitor = self._room, connection.visitor
        member = room.members.get(visitor.seat or "")
        # The creator's controls are on the room's page, so a full room must not keep them out.
        may_stay = room.is_owner(visitor.player_id) or get_game(room.record.kind).open_to_watchers
        crowded_out = room.is_full and visitor.is_page and may_stay
        watching = visitor.watching or (crowded_out and not member)
        try:
            self._keeper.warden.check_visitor(visitor, wants_new_seat=not (member or watching))
            is_expected = member or visitor.belongs or visitor.seat in self.reserved
            if not (is_expected or room.has_lasting_seats):
                strain.check_newcomer()
        except RefusalError as error:
            self._keeper.output.close(connection, code := Close[error.code.upper()], error.message)
            return code
        if watching:
            self._connect(connection, None)
            room.on_watch(connection)
        elif member:
            self._vacate(member, Close.REPLACED)
            self._connect(connection, member)
            room.on_resume(member)
        elif refusal := self._refusal(connection):
            room.on_refuse(connection, refusal)
            self._keeper.output.close(connection, refusal, "")
            return refusal
        else:
            member_id = visitor.seat or str(uuid4())
            name = self._take_name(
                self._unreserve(member_id) or visitor.name or made_up_name(member_id)
            )
            member = Member(member_id, name, visitor.player_id, address=visitor.address)
            member.colour = self._free_colour()
            room.members[member_id] = member
            self._note_first_seat(member)
            self._connect(connection, member)
            room.on_join(member)
        self._keeper.warden.greet(connection)
        return None

    def detach(self, connection: Connection, parting: Parting) -> None:
        if connection not in self._room.connections:
            return  # Replaced or removed: its late close must not touch the seat.
        member = self._disconnect(connection)
        if member is None:
            return
        member.parting = parting
        if self._room.has_lasting_seats:
            self._room.on_drop(member)
        elif parting is Parting.LEFT or connection.visitor.seat is None:
            self._free(member)
        else:
            self._wait_for(member)
            self._roster.show(member)
            self._room.on_drop(member)

    def reserve(self, visitor: Visitor) -> None:
        self._keeper.warden.check_visitor(visitor, wants_new_seat=True)
        strain.check_newcomer()
        if self._room.is_full:
            raise RefusalError(Close.ROOM_FULL.slug, Close.ROOM_FULL.message, 409)
        wait = self._keeper.timers.after(RESERVE_SECONDS, partial(self._unreserve, visitor.seat))
        self.reserved[visitor.seat] = visitor.name, wait

    def expect(self, member: Member) -> None:
        member.parting = Parting.SENT_AWAY
        self.restore(member)
        self._wait_for(member)

    def remove(self, member_id: str, message: str, code: Close = Close.REMOVED) -> None:
        target = self._room.members.get(member_id)
        if target is None:
            return
        for member in list(self._room.members.values()):
            if member is target or (member.player_id and member.player_id == target.player_id):
                self._room.on_remove(member, code, message)
                self._vacate(member, code, message)
                self._free(member)

    def seats_of(self, player_id: int) -> list[Member]:
        return [member for member in self._room.members.values() if member.player_id == player_id]

    def rename_player(
        self, player_id: int, name: str, why: str, seat_names: dict[str, str]
    ) -> None:
        """A lasting seat has a name of its own, which only a moderator's word overrides."""
        if why or not self._room.has_lasting_seats:
            for member in self.seats_of(player_id):
                self.rename(member, seat_names.get(member.id, name), why)

    def drop_player(self, player_id: int, heir_id: int | None, why: str) -> None:
        if heir_id:
            self._room.on_sign_in(player_id, heir_id)
        for member in self.seats_of(player_id):
            if heir_id:
                member.player_id = heir_id
            else:
                self.remove(member.id, why)
        # Watchers have no seat.
        for connection in self._connections_of(player_id):
            if heir_id:
                connection.visitor = replace(connection.visitor, player_id=heir_id)
            else:
                self.dismiss(connection, Close.REMOVED, why)

    def send_back(self, player_id: int) -> None:
        """Makes a player's sockets connect again. A lasting seat waits for them."""
        if not self._room.has_lasting_seats:
            for member in self.seats_of(player_id):
                self.remove(member.id, "", Close.COME_BACK)
        for connection in self._connections_of(player_id):
            self.dismiss(connection, Close.COME_BACK, "")

    def rename(self, member: Member, name: str, why: str = "") -> None:
        self._name_keys.discard(name_key(member.name))
        member.name = self._take_name(name)
        self._roster.show(member)
        self._room.on_rename(member)
        if why:
            self._keeper.warden.tell([member.connection], "renamed", why)

    def is_name_taken(self, name: str) -> bool:
        return name_key(name) in self._name_keys

    def announce_details(self) -> None:
        self._roster.show_details()
        self._room.on_reconfigure()

    def restore(self, member: Member) -> None:
        member.name = self._take_name(member.name)
        self._room.members[member.id] = member

    def add(self, member: Member) -> None:
        self.restore(member)
        self._note_first_seat(member)
        self._keeper.attendance_changed()
        self._room.on_join(member)

    def bind(self, connection: Connection, member: Member) -> None:
        if member.connection:
            member.connection.member = None
        if connection.member:
            connection.member.connection = None
        member.connection, connection.member = connection, member
        member.parting, member.address = None, connection.visitor.address

    def dismiss(self, connection: Connection, code: Close, message: str) -> None:
        if connection in self._room.connections:
            self._disconnect(connection)
            self._keeper.output.close(connection, code, message)

    def _connections_of(self, player_id: int) -> list[Connection]:
        return [each for each in self._room.connections if each.visitor.player_id == player_id]

    def _wait_for(self, member: Member) -> None:
        wait = self._keeper.timers.after(settings.SEAT_WAIT_SECONDS, partial(self._free, member))
        self._waits[member] = wait

    def _unreserve(self, seat: str | None) -> str:
        if seat not in self.reserved:
            return ""
        name, wait = self.reserved.pop(seat)
        wait.cancel()
        self._keeper.attendance_changed()
        return name

    def _refusal(self, connection: Connection) -> Close | None:
        if connection.visitor.seat in self.reserved:
            return None
        if self._room.record.locked and connection.visitor.seat is None:
            return Close.ROOM_LOCKED
        return Close.ROOM_FULL if self._room.is_full else None

    def _note_first_seat(self, member: Member) -> None:
        if member.player_id is not None:
            address = address_group(member.address)
            note = partial(records.mark_seated, self._room.record.id, member.player_id, address)
            self._keeper.writer.run_behind(note)

    def _free_colour(self) -> int:
        taken = {member.colour for member in self._room.members.values()}
        return next(colour for colour in count(1) if colour not in taken)

    def _take_name(self, wanted: str) -> str:
        name = distinct_name(wanted, self._name_keys)
        self._name_keys.add(name_key(name))
        return name

    def _connect(self, connection: Connection, member: Member | None) -> None:
        if member:
            member.connection, connection.member = connection, member
            member.parting, member.address = None, connection.visitor.address
            self._roster.show(member)
        self._room.connections[connection] = None
        if connection.visitor.is_page:
            self._roster.welcome(connection)
        self._keeper.attendance_changed()

    def _disconnect(self, connection: Connection) -> Member | None:
        del self._room.connections[connection]
        self._roster.forget(connection)
        member, connection.member = connection.member, None
        if member:
            member.connection = None
        self._room.on_disconnect(connection)
        self._keeper.attendance_changed()
        return member

    def _vacate(self, member: Member, code: Close, message: str = "") -> None:
        """Leaves the seat with neither a socket nor a wait."""
        if wait := self._waits.pop(member, None):
            wait.cancel()
        if connection := member.connection:
            self.dismiss(connection, code, message)

    def _free(self, member: Member) -> None:
        self._waits.pop(member, None)
        del self._room.members[member.id]
        self._name_keys.discard(name_key(member.name))
        self._roster.strike(member)
        self._keeper.warden.note_leaver(member)
        self._keeper.attendance_changed()
        self._room.on_leave(member)
