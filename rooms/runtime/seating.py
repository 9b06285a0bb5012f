"""Who is in a room, and on which socket. A seat that can be resumed is also a `Seat` row."""

import math
import time
from collections import deque
from functools import partial
from itertools import count
from typing import Any

from django.conf import settings
from django.utils import timezone

from rooms.exceptions import RefusalError
from rooms.messages import Params
from rooms.models import Role, Seat, new_id
from rooms.moderation.policy import policy
from rooms.names import distinct_name, generated_name, name_key
from rooms.runtime import queries
from rooms.runtime.chat import Chat
from rooms.runtime.context import RoomContext
from rooms.runtime.joining import Joining
from rooms.runtime.members import Client, Connection, Member
from rooms.runtime.roster import LISTED, Roster
from rooms.runtime.timers import Timer
from rooms.transport.close_codes import CloseCode, DisconnectReason

MAX_DEPARTED = 20


class Seating:
    def __init__(self, context: RoomContext, roster: Roster, chat: Chat) -> None:
        self.joining = Joining(context)
        self.name_keys: set[str] = set()
        # The latest to leave, who can still be reported.
        self.departed: deque[Member] = deque(maxlen=MAX_DEPARTED)
        self._context = context
        self._roster = roster
        self._chat = chat
        self._timeouts: dict[Member, Timer] = {}

    @property
    def is_empty(self) -> bool:
        return not (self._context.connections or self._timeouts or self.joining.reserved)

    # Getting a seat

    def restore(self, seat: Seat) -> None:
        """Puts back a seat that was held when the room stopped."""
        member = Member(seat.pk, self._take_name(seat.name), seat.player_id, colour=seat.colour)
        member.seat_id, member.key_hash, member.address = seat.pk, seat.key_hash, seat.address
        member.avatar = seat.player.avatar if seat.player else ""
        member.disconnect_reason = DisconnectReason.SERVER
        self._context.members[member.id] = member
        self._start_timeout(member)

    def claim(self, client: Client, own_ids: list[str]) -> str:
        """Reserves a seat for the client's new key, and returns its id. Raises RefusalError.

        `own_ids` are the player's rows in this role. Taking one over ends its former key.
        """
        client.seat_id = self._choose(client, own_ids)
        self.joining.check(client)
        self.joining.reserve(client)
        if member := self._context.members.get(client.seat_id):
            member.key_hash = client.key_hash
            self.close(member, CloseCode.REPLACED)
            self._start_timeout(member)
            if client.has_own_name:
                self.set_name(member, client.name, own_name=client.name)
        write = partial(queries.claim_seat, self._context.config.id, client, is_held=bool(member))
        self._context.store.write(write)
        return client.seat_id

    def _choose(self, client: Client, own_ids: list[str]) -> str:
        context, reserved = self._context, self.joining.reserved
        present = context.members if client.role is Role.PLAYER else context.watchers
        unconnected = [key for key in own_ids if key not in present or not present[key].connection]
        unconnected.sort(key=lambda key: (key in reserved, key not in present))
        if unconnected and unconnected[0] not in reserved:
            return unconnected[0]
        # A page that finds its own reservation in the way has lost the reply with the key.
        if unconnected and client.is_page and self.joining.is_full():
            return unconnected[0]
        allowed = 1 if context.config.group_size else context.hooks.seats_per_player
        has_enough = client.role is Role.PLAYER and len(own_ids) >= allowed
        return (unconnected or own_ids)[0] if has_enough else new_id()

    def attach(self, connection: Connection) -> CloseCode | None:
        """Lets a socket in, or closes it and returns why."""
        context, client = self._context, connection.client
        member = context.members.get(client.seat_id)
        try:
            if member and member.key_hash != client.key_hash:
                raise RefusalError("unknown_seat")  # Taken over since its key was looked up.
            self.joining.check(client)
        except RefusalError as refusal:
            context.hooks.on_refuse(connection, code := CloseCode[refusal.code.upper()])
            context.output.close(connection, code, refusal.params)
            return code
        if member:
            if member.connection:
                self._close(member.connection, CloseCode.REPLACED, {})
            self._stop_timeout(member)
            self._connect(connection, member)
            context.hooks.on_resume(member)
        elif client.role is Role.PLAYER:
            self.join(client, connection)
        else:
            watcher = self._add_watcher(client, client.role) if client.role else None
            self._connect(connection, watcher)
            context.hooks.on_watch(connection)
        return None

    def join(self, client: Client, connection: Connection | None = None) -> None:
        """Seats a client that has passed the check, with or without waiting for its socket."""
        context = self._context
        member = new_member(client, client.seat_id or new_id(), Role.PLAYER)
        member.name = self._take_name(member.name)
        taken = {each.colour for each in context.members.values()}
        member.colour = next(colour for colour in count(1) if colour not in taken)
        context.members[member.id] = member
        if member.seat_id:
            take = partial(queries.take_seat, member.id, member.name, member.colour, member.address)
            context.store.write(take)
        if connection:
            self._connect(connection, member)
        else:
            self.joining.cancel(member.id)
            self._start_timeout(member)
        context.hooks.on_join(member)

    def _add_watcher(self, client: Client, role: Role) -> Member:
        watchers = self._context.watchers
        # A host's key is shared between devices.
        is_free = client.seat_id and client.seat_id not in watchers
        member = new_member(client, client.seat_id if is_free else new_id(), role)
        member.name = distinct_name(member.name, self.name_keys)
        watchers[member.id] = member
        return member

    def _connect(self, connection: Connection, member: Member | None) -> None:
        self.joining.cancel(connection.client.seat_id)
        if member:
            if member.role is Role.PLAYER:
                connection.member = member
            else:
                connection.watcher = member
            member.connection, member.address = connection, connection.client.address
            member.avatar = connection.client.avatar or member.avatar
            member.disconnect_reason = None
            self._roster.send_member(member)
        self._context.connections[connection] = None
        if member and connection.client.is_page:
            self._roster.welcome(connection, *self._chat.since(member.joined_at))
        self._context.occupancy_changed()

    # Losing a socket

    def detach(self, connection: Connection, reason: DisconnectReason) -> None:
        if connection not in self._context.connections:
            return  # Replaced or removed: its late close must not touch the seat.
        if not (member := self._forget(connection)):
            return
        member.disconnect_reason = reason
        # A seat that never times out holds results, so a goodbye does not end it either.
        if not member.seat_id or (reason is DisconnectReason.LEFT and self.seats_time_out):
            self._free(member)
        else:
            self._start_timeout(member)
            self._roster.send_member(member)
            self._context.hooks.on_drop(member)

    def disconnect(self, connection: Connection, code: CloseCode, params: Params) -> None:
        """Closes a socket after all that it is owed. GOODBYE gives up its seat too."""
        is_goodbye = code is CloseCode.GOODBYE
        self.detach(connection, DisconnectReason.LEFT if is_goodbye else DisconnectReason.DROPPED)
        self._context.output.close(connection, code, params)

    def close(self, member: Member, code: CloseCode, params: Params | None = None) -> None:
        """Disconnects each of a member's sockets."""
        for connection in self._context.hooks.connections_of(member):
            self.disconnect(connection, code, params or {})

    def _close(self, connection: Connection, code: CloseCode, params: Params) -> None:
        self._forget(connection)
        self._context.output.close(connection, code, params)

    def _forget(self, connection: Connection) -> Member | None:
        """Returns the seated member that it had."""
        del self._context.connections[connection]
        self._roster.discard(connection)
        member, watcher = connection.member, connection.watcher
        connection.member = connection.watcher = None
        if member:
            member.connection = None
        if watcher:
            watcher.connection = None
            self._roster.send_left(self._context.watchers.pop(watcher.id))
        self._context.hooks.on_disconnect(connection)
        self._context.occupancy_changed()
        return member

    # Losing a seat

    @property
    def seats_time_out(self) -> bool:
        return self._context.hooks.seat_seconds != math.inf

    def _start_timeout(self, member: Member) -> None:
        self._stop_timeout(member)
        if self.seats_time_out:
            seconds = self._context.hooks.seat_seconds
            seconds = settings.SEAT_WAIT_SECONDS if seconds is None else seconds
            self._timeouts[member] = self._context.timers.after(seconds, lambda: self._free(member))

    def _stop_timeout(self, member: Member) -> None:
        if timer := self._timeouts.pop(member, None):
            timer.cancel()

    def remove(self, member_id: str, params: Params) -> None:
        """Removes a member in all their tabs, and ends their keys. A watcher keeps any seat."""
        context = self._context
        target = context.members.get(member_id) or context.watchers.get(member_id)
        if not target or target.role not in LISTED:
            return
        # The creator must not lose their other pages with one seat.
        player_id = None if context.is_owner(target.player_id) else target.player_id
        roles = [Role.WATCHER, target.role]
        context.store.write(
            partial(queries.remove_seats, context.config.id, target.seat_id, player_id, roles)
        )
        for member in context.everybody():
            is_theirs = player_id and member.player_id == player_id and member.role in roles
            if member is target or is_theirs:
                member.removed_by_creator = True
                if context.members.get(member.id) is member:
                    context.hooks.on_remove(member)
                self.expel(member, CloseCode.REMOVED, params)

    def expel(self, member: Member, code: CloseCode, params: Params) -> None:
        """Closes a member's sockets, and frees their seat if they still have it."""
        for connection in self._context.hooks.connections_of(member):
            self._close(connection, code, params)
        if self._context.members.get(member.id) is member:
            member.disconnect_reason = DisconnectReason.REMOVED
            self._free(member)

    def _free(self, member: Member) -> None:
        self._stop_timeout(member)
        del self._context.members[member.id]
        self.name_keys.discard(name_key(member.name))
        self._write(member, held=False)
        self._roster.send_left(member)
        self.departed.appendleft(member)
        self._context.occupancy_changed()
        self._context.hooks.on_leave(member)

    # Changing a seat

    def rename(self, member: Member, name: str) -> None:
        """For this seat only. Raises RefusalError while a moderator's choice of name lasts."""
        if policy.find_rename(member.player_id, member.id):
            raise RefusalError("renamed", cause="name_is_fixed")
        self.set_name(member, name, own_name=name)

    def set_name(self, member: Member, name: str, from_row: bool = False, **columns: Any) -> None:
        """The name gets a number if somebody else has it."""
        context = self._context
        if context.members.get(member.id) is member:
            self.name_keys.discard(name_key(member.name))
            member.name = self._take_name(name)
            if from_row:
                context.store.write(partial(queries.write_back_name, member.seat_id, member.name))
            else:
                self._write(member, name=member.name, **columns)
            self._roster.send_member(member)
            context.hooks.on_rename(member)
        else:
            member.name = distinct_name(name, self.name_keys)
            if member.connection:
                self._roster.send_member(member)

    def set_avatar(self, member: Member, avatar: str) -> None:
        member.avatar = avatar
        if member.connection or self._context.members.get(member.id) is member:
            self._roster.send_member(member)

    def reassign(self, member: Member, player_id: int) -> None:
        """Gives a seat to a player, as the one that they claim first. Its key ends."""
        member.player_id, member.key_hash = player_id, ""
        self._write(member, player_id=player_id, key_hash="", joined_at=timezone.now())
        self.close(member, CloseCode.REPLACED)

    def _write(self, member: Member, **columns: Any) -> None:
        if member.seat_id:
            self._context.store.write(partial(queries.update_seat, member.seat_id, columns))

    def _take_name(self, wanted: str) -> str:
        name = distinct_name(wanted, self.name_keys)
        self.name_keys.add(name_key(name))
        return name


def new_member(client: Client, member_id: str, role: Role) -> Member:
    member = Member(member_id, client.name or generated_name(member_id), client.player_id)
    member.role, member.address, member.avatar = role, client.address, client.avatar
    member.joined_at = client.joined_at or time.time()
    member.seat_id, member.key_hash = client.key_hash and client.seat_id, client.key_hash
    return member
