"""Carries out what library clients ask of their room, each request once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.translation import gettext as _
from msgspec import Raw

from rooms.names import is_visible, tidy
from rooms.refusals import RefusalError
from rooms.relay.library import protocol
from rooms.relay.library.hub import Hub, mute
from rooms.relay.library.protocol import HOST, ClientFrame, Lock, Request, Say, Send, Set
from rooms.relay.library.state import Patch, State
from rooms.relay.protocol import event, read_data
from rooms.runtime.members import Connection, Member

if TYPE_CHECKING:
    from rooms.relay.room import RelayRoom

CHAT_LENGTH = 500


class Requests:
    def __init__(self, room: RelayRoom, hub: Hub) -> None:
        self._room = room
        self._hub = hub
        self._has_chat = False

    def receive(self, connection: Connection, frame: ClientFrame) -> None:
        member = connection.member
        if isinstance(frame, protocol.Ping):
            self._hub.ping(connection, frame)
        elif isinstance(frame, protocol.Leave):
            self._room.see_off(connection)
        elif member is None:
            self._hub.tell(connection, protocol.Error("watching", _("You are only watching.")))
        elif isinstance(frame, protocol.Yielded):
            if self._hub.hosting.waits_for(member.id):
                self._hub.review_host(idle=member.id)
        else:
            self._answer(member, frame)

    def _answer(self, member: Member, request: Request) -> None:
        seat = self._hub.seats[member.id]
        if request.n > seat.last_request:
            seat.last_request = request.n
            try:
                self._carry_out(member, request)
            except RefusalError as refusal:
                refused = protocol.Refused(request.n, refusal.code, refusal.message)
                self._hub.publish(refused, only=member.id)
                return
        self._hub.tell(member.connection, protocol.Ack(request.n))

    def _carry_out(self, member: Member, request: Request) -> None:
        if request.term is not None:
            self._check_host(member, request)
        if isinstance(request, Say):
            self._say(member, request)
            return
        if sanction := mute(member):
            raise RefusalError("muted", sanction.explanation)
        if isinstance(request, Send):
            self._send(member, request)
        elif isinstance(request, Set):
            self._set(member, request)
        elif isinstance(request, Lock):
            self._lock(member, request)

    def _check_host(self, member: Member, request: Request) -> None:
        hosting = self._hub.hosting
        if hosting.host != member.id or request.term not in (None, hosting.term):
            raise RefusalError("not_host", _("Only the host can do that."))

    def _send(self, sender: Member, request: Send) -> None:
        room, hub = self._room, self._hub
        # Once a game has real chat, its moves must not push that out of a report.
        if not self._has_chat:
            room.hear(sender, bytes(request.data), check_words=False)
        message = protocol.Message(sender.id, request.data, request.to)
        if request.to is None:
            hub.publish(message, but=sender.id)
            room.pass_to_plain(sender, request.data)
            return
        target = room.members.get((hub.hosting.host or "") if request.to == HOST else request.to)
        if target is None:
            raise unknown_player()
        if target.id in hub.seats:
            hub.publish(message, only=target.id)
        else:
            room.send(target.connection, event("broadcast", sender.id, request.data), at_once=True)

    def _say(self, sender: Member, request: Say) -> None:
        if len(request.text) > CHAT_LENGTH or not is_visible(text := tidy(request.text)):
            message = _("A chat line needs 1 to %(most)d characters.") % {"most": CHAT_LENGTH}
            raise RefusalError("invalid_chat", message)
        self._has_chat = True
        self._room.hear(sender, text)
        self._hub.publish(protocol.Chat(sender.id, text))
        self._room.pass_to_plain(sender, {"chat": text})

    def _set(self, sender: Member, request: Set) -> None:
        seats = self._hub.seats
        if request.player is None:
            state, most = self._room.state, settings.ROOM_DATA_BYTES
            needs_host = self._room.is_host_only
        elif request.player in seats:
            state = seats[request.player].state
            others = sum(seat.state.size for seat in seats.values()) - state.size
            most = min(settings.PLAYER_STATE_BYTES, settings.PLAYER_STATES_BYTES - others)
            needs_host = request.player != sender.id
        else:
            raise unknown_player()
        if needs_host:
            self._check_host(sender, request)
        check_size(state, request.patch, most)
        state.apply(request.patch)
        self._room.save()
        self._hub.publish(protocol.State(request.patch, sender.id, request.player), saved=True)

    def _lock(self, sender: Member, request: Lock) -> None:
        self._check_host(sender, request)
        self._hub.locked = request.locked
        self._room.save()
        self._hub.show_details(saved=True)


def first_state(text: Raw) -> bytes:
    """The state that a new room starts with, from a JSON object."""
    state, patch = State(), State(read_data(text)).fields
    check_size(state, patch, settings.ROOM_DATA_BYTES)
    state.apply(patch)
    return state.text


def check_size(state: State, patch: Patch, most_bytes: int) -> None:
    """A state that is over a limit may still shrink."""
    keys, size = state.measure(patch)
    if size > max(most_bytes, state.size):
        message = _("There is room for %(most)d bytes in this state.") % {"most": most_bytes}
        raise RefusalError("state_too_big", message)
    if keys > settings.STATE_KEYS and keys >= len(state.fields):
        message = _("A state may have at most %(most)d keys.") % {"most": settings.STATE_KEYS}
        raise RefusalError("state_too_big", message)


def unknown_player() -> RefusalError:
    return RefusalError("unknown_player", _("That player is not in the room."))
