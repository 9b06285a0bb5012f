"""Applies what library clients ask of their room, each request once."""

from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from msgspec import Raw

from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.relay.library import options, protocol
from rooms.relay.library.hub import Hub
from rooms.relay.library.protocol import HOST, ClientFrame, Lock, Request, Say, Send, Set
from rooms.relay.library.state import Patch, State
from rooms.relay.protocol import event, read_data
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode


class Requests:
    def __init__(self, room: Room[Any], hub: Hub) -> None:
        self._room = room
        self._hub = hub

    def receive(self, connection: Connection, frame: ClientFrame) -> None:
        member = connection.member
        if isinstance(frame, protocol.Ping):
            self._hub.ping(connection, frame)
        elif isinstance(frame, protocol.Leave):
            self._room.disconnect(connection, CloseCode.GOODBYE)
        elif member is None:
            raise RefusalError("watching")
        elif isinstance(frame, protocol.Yielded):
            if self._hub.election.waits_for(member.id):
                self._hub.review_host(idle=member.id)
        else:
            self._answer(member, frame)

    def _answer(self, member: Member, request: Request) -> None:
        session = self._hub.sessions[member.id]
        if request.n > session.last_request:
            session.last_request = request.n
            try:
                self._apply(member, request)
            except RefusalError as refusal:
                refused = protocol.Refused(request.n, refusal.code, refusal.message)
                self._hub.publish(refused, only=member.id)
                return
        self._hub.send(member.connection, protocol.Ack(request.n))

    def _apply(self, member: Member, request: Request) -> None:
        if request.term is not None:
            self._check_host(member, request)
        if isinstance(request, Say):
            self._room.chat.say(member, request.text)
            return
        policy.check_mute(member.player_id, member.id)
        if isinstance(request, Send):
            self._send(member, request)
        elif isinstance(request, Set):
            self._set(member, request)
        elif isinstance(request, Lock):
            self._check_host(member, request)
            self._hub.lock(request.locked)

    def _check_host(self, member: Member, request: Request) -> None:
        election = self._hub.election
        if election.host != member.id or request.term not in (None, election.term):
            raise RefusalError("not_host", _("Only the host can do that."))

    def _send(self, sender: Member, request: Send) -> None:
        room, hub = self._room, self._hub
        # Once a game has real chat, its moves would only clutter a report.
        if not room.chat.lines:
            room.hear(sender, bytes(request.data), check_words=False)
        message = protocol.Message(sender.id, request.data, request.to)
        if request.to is None:
            hub.publish(message, but=sender.id)
            hub.send_to_plain(sender, "broadcast", request.data)
            return
        target = room.members.get((hub.election.host or "") if request.to == HOST else request.to)
        if target is None:
            raise unknown_player()
        if target.id in hub.sessions:
            hub.publish(message, only=target.id)
        else:
            room.send(target.connection, event("broadcast", sender.id, request.data), at_once=True)

    def _set(self, sender: Member, request: Set) -> None:
        sessions = self._hub.sessions
        if request.player is None:
            state, limit = self._hub.state, settings.ROOM_DATA_BYTES
            needs_host = self._room.config.options.get(options.HOST_ONLY)
        elif request.player in sessions:
            state = sessions[request.player].state
            others = sum(session.state.size for session in sessions.values()) - state.size
            limit = min(settings.PLAYER_STATE_BYTES, settings.PLAYER_STATES_BYTES - others)
            needs_host = request.player != sender.id
        else:
            raise unknown_player()
        if needs_host:
            self._check_host(sender, request)
        check_size(state, request.patch, limit)
        state.apply(request.patch)
        self._room.save()
        self._hub.publish(protocol.State(request.patch, sender.id, request.player), saved=True)


def first_state(text: Raw) -> bytes:
    """The state that a new room starts with, from a JSON object."""
    state, patch = State(), State(read_data(text)).fields
    check_size(state, patch, settings.ROOM_DATA_BYTES)
    state.apply(patch)
    return state.text


def check_size(state: State, patch: Patch, max_bytes: int) -> None:
    """A state that is over a limit may still shrink."""
    keys, size = state.measure(patch)
    if size > max(max_bytes, state.size):
        message = _("There is room for %(max)d bytes in this state.") % {"max": max_bytes}
        raise RefusalError("state_too_big", message)
    if keys > settings.STATE_KEYS and keys >= len(state.fields):
        message = _("A state may have at most %(max)d keys.") % {"max": settings.STATE_KEYS}
        raise RefusalError("state_too_big", message)


def unknown_player() -> RefusalError:
    return RefusalError("unknown_player", _("That player is not in the room."))
