"""The class that a game's room extends."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from rooms import lifecycle
from rooms.addresses import address_group
from rooms.runtime import records
from rooms.runtime.closing import Close
from rooms.runtime.dossier import Dossier
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Member, Parting, Visitor
from rooms.runtime.records import Record
from rooms.runtime.tasks import spawn
from rooms.runtime.timers import Timer

if TYPE_CHECKING:
    from rooms.runtime.keeper import Keeper

Message = TypeVar("Message")
T = TypeVar("T")


class Room(Generic[Message]):
    """A running room. Its hooks run one at a time on the event loop, and must not block.

    If one raises, the members are told to come back and the room reloads from its record.
    """

    # Stored beside the state. A new format takes a new number and a data migration.
    state_version: ClassVar[int] = 1
    # Seats that the game gives out, names and stores itself, and that no socket's end frees.
    # Its sockets come as watchers, and its pages are not told who has a seat.
    has_lasting_seats: ClassVar[bool] = False

    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self.members: dict[str, Member] = {}
        self.connections: dict[Connection, None] = {}

    def forget_all(self) -> None:
        """Its parts refer back to it, so their memory would wait for a full garbage collection."""
        keeper = self._keeper
        vars(self).clear()
        Room.__init__(self, keeper)

    # Hooks

    def load(self, state: str) -> None:
        """Builds the room from its saved state. Runs first, in a thread, so it may take time."""

    def dump(self) -> str:
        """The state to save."""
        return ""

    def on_start(self) -> None:
        """The room has loaded and may set timers."""

    def on_join(self, member: Member) -> None:
        """Somebody took a new seat."""

    def on_drop(self, member: Member) -> None:
        """A member lost their socket. The seat waits for them."""

    def on_resume(self, member: Member) -> None:
        """A member is back on a new socket, and needs the whole picture again."""

    def on_leave(self, member: Member) -> None:
        """A seat was given up."""

    def on_remove(self, member: Member, code: Close, message: str) -> None:
        """A member is about to be put out. For games in which they can have other sockets."""

    def on_rename(self, member: Member) -> None:
        """A member has a new name."""

    def on_sign_in(self, guest_id: int, player_id: int) -> None:
        """A guest, who may never have been here, is now an account's player with another id."""

    def on_reconfigure(self) -> None:
        """The room's settings, in `record`, have changed."""

    def on_watch(self, connection: Connection) -> None:
        """Somebody came without taking a seat."""

    def on_disconnect(self, connection: Connection) -> None:
        """Any socket has gone, seated or not."""

    def on_refuse(self, connection: Connection, reason: Close) -> None:
        """Somebody is about to be turned away, because the room is full or locked."""

    def on_message(self, connection: Connection, message: Message) -> None:
        """What the game's consumer decoded."""

    def on_dispose(self) -> None:
        """The room sleeps or ends, or the server stops. Members do not leave first."""

    def word_notice(self, code: str, message: str) -> Frames | None:
        """A moderator's word to a plain client, in the protocol's own form."""
        return None

    def notify(self, connection: Connection, code: str, message: str) -> None:
        """Sends that word. For games whose clients speak more than one protocol."""
        if frames := self.word_notice(code, message):
            self.send(connection, frames, at_once=True)

    # What hooks can use

    @property
    def record(self) -> Record:
        return self._keeper.record

    @property
    def is_full(self) -> bool:
        return 0 < self.record.limit <= self.seats_taken

    @property
    def seats_taken(self) -> int:
        return len(self.members) + len(self._keeper.seating.reserved)

    def is_owner(self, player_id: int | None) -> bool:
        return player_id is not None and player_id == self.record.owner_id

    def hear(self, member: Member, text: str | bytes, *, check_words: bool = True) -> None:
        """Call before passing on what a member wrote. Raises RefusalError if nobody may see it."""
        self._keeper.warden.hear(member, text, check_words=check_words)

    def now(self) -> float:
        """Seconds on a clock that never jumps."""
        return self._keeper.timers.clock.time()

    def after(self, seconds: float, action: Callable[..., None], *args: Any) -> Timer:
        return self._keeper.timers.after(seconds, partial(action, *args))

    def every(self, seconds: float, action: Callable[[], None]) -> Timer:
        return self._keeper.timers.every(seconds, action)

    def send(self, to: Connection | None, frames: Frames, *, at_once: bool = False) -> None:
        """`to` may be a dropped member's connection, None, which gets nothing."""
        if to:
            self._keeper.output.send((to,), frames, at_once=at_once)

    def broadcast(
        self, frames: Frames, to: Collection[Connection] | None = None, *, at_once: bool = False
    ) -> None:
        """`at_once` is for output that tells nothing of the saved state."""
        self._keeper.output.send(self.connections if to is None else to, frames, at_once=at_once)

    def save(self, also: Callable[[], object] | None = None) -> None:
        """Call after changing the state and before announcing it: output waits for the commit.

        `also` runs in the same transaction, for games with tables of their own.
        """
        self._keeper.save(also)

    def save_behind(self) -> None:
        """Stores progress that a crash may lose. No output waits for it."""
        self._keeper.writer.run_behind(partial(records.write_progress, self.record, self.dump()))

    def query(self, job: Callable[[], T], then: Callable[[T], None]) -> None:
        """Runs `job` in the database's thread, and `then` as a hook once that is committed."""
        spawn(self._keeper.query(job, then))

    def record_score(self, member: Member, points: int) -> None:
        if member.player_id is not None:
            write = partial(records.write_score, self.record, member.player_id, points)
            self._keeper.writer.run_behind(write)

    def save_score(self, member: Member, points: int) -> None:
        """As `record_score`, but in the same commit as the state."""
        if member.player_id is not None:
            self.save(partial(records.write_score, self.record, member.player_id, points))

    def dismiss(self, connection: Connection, code: Close, message: str = "") -> None:
        """Closes a socket that is a watcher's, or is bound to a lasting seat."""
        self._keeper.seating.dismiss(connection, code, message)

    def see_off(self, connection: Connection) -> None:
        """For a client that asks to go: frees its seat, and closes it after all that it is owed."""
        self._keeper.seating.detach(connection, Parting.LEFT)
        self._keeper.output.close(connection, Close.GOODBYE, "")

    def send_on(self, connection: Connection, server_id: int, seat: str) -> None:
        """Has a socket leave this room and take the seat of that id in another."""
        self._keeper.output.when_saved(partial(connection.move, server_id, seat))

    def drop(self, connection: Connection, code: Close) -> None:
        """Closes a socket as if the network had. Its seat waits."""
        self._keeper.seating.detach(connection, Parting.DROPPED)
        self._keeper.output.close(connection, code, "")

    def reserve(self, visitor: Visitor) -> None:
        """Keeps the visitor's seat and name until their socket comes. Raises RefusalError."""
        self._keeper.seating.reserve(visitor)

    def expect(self, member: Member) -> None:
        """Puts back a seat from before a restart, to wait as after a drop. For `on_start`."""
        self._keeper.seating.expect(member)

    def end(self) -> None:
        """Ends the room for good."""
        end = partial(lifecycle.end_rooms, records.own_row(self.record))
        self._keeper.writer.run_behind(end)
        self._keeper.stop(Close.ROOM_ENDED)

    # Lasting seats

    def restore_member(self, member: Member) -> None:
        """Puts a stored seat back. For `load`."""
        self._keeper.seating.restore(member)

    def add_member(self, member: Member) -> None:
        self._keeper.seating.add(member)

    def bind(self, connection: Connection, member: Member) -> None:
        """Makes a watcher's socket the member's own. Their former one goes back to watching."""
        self._keeper.seating.bind(connection, member)

    # What views can ask of any room

    def remove_member(self, member_id: str, message: str = "") -> None:
        """Removes a member, and any other seats of the same player."""
        self._keeper.seating.remove(member_id, message)

    def remove_player(self, player_id: int, message: str) -> None:
        """From whichever seats they have, and from watching."""
        self._keeper.seating.drop_player(player_id, None, message)

    def rename_member(self, member_id: str, name: str, why: str = "") -> None:
        """The name gets a number if somebody else has it."""
        if member := self.members.get(member_id):
            self._keeper.seating.rename(member, name, why)

    def is_name_taken(self, name: str) -> bool:
        return self._keeper.seating.is_name_taken(name)

    def player_of(self, member_id: str) -> int | None:
        member = self.members.get(member_id)
        return member.player_id if member else None

    def dossier(self) -> Dossier:
        return self._keeper.warden.dossier()

    def people_at(self, group: str) -> set[int | str]:
        """Player ids, or seats where the player is unknown."""
        here = (each for each in self.members.values() if address_group(each.address) == group)
        return {member.player_id or member.id for member in here}
