"""A relay room as library clients see it: one numbered stream of events, and a host."""

from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import proxy

import msgspec
from django.conf import settings
from msgspec import Raw

from rooms import envelope
from rooms.models import Role
from rooms.moderation.policy import policy
from rooms.relay.library import protocol, views
from rooms.relay.library.binary import binary_frame
from rooms.relay.library.client_frames import Ping
from rooms.relay.library.decks import Decks
from rooms.relay.library.election import Candidate, HostElection
from rooms.relay.library.live import LiveValues, milliseconds
from rooms.relay.library.protocol import Event, Frame, Handshake, read_handshake
from rooms.relay.library.replay import Replay
from rooms.relay.library.sessions import SavedHub, Session
from rooms.relay.library.state import State
from rooms.relay.protocol import event
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from rooms.transport.close_codes import CloseCode, DisconnectReason

CHECK_SECONDS = 0.5
# Browsers slow a hidden tab's timers, but not its answers.
NUDGE_SECONDS = 1.5
DROP_SECONDS = 10
LEAVE_REASONS = {DisconnectReason.LEFT: "left", DisconnectReason.REMOVED: "removed"}


class Hub:
    def __init__(
        self, room: Room[Any], data: bytes, saved_text: str, charge: Callable[[int, int], None]
    ) -> None:
        saved = msgspec.json.decode(saved_text or "{}", type=SavedHub)
        self._room = room
        self._joins = saved.joins
        # Then the host may undo the lock, and it ends with the last library player.
        self.locked_by_host = saved.locked_by_host
        # What plain clients call the room's data.
        self.state = State(data)
        self.sessions = saved.load_sessions()
        # Through a proxy, or the hub would wait for a full garbage collection.
        self.decks = Decks(saved.decks, partial(Hub.announce, proxy(self)))
        self.live = LiveValues(room, charge)
        # The last match's points.
        self.result = saved.result
        # Those that have had their welcome, and whether each reads binary frames.
        self.sockets: dict[Connection, bool] = {}
        self.replay = Replay(settings.REPLAY_EVENTS, settings.REPLAY_BYTES)
        self.election = HostElection(room.config.fence)
        self._watcher_count = 0
        self._checks: Timer | None = None

    def dump(self) -> str:
        """Nothing for a room that has had only plain clients."""
        saved = SavedHub(
            self._joins, self.locked_by_host, decks=self.decks.by_name, result=self.result
        )
        saved.store_sessions(self.sessions)
        return msgspec.json.encode(saved).decode() if self._joins else ""

    def start(self) -> None:
        members = self._room.members
        self.sessions = {key: each for key, each in self.sessions.items() if key in members}
        self.locked_by_host &= self._room.config.locked
        for key in self.decks.holders() - self.sessions.keys():
            self.decks.set_aside(key)

    def reset(self, first_state: bytes) -> None:
        self.decks.delete_all()
        self.live.forget(None)
        if self.result or self.state.text != first_state:
            self.result = None
            self.replace_state(first_state)

    # Output

    @property
    def has_clients(self) -> bool:
        return bool(self.sessions or self.sockets)

    def publish(
        self, event: Event, *, only: str | None = None, but: str | None = None, saved: bool = False
    ) -> None:
        """A `saved` event waits for its commit. Others wait only for what is ahead of them."""
        if not self.has_clients:
            return
        event.seq = self.replay.seq + 1
        frames = json_frame(event)
        self.replay.add(frames, only, but)
        self._room.broadcast(frames, self._audience(only, but), at_once=not saved)

    def announce(self, event: Event, only: str | None = None, but: str | None = None) -> None:
        """Stores a change, and then tells of it."""
        self._room.save()
        self.publish(event, only=only, but=but, saved=True)

    def publish_binary(self, header: protocol.BinaryMessage, data: bytes, only: str | None) -> None:
        """To one seat, or to all but the sender. Clients that read only text miss it."""
        header.seq = self.replay.seq + 1
        frames, but = binary_frame(header, data), None if only else header.sender
        self.replay.add(frames, only, but)
        to = [each for each in self._audience(only, but) if self.sockets[each]]
        self._room.broadcast(frames, to, at_once=True)

    def _audience(self, only: str | None, but: str | None) -> list[Connection]:
        if only is not None:
            return [each for each in [self._socket_of(only)] if each]
        if but is None:
            return list(self.sockets)
        skipped = self._socket_of(but)
        return [each for each in self.sockets if each is not skipped]

    def send(self, connection: Connection | None, frame: Frame) -> None:
        self._room.send(connection, json_frame(frame), at_once=True)

    def send_to_plain(self, sender: Member, code: str, data: object) -> None:
        own, everybody = sender.connection, self._room.connections
        if others := [each for each in everybody if each is not own and each.client.query is None]:
            self._room.broadcast(event(code, sender.id, data), others, at_once=True)

    def _socket_of(self, member_id: str | None) -> Connection | None:
        member = self._room.members.get(member_id or "")
        return member.connection if member and member.connection in self.sockets else None

    def replace_state(self, text: bytes) -> None:
        former, self.state = self.state, State(text)
        self._room.save()
        if self.has_clients:
            self.publish(protocol.State(former.changes_to(self.state)), saved=True)

    def lock(self, locked: bool) -> None:
        """A lock that the room's creator or a moderator has set is not the host's to change."""
        if self.locked_by_host or not self._room.config.locked:
            self.locked_by_host = locked
            self._room.save_lock(locked)

    def reconfigure(self) -> None:
        if self.locked_by_host and not self._room.config.locked:
            self.locked_by_host = False
            self._room.save()
        self.publish(protocol.Room(self._room_view()), saved=True)

    # Joining and leaving, of plain clients too

    def join(self, member: Member) -> None:
        """On a new seat, or back on the old one."""
        handshake = member.connection and read_handshake(member.connection.client.query)
        # A key is good for a page too, so a seat can change its protocol.
        changed = (member.id in self.sessions) != (handshake is not None)
        if changed and not self.sessions.pop(member.id, None):
            self._joins += 1
            self.sessions[member.id] = Session(self._joins, since=self.replay.seq + 1)
        self.show(member, save=changed)
        if changed and not handshake:
            self._forget(member)
        if handshake and member.connection:
            self.decks.give_back(member.id)
            session = self.sessions[member.id]
            session.reads_binary = handshake.binary
            session.heard_at, session.hidden = self._room.now(), handshake.hidden
            self.review_host(idle=member.id)
            self._welcome(member.connection, handshake)

    def show(self, member: Member, *, save: bool = False) -> None:
        if save:
            self._room.save()
        self.publish(protocol.Player(self._player_view(member)), saved=save)

    def drop(self, member: Member) -> None:
        self.show(member)
        self.review_host()

    def leave(self, member: Member) -> None:
        had_session = self.sessions.pop(member.id, None) is not None
        if had_session:
            self._room.save()
            self._forget(member)
        # First, so that nobody is left with a host who has gone.
        self.review_host()
        reason = LEAVE_REASONS.get(member.disconnect_reason or DisconnectReason.DROPPED, "dropped")
        self.publish(protocol.Left(member.id, reason), saved=had_session)
        if not self.sessions:
            self.replay.forget(self.replay.seq)
            self.live.forget(None)
            if self.locked_by_host:
                self.lock(False)

    def _forget(self, member: Member) -> None:
        self.decks.set_aside(member.id)
        self.live.forget(member.id)

    def watch(self, connection: Connection) -> None:
        self._count_watchers()
        if handshake := read_handshake(connection.client.query):
            self._welcome(connection, handshake)

    def disconnect(self, connection: Connection) -> None:
        self.sockets.pop(connection, None)
        self.live.remove_reader(connection)
        self._count_watchers()
        if self._checks and not self.sockets:
            self._checks.cancel()
            self._checks = None

    def _count_watchers(self) -> None:
        count = sum(each.role is Role.WATCHER for each in self._room.watchers.values())
        if count != self._watcher_count:
            self._watcher_count = count
            self.publish(protocol.Room(self._room_view()))

    def _welcome(self, connection: Connection, handshake: Handshake) -> None:
        you = connection.member.id if connection.member else None
        session, epoch, missed = self.sessions.get(you or ""), self._room.config.fence, None
        if you and session and handshake.epoch == epoch and handshake.seq >= session.since:
            missed = self.replay.after(handshake.seq, you, binary=handshake.binary)
        welcome = protocol.Welcome(
            you=you,
            joined=session.joined if session else 0,
            epoch=epoch,
            seq=self.replay.seq,
            n=session.last_request if session else 0,
            now=milliseconds(),
            limits=envelope.limits(),
            snapshot=self._snapshot(you) if missed is None else None,
            live=self.live.add_reader(connection),
        )
        self._room.send(connection, Frames((missed or b"") + json_frame(welcome)))
        self.sockets[connection] = handshake.binary
        self._checks = self._checks or self._room.every(CHECK_SECONDS, self._check_sessions)

    def _snapshot(self, you: str | None) -> protocol.Snapshot:
        return protocol.Snapshot(
            room=self._room_view(),
            players=[self._player_view(member) for member in self._room.members.values()],
            state=Raw(self.state.text),
            player_states={key: Raw(session.state.text) for key, session in self.sessions.items()},
            host=self.election.host,
            term=self.election.term,
            private_state=views.private_state(self.sessions, you),
            decks={name: views.deck(deck) for name, deck in self.decks.by_name.items()},
            hands={name: views.hand(deck, you) for name, deck in self.decks.by_name.items()},
            dice=views.all_dice(self.sessions, you),
            result=self.result,
        )

    def _player_view(self, member: Member) -> protocol.PlayerView:
        return views.player(self._room, member, plain=member.id not in self.sessions)

    def _room_view(self) -> protocol.RoomView:
        return views.room(self._room.config, self._watcher_count)

    # Heartbeats, and the host

    def ping(self, connection: Connection, ping: Ping) -> None:
        if connection.member:
            session = self.sessions[connection.member.id]
            session.heard_at, session.seen, session.hidden = self._room.now(), ping.seq, ping.hidden
        self.live.confirm(connection, ping.live)
        self.send(connection, protocol.Pong(ping.at, self.replay.seq, milliseconds()))

    def _check_sessions(self) -> None:
        now = self._room.now()
        for key, session in list(self.sessions.items()):
            if connection := self._socket_of(key):
                if now - session.heard_at > DROP_SECONDS:
                    self._room.disconnect(connection, CloseCode.TOO_SLOW)
                elif now - session.heard_at > NUDGE_SECONDS:
                    self.send(connection, protocol.Nudge())
        self.review_host()
        needed = (max(session.seen, session.since) for session in self.sessions.values())
        self.replay.forget(min(needed, default=self.replay.seq))

    def review_host(self, idle: str | None = None) -> None:
        now, members, election = self._room.now(), self._room.members, self.election
        candidates = [
            Candidate(key, session.joined, now - session.heard_at, is_muted(member), session.hidden)
            for key, session in self.sessions.items()
            if (member := members[key]).connection
        ]
        match election.review(candidates, now, idle):
            case "appointed":
                self.publish(protocol.Host(election.host, election.term))
            case "asked":
                self.send(self._socket_of(election.host), protocol.Yield())


def is_muted(member: Member) -> bool:
    return policy.find_mute(member.player_id, member.id) is not None
