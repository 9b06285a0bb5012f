"""A relay room as library clients see it: one numbered stream of events, and a host."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import msgspec
from django.conf import settings
from msgspec import Raw

from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy
from rooms.relay.library import protocol
from rooms.relay.library.hosting import Candidate, Hosting
from rooms.relay.library.protocol import Event, Frame, Greeting, greeting_of
from rooms.relay.library.replay import Replay
from rooms.relay.library.seats import Saved, Seat
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.members import Connection, Member, Parting
from rooms.runtime.timers import Timer

if TYPE_CHECKING:
    from rooms.relay.room import RelayRoom

ROUNDS_SECONDS = 0.5
# Browsers slow a hidden tab's timers, but not its answers.
NUDGE_SECONDS = 1.5
DROP_SECONDS = 10


class Hub:
    def __init__(self, room: RelayRoom, saved_text: str) -> None:
        saved = msgspec.json.decode(saved_text or "{}", type=Saved)
        self._room = room
        self._joins = saved.joins
        # The host's lock. It ends with the last player, unlike the lock in the room's record.
        self.locked = saved.locked
        self.seats = {each.id: Seat.of(each) for each in saved.seats}
        # Those that have had their welcome.
        self.sockets: dict[Connection, None] = {}
        self.replay = Replay(settings.REPLAY_EVENTS, settings.REPLAY_BYTES)
        # By way of the room, since a cycle of its own would outlast `Room.forget_all`.
        self.hosting = Hosting(
            room.record.fence,
            announce=lambda: room.hub.announce_host(),
            ask_to_yield=lambda seat_id: room.hub.ask_to_yield(seat_id),
        )
        self._watchers: set[Connection] = set()
        self._removed: Member | None = None
        self._rounds: Timer | None = None

    def dump(self) -> str:
        """Nothing for a room that has had only plain clients."""
        seats = [seat.saved() for seat in self.seats.values()]
        saved = Saved(self._joins, self.locked, seats)
        return msgspec.json.encode(saved).decode() if self._joins else ""

    # Output

    @property
    def has_audience(self) -> bool:
        return bool(self.seats or self.sockets)

    def publish(
        self, event: Event, *, only: str | None = None, but: str | None = None, saved: bool = False
    ) -> None:
        """A `saved` event waits for its commit. Others wait only for what is ahead of them."""
        if not self.has_audience:
            return
        event.seq = self.replay.seq + 1
        frames = json_frame(event)
        self.replay.add(frames, only, but)
        if only:
            to = [each for each in [self._socket_of(only)] if each]
        else:
            skipped = self._socket_of(but)
            to = [each for each in self.sockets if each is not skipped]
        self._room.broadcast(frames, to, at_once=not saved)

    def tell(self, connection: Connection | None, frame: Frame) -> None:
        self._room.send(connection, json_frame(frame), at_once=True)

    def _socket_of(self, seat_id: str | None) -> Connection | None:
        connection = self.seats[seat_id].member.connection if seat_id in self.seats else None
        return connection if connection in self.sockets else None

    # Comings and goings, of plain clients too

    def arrive(self, member: Member) -> None:
        """On a new seat, or back on the old one."""
        greeting = greeting_of(member.connection)
        # A token is good for a page too, so a seat can change its kind.
        changed = (member.id in self.seats) != (greeting is not None)
        if changed and not self.seats.pop(member.id, None):
            self._joins += 1
            self.seats[member.id] = Seat(member, self._joins, since=self.replay.seq + 1)
        self.show(member, save=changed)
        if greeting and member.connection:
            seat = self.seats[member.id]
            seat.heard_at, seat.hidden = self._room.now(), greeting.hidden
            self.review_host(idle=member.id)
            self._welcome(member.connection, greeting, seat)

    def show(self, member: Member, *, save: bool = False) -> None:
        if save:
            self._room.save()
        self.publish(protocol.Player(self._player_view(member)), saved=save)

    def drop(self, member: Member) -> None:
        self.show(member)
        self.review_host()

    def note_removal(self, member: Member) -> None:
        self._removed = member

    def leave(self, member: Member) -> None:
        reason = "left" if member.parting is Parting.LEFT else "dropped"
        had_seat = self.seats.pop(member.id, None) is not None
        if had_seat:
            self._room.save()
        # First, so that nobody is left with a host who has gone.
        self.review_host()
        left = protocol.Left(member.id, "removed" if member is self._removed else reason)
        self.publish(left, saved=had_seat)
        if not self.seats:
            self.replay.forget(self.replay.seq)
            if self.locked:
                self.locked = False
                self._room.save()
                self.show_details(saved=True)

    def watch(self, connection: Connection, greeting: Greeting) -> None:
        if greeting.watch:  # Moderators are not counted.
            self._watchers.add(connection)
            self.show_details()
        self._welcome(connection, greeting, None)

    def disconnect(self, connection: Connection) -> None:
        self.sockets.pop(connection, None)
        if connection in self._watchers:
            self._watchers.remove(connection)
            self.show_details()
        if self._rounds and not self.sockets:
            self._rounds.cancel()
            self._rounds = None

    def show_details(self, *, saved: bool = False) -> None:
        self.publish(protocol.Room(self._room_view()), saved=saved)

    def _welcome(self, connection: Connection, greeting: Greeting, seat: Seat | None) -> None:
        epoch, missed = self._room.record.fence, None
        if seat and greeting.epoch == epoch and greeting.seq >= seat.since:
            missed = self.replay.after(greeting.seq, seat.member.id)
        welcome = protocol.Welcome(
            you=seat.member.id if seat else None,
            joined=seat.joined if seat else 0,
            epoch=epoch,
            seq=self.replay.seq,
            n=seat.last_request if seat else 0,
            now=milliseconds(),
            limits=protocol.limits(),
            snapshot=self._snapshot() if missed is None else None,
        )
        self._room.send(connection, Frames((missed or b"") + json_frame(welcome)))
        self.sockets[connection] = None
        self._rounds = self._rounds or self._room.every(ROUNDS_SECONDS, self._do_rounds)

    def _snapshot(self) -> protocol.Snapshot:
        return protocol.Snapshot(
            room=self._room_view(),
            players=[self._player_view(member) for member in self._room.members.values()],
            state=Raw(self._room.state.text),
            player_states={key: Raw(seat.state.text) for key, seat in self.seats.items()},
            host=self.hosting.host,
            term=self.hosting.term,
        )

    def _player_view(self, member: Member) -> protocol.PlayerView:
        return protocol.PlayerView(
            id=member.id,
            name=member.name,
            colour=member.colour,
            connected=member.connection is not None,
            owner=self._room.is_owner(member.player_id) and not self._room.is_quick,
            plain=member.id not in self.seats,
        )

    def _room_view(self) -> protocol.RoomView:
        record = self._room.record
        return protocol.RoomView(
            id=record.uid,
            code=record.code,
            name=record.name,
            game=record.game_name,
            version=record.game_version,
            limit=record.limit,
            locked=record.locked or self.locked,
            host_only=self._room.is_host_only,
            watchers=len(self._watchers),
        )

    # Signs of life, and the host

    def ping(self, connection: Connection, ping: protocol.Ping) -> None:
        if connection.member:
            seat = self.seats[connection.member.id]
            seat.heard_at, seat.seen, seat.hidden = self._room.now(), ping.seq, ping.hidden
        self.tell(connection, protocol.Pong(ping.at, self.replay.seq, milliseconds()))

    def _do_rounds(self) -> None:
        now = self._room.now()
        for seat in list(self.seats.values()):
            if connection := seat.member.connection:
                if now - seat.heard_at > DROP_SECONDS:
                    self._room.drop(connection, Close.TOO_SLOW)
                elif now - seat.heard_at > NUDGE_SECONDS:
                    self.tell(connection, protocol.Nudge())
        self.review_host()
        needed = (max(seat.seen, seat.since) for seat in self.seats.values())
        self.replay.forget(min(needed, default=self.replay.seq))

    def review_host(self, idle: str | None = None) -> None:
        now = self._room.now()
        candidates = [
            Candidate(key, seat.joined, now - seat.heard_at, bool(mute(seat.member)), seat.hidden)
            for key, seat in self.seats.items()
            if seat.member.connection
        ]
        self.hosting.review(candidates, now, idle)

    def announce_host(self) -> None:
        self.publish(protocol.Host(self.hosting.host, self.hosting.term))

    def ask_to_yield(self, seat_id: str) -> None:
        self.tell(self._socket_of(seat_id), protocol.Yield())


def mute(member: Member) -> Sanction | None:
    return policy.sanction(Sanction.Kind.MUTE, member.player_id, member.id)


def milliseconds() -> int:
    return round(time.time() * 1000)
