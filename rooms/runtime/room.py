"""The class that a game's room extends. `hooks.py` lists what it can override."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, TypeVar

from rooms import jsontext, lifecycle
from rooms.messages import Params
from rooms.results import write_result
from rooms.runtime import queries
from rooms.runtime.changes import Change
from rooms.runtime.chat import Chat
from rooms.runtime.config import RoomConfig
from rooms.runtime.context import RoomContext
from rooms.runtime.hooks import Hooks, Message
from rooms.runtime.members import Connection, Member
from rooms.runtime.seating import Seating
from rooms.runtime.timers import Timer
from rooms.runtime.writer import Job
from rooms.transport.close_codes import CloseCode
from rooms.transport.framing import Frames

T = TypeVar("T")

# By game: its consumer's `message_type`. A frame is decoded on the worker that runs its room.
message_types: dict[str, Any] = {}


class Room(Hooks[Message]):
    def __init__(self, context: RoomContext, seating: Seating, chat: Chat) -> None:
        self._context = context
        self.seating = seating
        self.chat = chat
        # By id: those who have a seat, and those who do not.
        self.members = context.members
        self.watchers = context.watchers
        self.connections = context.connections

    def decode(self, connection: Connection, data: bytes) -> Message | None:
        message: Message = jsontext.decode(data, message_types[self.config.kind], "bad_message")
        return message

    @property
    def config(self) -> RoomConfig:
        return self._context.config

    @property
    def awaits_group(self) -> bool:
        """Whether `on_group_ready` is still to come."""
        return self._context.awaits_group

    def is_owner(self, player_id: int | None) -> bool:
        return self._context.is_owner(player_id)

    def hear(self, member: Member, text: str | bytes, *, check_words: bool = True) -> None:
        """Call before passing on what a member wrote. Raises RefusalError if nobody may see it."""
        self.chat.hear(member, text, check_words=check_words)

    # Time

    def now(self) -> float:
        """Seconds on a clock that never jumps, and stands still while the server is frozen."""
        return self._context.timers.clock.time()

    def after(self, seconds: float, action: Callable[..., None], *args: Any) -> Timer:
        return self._context.timers.after(seconds, partial(action, *args))

    def every(self, seconds: float, action: Callable[[], None]) -> Timer:
        return self._context.timers.every(seconds, action)

    # Output

    def send(self, to: Connection | None, frames: Frames, *, at_once: bool = False) -> None:
        """`to` may be a dropped member's connection, None, which gets nothing."""
        if to:
            self._context.output.send((to,), frames, at_once=at_once)

    def broadcast(
        self, frames: Frames, to: Collection[Connection] | None = None, *, at_once: bool = False
    ) -> None:
        """`at_once` is for output that tells nothing of the saved state."""
        self._context.output.send(self.connections if to is None else to, frames, at_once=at_once)

    def disconnect(
        self, connection: Connection, code: CloseCode, params: Params | None = None
    ) -> None:
        """With GOODBYE its seat is given up. With any other code the seat waits."""
        self.seating.disconnect(connection, code, params or {})

    def transfer(self, connection: Connection, server_id: int, member_id: str) -> None:
        """Has a socket leave this room and join another, as the member of that id."""
        self._context.output.when_saved(partial(connection.transfer, server_id, member_id))

    # Writes that output waits for

    def save(self, also: Callable[[], object] | None = None) -> None:
        """Call after changing the state and before announcing it.

        `also` runs in the same transaction, for games with tables of their own.
        """
        self._context.store.save(also)

    def save_changes(self, *changes: Change) -> None:
        """`save`, at a cost that does not grow with the state. Not with `save_in_background`.

        `changes` must do to the last saved state what has been done to the room's.
        """
        self._context.store.save_changes(changes)

    def save_score(self, member: Member, points: int, *, ranked: bool = True) -> None:
        """Without `ranked` it reaches no leaderboard, whatever the room's settings."""
        if member.player_id is not None:
            self.save(self._score_job(member, member.player_id, points, ranked))

    def save_result(self, points: Mapping[str, float]) -> None:
        """Call when a match ends, with points by member id. More is better, and equal is a tie.

        In a group's room only the first result counts, and whoever is left out comes last.
        """
        config = self.config
        self.save(
            partial(write_result, config.id, dict(points), is_for_group=config.group_size > 0)
        )

    def save_lock(self, locked: bool) -> None:
        """Locks or unlocks the room, as its creator can."""
        self._context.set_locked(locked)

    def end(self) -> None:
        """Ends the room for good."""
        self._context.store.write(partial(lifecycle.end_rooms, queries.own_row(self.config)))
        self._context.stop(CloseCode.ROOM_ENDED, {})

    # Writes that output does not wait for, and that a crash may lose

    def save_in_background(self) -> None:
        save = partial(queries.write_progress, self.config, self.dump())
        self._context.store.writer.run_in_background(save)

    def record_score(self, member: Member, points: int, *, ranked: bool = True) -> None:
        """`save_score`, in the background."""
        if member.player_id is not None:
            job = self._score_job(member, member.player_id, points, ranked)
            self._context.store.writer.run_in_background(job)

    def run_in_background(self, job: Callable[[], T], then: Callable[[T], None]) -> None:
        """Runs `job` in the database's thread, and `then` as a hook once that is committed."""
        store, guard = self._context.store, self._context.timers.guard

        def finish(result: T, error: Exception | None) -> None:
            store.on_failure(error) if error else guard(partial(then, result))

        store.writer.submit(job, finish)

    def _score_job(self, member: Member, player_id: int, points: int, ranked: bool) -> Job:
        return partial(queries.write_score, self.config, player_id, points, member.seat_id, ranked)
