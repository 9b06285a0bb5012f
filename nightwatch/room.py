"""A room for two. It assigns the roles and hosts one match after another."""

from collections.abc import Callable
from functools import partial
from random import Random

import msgspec
from django.utils.translation import gettext as _

from nightwatch import assets, duel, protocol
from nightwatch.matches.phases import Match
from nightwatch.matches.refereed import RefereedMatch
from nightwatch.matches.relayed import RelayedMatch
from nightwatch.options import DEFAULT_LEVEL, Options
from nightwatch.protocol import Choice, ErrorCode, Message
from nightwatch.results import UNSAVED, Result, find_caveat
from nightwatch.rules.actors import OPPONENT, ROLES, Role
from nightwatch.rules.level import Level
from nightwatch.table import Table
from rooms import models
from rooms.exceptions import RefusalError
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode, DisconnectReason

# When a match ends, a client's last updates and N_Quit may still be in transit.
GRACE_SECONDS = 1
MODERATOR = models.Role.MODERATOR


class NightwatchRoom(Room[Message]):
    state_version = 2

    def load(self, state: str) -> None:
        self.options = options = Options.read(self.config.options)
        self.table = Table(options.level, options.computer)
        if state:
            self.table = msgspec.json.decode(state, type=Table)
        self.saved_state = self.dump()
        self.rng = Random()
        # The members in `table.roles`. One who is leaving stays here until their match has ended.
        self.seated: dict[str, Member] = {}
        self.ready: set[str] = set()
        self.match: Match | None = None
        self.is_starting = False
        self.bookings = [] if self.table.result else list(options.bookings)
        self.built_in_levels = assets.built_in_levels()

    def dump(self) -> str:
        return msgspec.json.encode(self.table).decode()

    def on_start(self) -> None:
        self.seated = dict(self.members)
        for member_id in set(self.table.roles.values()) - self.members.keys():
            self.table.remove(member_id)
        self.assign_free_roles()

    def on_stall(self) -> None:
        if isinstance(self.match, RefereedMatch):
            self.match.send_phase()

    def on_reconfigure(self) -> None:
        self.publish_table()

    def on_end(self) -> None:
        """A creator who is losing must not void the match by closing the room."""
        if self.match and (role := self.creators_role()):
            self.match.forfeit(role)

    # Members

    def on_join(self, member: Member) -> None:
        self.seated[member.id] = member
        self.assign_role(member)
        is_first = not (self.table.result or self.is_starting)
        if is_first and (self.options.bookings or self.options.computer):
            self.start()
        elif not self.is_playing and is_plain_client(member):
            # Its partner joined and left before this client arrived from the queue.
            self.send(member.connection, protocol.error(ErrorCode.PARTNER_LEFT))
            self.after(0, self.disconnect_plain_clients)
        else:
            self.on_resume(member)

    def on_group_ready(self) -> None:
        duel.advance(self)

    def on_resume(self, member: Member) -> None:
        self.publish_table()
        if self.match and (role := self.table.role_of(member.id)):
            self.match.welcome(role)
        duel.advance(self)

    def on_drop(self, member: Member) -> None:
        self.ready.discard(member.id)
        if isinstance(self.match, RefereedMatch) and (role := self.table.role_of(member.id)):
            self.match.stop_moving(role)
        self.publish_table()

    def on_remove(self, member: Member) -> None:
        """Ends the match while the member's page can still be told the result."""
        if self.match and not is_plain_client(member) and (role := self.table.role_of(member.id)):
            self.end_match_without(self.match, member, role)

    def on_leave(self, member: Member) -> None:
        if role := self.table.role_of(member.id):
            if self.match:
                self.end_match_without(self.match, member, role)
            self.ready.clear()
            self.table.remove(member.id)
        del self.seated[member.id]
        self.assign_free_roles()
        self.publish_table()
        duel.advance(self)
        if self.options.bookings:
            # Delayed, since a partner may still be on the way and must be told what happened.
            self.after(GRACE_SECONDS, self.end_if_empty)

    def end_match_without(self, match: Match, member: Member, role: Role) -> None:
        """Whoever ends a match early forfeits it. For a removal by the creator, that is them."""
        if member.removed_by_creator and self.creators_role() == OPPONENT[role]:
            match.forfeit(OPPONENT[role], "RemovedByCreator")
        elif member.removed_by_creator:
            # A creator without a role could be helping either side.
            match.cancel(role, "RemovedByCreator")
        elif member.disconnect_reason is DisconnectReason.SERVER:
            match.cancel(role, "Interrupted")
        elif member.disconnect_reason is DisconnectReason.REMOVED:
            match.forfeit(role, "Removed")
        elif member.disconnect_reason is DisconnectReason.DROPPED:
            match.forfeit(role, "Dropped")
        else:
            match.forfeit(role)

    def on_watch(self, connection: Connection) -> None:
        self.publish_table()
        # Only moderators see the match. Another watcher could tell a friend what they saw.
        if connection.client.role is MODERATOR and isinstance(self.match, RefereedMatch):
            self.send(connection, self.match.overview())

    def decode(self, connection: Connection, data: bytes) -> Message:
        return protocol.read(data)

    def format_error(self, connection: Connection, error: RefusalError) -> Frames:
        return protocol.error(ErrorCode.MALFORMED, error.message)

    def on_message(self, connection: Connection, message: Message) -> None:
        role = connection.member and self.table.role_of(connection.member.id)
        if message.name == "N_Ping":
            self.send(connection, protocol.frame("N_Pong", message.body))
        elif role and self.match:
            self.match.on_message(role, message)
        elif role and message.name == "N_Table" and connection.client.is_page:
            self.apply_choice(role, message.body)
        elif message.name not in ("N_Update", "N_Quit"):  # These may arrive after a match ends.
            self.send(connection, protocol.out_of_phase(message))

    @property
    def by_role(self) -> dict[Role, Member]:
        return {role: self.seated[member_id] for role, member_id in self.table.roles.items()}

    def creators_role(self) -> Role | None:
        seated = self.by_role.items()
        return next((role for role, member in seated if self.is_owner(member.player_id)), None)

    def assign_role(self, member: Member) -> None:
        for booking in self.bookings:
            if booking.seat == member.id:
                self.bookings.remove(booking)
                self.table.roles[booking.role] = member.id
                return
        self.assign_free_roles()

    def assign_free_roles(self) -> None:
        if not self.is_playing:
            self.table.fill(self.members, self.options.role)

    # Between matches

    @property
    def is_playing(self) -> bool:
        return bool(self.match or self.is_starting)

    def apply_choice(self, role: Role, choice: Choice) -> None:
        if self.is_starting or self.config.group_size:
            return
        table, member_id = self.table, self.table.roles[role]
        if choice.level and choice.level != table.level:
            table.level = choice.level
            self.ready.clear()
        if choice.role and choice.role != role:
            table.swap_roles()
            self.ready.clear()
        if choice.computer is not None:
            table.wants_computer = choice.computer and len(table.roles) == 1
        if choice.ready is not None:
            self.ready.add(member_id) if choice.ready else self.ready.discard(member_id)
        if len(self.ready) + table.wants_computer == len(ROLES):
            self.start()
        else:
            self.publish_table()

    def publish_table(self) -> None:
        """Saves it if it has changed. Only a group's output waits, since its result counts."""
        if (state := self.dump()) != self.saved_state:
            self.saved_state = state
            self.save() if self.config.group_size else self.save_in_background()
        table, seats = self.table, self.table.seats
        is_full = len(seats) == len(ROLES)
        view = {
            "Level": table.level,
            "Seats": {role: seats.get(role) for role in ROLES},
            "Ready": list(self.ready),
            "Wins": {each: table.wins.get(each, 0) for each in seats.values()},
            "Playing": self.is_playing,
            "Decided": table.is_decided,
            "Result": None if self.is_playing else table.result,
            "Caveat": find_caveat(self.by_role.values(), self.config) if is_full else None,
        }
        pages = [connection for connection in self.connections if connection.client.is_page]
        self.broadcast(protocol.frame("N_Table", view), pages)

    def start(self) -> None:
        self.is_starting = True
        self.ready.clear()
        level_key = self.table.level
        if self.options.relayed or level_key in self.built_in_levels:
            self.start_match(self.built_in_levels.get(level_key))
        else:
            self.run_in_background(partial(assets.find_level, level_key), self.start_match)

    def start_match(self, level: Level | None) -> None:
        table, self.is_starting = self.table, False
        empty = [role for role in ROLES if role not in table.roles]
        computer_role = empty[0] if empty and table.wants_computer else None
        # A match does not survive a restart. This is its result until it has another.
        booked = {booking.role: booking.seat for booking in self.bookings}
        table.result = Result("Interrupted", seats=booked | table.seats)
        if self.options.relayed:
            self.match = RelayedMatch(self, table.level, level)
        elif level:
            self.match = RefereedMatch(self, level, computer_role, self.rng)
            self.send_to_moderators(self.match.overview)
        else:
            table.level, table.result.reason = DEFAULT_LEVEL, "NotLoaded"
            reason = _("That level is no longer offered.")
            self.broadcast(protocol.error(ErrorCode.NOT_LOADED, reason))
            self.reset_table(0)
            duel.advance(self)
            return
        self.publish_table()
        for role in table.roles:
            self.match.welcome(role)
        if gone := [role for role in empty if role not in (computer_role, *booked)]:
            self.match.forfeit(gone[0])  # Left during loading.

    # Called by a match

    def send_to_role(self, role: Role, frames: Frames) -> None:
        if member_id := self.table.roles.get(role):
            self.send(self.seated[member_id].connection, frames)

    def send_to_moderators(self, frames: Callable[[], Frames]) -> None:
        if moderators := [each for each in self.connections if each.client.role is MODERATOR]:
            self.broadcast(frames(), moderators)

    def match_ended(self, result: Result) -> None:
        if self.match and self.config.group_size:
            duel.decide(self, self.match, result)
        self.match, members = None, self.by_role
        result.caveat = find_caveat(members.values(), self.config) or result.caveat
        if result.caveat not in UNSAVED:
            for role, earned in result.points.items():
                self.record_score(members[role], earned, ranked=not result.caveat)
        self.table.record(result)
        self.reset_table(GRACE_SECONDS if result.reason in ("Escaped", "Caught", "Time") else 0)

    def reset_table(self, after_seconds: float) -> None:
        self.bookings.clear()
        self.assign_free_roles()
        self.publish_table()
        self.after(after_seconds, self.disconnect_plain_clients)

    def disconnect_plain_clients(self) -> None:
        """Plain clients play one match. Pages stay for another."""
        for member in list(self.members.values()):
            if member.connection and is_plain_client(member):
                self.disconnect(member.connection, CloseCode.GOODBYE)

    def end_if_empty(self) -> None:
        if not self.members:
            self.end()


def is_plain_client(member: Member) -> bool:
    return member.connection is not None and not member.connection.client.is_page
