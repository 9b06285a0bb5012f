"""A room for two. It assigns the roles and hosts one match after another.

The "table" is what pages show between matches: the level, the roles and who is ready.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from django.utils.translation import gettext as _

from nightwatch import assets, protocol
from nightwatch.matches.phases import Match
from nightwatch.matches.refereed import RefereedMatch
from nightwatch.matches.relayed import RelayedMatch
from nightwatch.options import DEFAULT_LEVEL, Options
from nightwatch.protocol import Choice, ErrorCode, Message
from nightwatch.rules.actors import OPPONENT, ROLES, Role
from nightwatch.rules.level import Level
from rooms import models
from rooms.exceptions import RefusalError
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode, DisconnectReason

COMPUTER = "Computer"
# When a match ends, a client's last updates and N_Quit may still be in transit.
GRACE_SECONDS = 1
MODERATOR = models.Role.MODERATOR
NO_FORFEIT = (DisconnectReason.SERVER, DisconnectReason.REMOVED)


class NightwatchRoom(Room[Message]):
    def load(self, state: str) -> None:
        self.options = Options.read(self.config.options)
        self.level_key = self.options.level
        self.rng = Random()
        self.by_role: dict[Role, Member] = {}
        self.wants_computer = self.options.computer
        self.ready: set[Member] = set()
        self.wins: Counter[str] = Counter()
        self.match: Match | None = None
        self.is_starting = False
        self.has_started = False
        self.bookings = list(self.options.bookings)
        self.built_in_levels = assets.built_in_levels()

    # Members

    def on_join(self, member: Member) -> None:
        self.assign_role(member)
        if not self.has_started and (self.options.bookings or self.options.computer):
            self.start()
        elif not self.match and not self.is_starting and is_plain_client(member):
            # Its partner joined and left before this client arrived from the queue.
            self.send(member.connection, protocol.error(ErrorCode.PARTNER_LEFT))
            self.after(0, self.disconnect_plain_clients)
        else:
            self.on_resume(member)

    def on_resume(self, member: Member) -> None:
        self.send_table()
        if self.match and (role := self.role_of(member)):
            self.match.welcome(role)

    def on_drop(self, member: Member) -> None:
        self.ready.discard(member)
        if isinstance(self.match, RefereedMatch) and (role := self.role_of(member)):
            self.match.stop_moving(role)
        self.send_table()

    def on_leave(self, member: Member) -> None:
        if role := self.role_of(member):
            # A room's creator must not win by removing their opponent.
            if self.match and member.disconnect_reason in NO_FORFEIT:
                self.match.cancel(role)
            elif self.match:
                self.match.forfeit(role)
            self.ready.clear()
            self.wins.clear()
            self.by_role = {each: one for each, one in self.by_role.items() if one is not member}
        self.assign_free_roles()
        self.send_table()
        if self.options.bookings:
            # Delayed, since a partner may still be on the way and must be told what happened.
            self.after(GRACE_SECONDS, self.end_if_empty)

    def on_watch(self, connection: Connection) -> None:
        self.send_table()
        # Only moderators see the match. Another watcher could tell a friend what they saw.
        if connection.client.role is MODERATOR and isinstance(self.match, RefereedMatch):
            self.send(connection, self.match.overview())

    def decode(self, connection: Connection, data: bytes) -> Message:
        return protocol.read(data)

    def format_error(self, connection: Connection, error: RefusalError) -> Frames:
        return protocol.error(ErrorCode.MALFORMED, error.message)

    def on_message(self, connection: Connection, message: Message) -> None:
        member = connection.member
        role = member and self.role_of(member)
        if message.name == "N_Ping":
            self.send(connection, protocol.frame("N_Pong", message.body))
        elif role and self.match:
            self.match.on_message(role, message)
        elif role and message.name == "N_Table" and connection.client.is_page:
            self.apply_choice(role, message.body)
        elif message.name not in ("N_Update", "N_Quit"):  # These may arrive after a match ends.
            self.send(connection, protocol.out_of_phase(message))

    def role_of(self, member: Member) -> Role | None:
        return next((role for role, seated in self.by_role.items() if seated is member), None)

    def assign_role(self, member: Member) -> None:
        for booking in self.bookings:
            if booking.seat == member.id:
                self.bookings.remove(booking)
                self.by_role[booking.role] = member
                return
        self.assign_free_roles()

    def assign_free_roles(self) -> None:
        """A person takes over from the computer, but not in the middle of a match."""
        if self.match or self.is_starting:
            return
        roles = (self.options.role, OPPONENT[self.options.role])
        for member in self.members.values():
            free = [role for role in roles if role not in self.by_role]
            if free and not self.role_of(member):
                self.by_role[free[0]] = member
                if len(self.by_role) == len(ROLES):
                    self.wants_computer = False
                    self.wins.clear()

    # Between matches

    def apply_choice(self, role: Role, choice: Choice) -> None:
        if self.is_starting:
            return
        member = self.by_role[role]
        if choice.level and choice.level != self.level_key:
            self.level_key = choice.level
            self.ready.clear()
        if choice.role and choice.role != role:
            self.swap_roles()
        if choice.computer is not None:
            self.wants_computer = choice.computer and len(self.by_role) == 1
        if choice.ready is not None:
            self.ready.add(member) if choice.ready else self.ready.discard(member)
        if len(self.ready) + self.wants_computer == len(ROLES):
            self.start()
        else:
            self.send_table()

    def swap_roles(self) -> None:
        self.by_role = {OPPONENT[role]: member for role, member in self.by_role.items()}
        self.ready.clear()

    def send_table(self) -> None:
        ids = {role: self.id_in_role(role) for role in ROLES}
        table = {
            "Level": self.level_key,
            "Seats": ids,
            "Ready": [member.id for member in self.ready],
            "Wins": {each: self.wins[each] for each in ids.values() if each},
            "Playing": bool(self.match or self.is_starting),
        }
        pages = [connection for connection in self.connections if connection.client.is_page]
        self.broadcast(protocol.frame("N_Table", table), pages)

    def id_in_role(self, role: Role) -> str | None:
        if role in self.by_role:
            return self.by_role[role].id
        return COMPUTER if self.wants_computer else None

    def start(self) -> None:
        self.has_started = self.is_starting = True
        self.ready.clear()
        if self.options.relayed or self.level_key in self.built_in_levels:
            self.start_match(self.built_in_levels.get(self.level_key))
        else:
            self.run_in_background(partial(assets.find_level, self.level_key), self.start_match)

    def start_match(self, level: Level | None) -> None:
        self.is_starting = False
        empty = [role for role in ROLES if role not in self.by_role]
        computer_role = empty[0] if empty and self.wants_computer else None
        if self.options.relayed:
            self.match = RelayedMatch(self, self.level_key, level)
        elif level:
            self.match = RefereedMatch(self, level, computer_role, self.rng)
            self.send_to_moderators(self.match.overview)
        else:
            self.level_key = DEFAULT_LEVEL
            reason = _("That level is no longer offered.")
            self.broadcast(protocol.error(ErrorCode.NOT_LOADED, reason))
            self.reset_table(0)
            return
        self.send_table()
        for role in self.by_role:
            self.match.welcome(role)
        expected = {computer_role, *(booking.role for booking in self.bookings)}
        if gone := [role for role in empty if role not in expected]:  # Left during loading.
            self.match.forfeit(gone[0])

    # Called by a match

    def send_to_role(self, role: Role, frames: Frames) -> None:
        if member := self.by_role.get(role):
            self.send(member.connection, frames)

    def send_to_moderators(self, frames: Callable[[], Frames]) -> None:
        if moderators := [each for each in self.connections if each.client.role is MODERATOR]:
            self.broadcast(frames(), moderators)

    def match_ended(self, winner: Role | None, reason: str, points: dict[Role, int]) -> None:
        self.match = None
        if winner and points and (winner_id := self.id_in_role(winner)):
            self.wins[winner_id] += 1
        if self.gives_scores():
            for role, earned in points.items():
                self.record_score(self.by_role[role], earned)
        if reason != "NotLoaded":
            self.swap_roles()
        self.reset_table(GRACE_SECONDS if reason in ("Escaped", "Caught", "Time") else 0)

    def gives_scores(self) -> bool:
        """No scores against the computer or oneself, or if the server disconnected somebody."""
        seated = self.by_role.values()
        was_cut_off = any(each.disconnect_reason is DisconnectReason.SERVER for each in seated)
        return not was_cut_off and len({each.player_id for each in seated}) == len(ROLES)

    def reset_table(self, after_seconds: float) -> None:
        self.bookings.clear()
        self.assign_free_roles()
        self.send_table()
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
