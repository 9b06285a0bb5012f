"""A table for two. It seats them in their roles, and hosts one match after another."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from django.utils.translation import gettext as _

from nightwatch import catalogue, protocol
from nightwatch.matches.phases import Ending, Match
from nightwatch.matches.refereed import RefereedMatch
from nightwatch.matches.relayed import RelayedMatch
from nightwatch.options import FIRST_LEVEL, Options
from nightwatch.protocol import Choice, Fault, Message
from nightwatch.rules.figures import OTHER, ROLES, Role
from nightwatch.rules.level import Level
from rooms import models
from rooms.exceptions import RefusalError
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode, DisconnectReason

COMPUTER = "Computer"
# After a match's ending, a client may still have updates and an N_Quit on their way.
FAREWELL_SECONDS = 1
MODERATOR = models.Role.MODERATOR
NO_FORFEIT = (DisconnectReason.SERVER, DisconnectReason.REMOVED)


class TableRoom(Room[Message]):
    def load(self, state: str) -> None:
        self.options = Options.read(self.config.options)
        self.level_key = self.options.level
        self.rng = Random()
        self.seats: dict[Role, Member] = {}
        self.wants_computer = self.options.computer
        self.ready: set[Member] = set()
        self.wins: Counter[str] = Counter()
        self.match: Match | None = None
        self.is_starting = False
        self.has_started = False
        self.bookings = list(self.options.bookings)
        self.moderators: list[Connection] = []
        # Members that are not pages.
        self.clients: set[Member] = set()
        self.own_levels = catalogue.own_levels()

    # People

    def on_join(self, member: Member) -> None:
        if member.connection and not member.connection.client.is_page:
            self.clients.add(member)
        self.seat(member)
        if not self.has_started and (self.options.bookings or self.options.computer):
            self.start()
        elif not self.match and not self.is_starting and member in self.clients:
            # Its partner came and went while it was on its way from the queue.
            self.send(member.connection, protocol.error(Fault.PARTNER_LEFT))
            self.after(0, self.disconnect_clients)
        else:
            self.on_resume(member)

    def on_resume(self, member: Member) -> None:
        self.show_table()
        if self.match and (role := self.role_of(member)):
            self.match.welcome(role)

    def on_drop(self, member: Member) -> None:
        self.ready.discard(member)
        if isinstance(self.match, RefereedMatch) and (role := self.role_of(member)):
            self.match.halt(role)
        self.show_table()

    def on_leave(self, member: Member) -> None:
        self.clients.discard(member)
        if role := self.role_of(member):
            # A room's creator must not win by removing their opponent.
            if self.match and member.disconnect_reason in NO_FORFEIT:
                self.match.call_off(role)
            elif self.match:
                self.match.forfeit(role)
            self.ready.clear()
            self.wins.clear()
            self.seats = {each: one for each, one in self.seats.items() if one is not member}
        self.seat_those_waiting()
        self.show_table()
        if self.options.bookings:
            # Not at once: a partner may still be on the way, and must hear what happened.
            self.after(FAREWELL_SECONDS, self.end_if_deserted)

    def on_watch(self, connection: Connection) -> None:
        # A creator who found the room full watches too, and could tell a friend what they saw.
        if connection.client.role is MODERATOR:
            self.moderators.append(connection)
        self.show_table()
        if connection.client.role is MODERATOR and isinstance(self.match, RefereedMatch):
            self.send(connection, self.match.overview())

    def on_disconnect(self, connection: Connection) -> None:
        if connection in self.moderators:
            self.moderators.remove(connection)

    def decode(self, connection: Connection, data: bytes) -> Message:
        return protocol.read(data)

    def format_error(self, connection: Connection, error: RefusalError) -> Frames:
        return protocol.error(Fault.MALFORMED, error.message)

    def on_message(self, connection: Connection, message: Message) -> None:
        member = connection.member
        role = member and self.role_of(member)
        if message.name == "N_Ping":
            self.send(connection, protocol.frame("N_Pong", message.body))
        elif role and self.match:
            self.match.hear(role, message)
        elif role and message.name == "N_Table" and connection.client.is_page:
            self.choose(role, message.body)
        elif message.name not in ("N_Update", "N_Quit"):  # Those crossed the match's ending.
            self.send(connection, protocol.out_of_phase(message))

    def role_of(self, member: Member) -> Role | None:
        return next((role for role, seated in self.seats.items() if seated is member), None)

    def seat(self, member: Member) -> None:
        for booking in self.bookings:
            if booking.seat == member.id:
                self.bookings.remove(booking)
                self.seats[booking.role] = member
                return
        self.seat_those_waiting()

    def seat_those_waiting(self) -> None:
        """A person takes over from the computer, though not in the middle of a match."""
        if self.match or self.is_starting:
            return
        for member in self.members.values():
            free = [r for r in (self.options.role, OTHER[self.options.role]) if r not in self.seats]
            if free and not self.role_of(member):
                self.seats[free[0]] = member
                if len(self.seats) == len(ROLES):
                    self.wants_computer = False
                    self.wins.clear()

    # Between matches

    def choose(self, role: Role, choice: Choice) -> None:
        if self.is_starting:
            return
        member = self.seats[role]
        if choice.level and choice.level != self.level_key:
            self.level_key = choice.level
            self.ready.clear()
        if choice.role and choice.role != role:
            self.swap_roles()
        if choice.computer is not None:
            self.wants_computer = choice.computer and len(self.seats) == 1
        if choice.ready is not None:
            self.ready.add(member) if choice.ready else self.ready.discard(member)
        if len(self.ready) + self.wants_computer == len(ROLES):
            self.start()
        else:
            self.show_table()

    def swap_roles(self) -> None:
        self.seats = {OTHER[role]: member for role, member in self.seats.items()}
        self.ready.clear()

    def show_table(self) -> None:
        players = {role: self.player_in(role) for role in ROLES}
        table = {
            "Level": self.level_key,
            "Seats": players,
            "Ready": [member.id for member in self.ready],
            "Wins": {player: self.wins[player] for player in players.values() if player},
            "Playing": bool(self.match or self.is_starting),
        }
        pages = [connection for connection in self.connections if connection.client.is_page]
        self.broadcast(protocol.frame("N_Table", table), pages)

    def player_in(self, role: Role) -> str | None:
        if role in self.seats:
            return self.seats[role].id
        return COMPUTER if self.wants_computer else None

    def start(self) -> None:
        self.has_started = self.is_starting = True
        self.ready.clear()
        if self.options.relayed or self.level_key in self.own_levels:
            self.start_on(self.own_levels.get(self.level_key))
        else:
            self.run_in_background(partial(catalogue.find_level, self.level_key), self.start_on)

    def start_on(self, level: Level | None) -> None:
        self.is_starting = False
        empty = [role for role in ROLES if role not in self.seats]
        computer_role = empty[0] if empty and self.wants_computer else None
        if self.options.relayed:
            self.match = RelayedMatch(self, self.level_key, level)
        elif level:
            self.match = RefereedMatch(self, level, computer_role, self.rng)
            self.tell_moderators(self.match.overview)
        else:
            self.level_key = FIRST_LEVEL
            self.broadcast(protocol.error(Fault.NOT_LOADED, _("That level is no longer offered.")))
            self.clear_table(0)
            return
        self.show_table()
        for role in self.seats:
            self.match.welcome(role)
        expected = {computer_role, *(booking.role for booking in self.bookings)}
        if gone := [role for role in empty if role not in expected]:  # While the level was read.
            self.match.forfeit(gone[0])

    # What a match needs of its host

    def tell(self, role: Role, frames: Frames) -> None:
        if member := self.seats.get(role):
            self.send(member.connection, frames)

    def tell_moderators(self, frames: Callable[[], Frames]) -> None:
        if self.moderators:
            self.broadcast(frames(), self.moderators)

    def match_ended(self, ending: Ending) -> None:
        self.match = None
        if ending.winner and ending.points and (winner := self.player_in(ending.winner)):
            self.wins[winner] += 1
        if self.gives_scores():
            for role, points in ending.points.items():
                self.record_score(self.seats[role], points)
        if ending.reason != "NotLoaded":
            self.swap_roles()
        self.clear_table(FAREWELL_SECONDS if ending.reason in ("Escaped", "Caught", "Time") else 0)

    def gives_scores(self) -> bool:
        """Not against the computer or oneself in another tab, or if the site cut somebody off."""
        seated = self.seats.values()
        is_whole = not any(member.disconnect_reason is DisconnectReason.SERVER for member in seated)
        return is_whole and len({member.player_id for member in seated}) == len(ROLES)

    def clear_table(self, after_seconds: float) -> None:
        self.bookings.clear()
        self.seat_those_waiting()
        self.show_table()
        self.after(after_seconds, self.disconnect_clients)

    def disconnect_clients(self) -> None:
        """The protocol's own clients come for one match. Pages stay for another."""
        for member in list(self.clients):
            if member.connection:
                self.disconnect(member.connection, CloseCode.GOODBYE)

    def end_if_deserted(self) -> None:
        if not self.members:
            self.end()
