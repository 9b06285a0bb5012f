"""A relay room as library clients see it: one numbered stream of events, and a host."""

import time
from typing import Any

import msgspec
from django.conf import settings
from msgspec import Raw

from rooms import envelope
from rooms.models import Role
from rooms.moderation.policy import policy
from rooms.relay.library import options, protocol
from rooms.relay.library.election import Candidate, HostElection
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
    def __init__(self, room: Room[Any], data: bytes, saved_text: str) -> None:
        saved = msgspec.json.decode(saved_text or "{}", type=SavedHub)
        self._room = room
        self._joins = saved.joins
        # Then the host may undo the lock, and it ends with the last library player.
        self.locked_by_host = saved.locked_by_host
        # What plain clients call the room's data.
        self.state = State(data)
        self.sessions = {
            key: Session(joined, last_request, State(bytes(state)))
            for key, (joined, last_request, state) in saved.sessions.items()
        }
        # Those that have had their welcome.
        self.sockets: dict[Connection, None] = {}
        self.replay = Replay(settings.REPLAY_EVENTS, settings.REPLAY_BYTES)
        self.election = HostElection(room.config.fence)
        self._watcher_count = 0
        self._checks: Timer | None = None

    def dump(self) -> str:
        """Nothing for a room that has had only plain clients."""
        sessions = {
            key: (each.joined, each.last_request, Raw(each.state.text))
            for key, each in self.sessions.items()
        }
        saved = SavedHub(self._joins, self.locked_by_host, sessions)
        return msgspec.json.encode(saved).decode() if self._joins else ""

    def start(self) -> None:
        members = self._room.members
        self.sessions = {key: each for key, each in self.sessions.items() if key in members}
        self.locked_by_host &= self._room.config.locked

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
        if only:
            to = [each for each in [self._socket_of(only)] if each]
        else:
            skipped = self._socket_of(but)
            to = [each for each in self.sockets if each is not skipped]
        self._room.broadcast(frames, to, at_once=not saved)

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
        if handshake and member.connection:
            session = self.sessions[member.id]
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
        # First, so that nobody is left with a host who has gone.
        self.review_host()
        reason = LEAVE_REASONS.get(member.disconnect_reason or DisconnectReason.DROPPED, "dropped")
        self.publish(protocol.Left(member.id, reason), saved=had_session)
        if not self.sessions:
            self.replay.forget(self.replay.seq)
            if self.locked_by_host:
                self.lock(False)

    def watch(self, connection: Connection) -> None:
        self._count_watchers()
        if handshake := read_handshake(connection.client.query):
            self._welcome(connection, handshake)

    def disconnect(self, connection: Connection) -> None:
        self.sockets.pop(connection, None)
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
            missed = self.replay.after(handshake.seq, you)
        welcome = protocol.Welcome(
            you=you,
            joined=session.joined if session else 0,
            epoch=epoch,
            seq=self.replay.seq,
            n=session.last_request if session else 0,
            now=milliseconds(),
            limits=envelope.limits(),
            snapshot=self._snapshot() if missed is None else None,
        )
        self._room.send(connection, Frames((missed or b"") + json_frame(welcome)))
        self.sockets[connection] = None
        self._checks = self._checks or self._room.every(CHECK_SECONDS, self._check_sessions)

    def _snapshot(self) -> protocol.Snapshot:
        return protocol.Snapshot(
            room=self._room_view(),
            players=[self._player_view(member) for member in self._room.members.values()],
            state=Raw(self.state.text),
            player_states={key: Raw(session.state.text) for key, session in self.sessions.items()},
            host=self.election.host,
            term=self.election.term,
        )

    def _player_view(self, member: Member) -> protocol.PlayerView:
        return protocol.PlayerView(
            id=member.id,
            name=member.name,
            colour=member.colour,
            connected=member.connection is not None,
            owner=self._room.is_owner(member.player_id)
            and options.QUICK not in self._room.config.options,
            plain=member.id not in self.sessions,
        )

    def _room_view(self) -> protocol.RoomView:
        config = self._room.config
        return protocol.RoomView(
            id=config.uid,
            code=config.code,
            name=config.name,
            game=config.game_name,
            version=config.game_version,
            limit=config.limit,
            locked=config.locked,
            host_only=bool(config.options.get(options.HOST_ONLY)),
            watchers=self._watcher_count,
        )

    # Heartbeats, and the host

    def ping(self, connection: Connection, ping: protocol.Ping) -> None:
        if connection.member:
            session = self.sessions[connection.member.id]
            session.heard_at, session.seen, session.hidden = self._room.now(), ping.seq, ping.hidden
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


def milliseconds() -> int:
    return round(time.time() * 1000)
