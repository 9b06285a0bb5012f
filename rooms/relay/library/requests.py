"""Applies what library clients ask of their room, each request once."""

from random import Random, SystemRandom
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from msgspec import Raw

from rooms.exceptions import RefusalError
from rooms.moderation.policy import policy
from rooms.relay.library import client_frames as frames
from rooms.relay.library import dice, options, protocol, views
from rooms.relay.library.client_frames import ClientFrame, Request
from rooms.relay.library.decks import unknown_player
from rooms.relay.library.hub import Hub
from rooms.relay.library.protocol import HOST
from rooms.relay.library.sessions import saved_patch, saved_private_patch, saved_request
from rooms.relay.library.state import Patch, State
from rooms.relay.library.writes import change, sum_of
from rooms.relay.protocol import event, read_data
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.transport.close_codes import CloseCode
from rooms.transport.token_bucket import TokenBucket

FOR_HOST = {
    frames.Lock,
    frames.Finish,
    frames.Create,
    frames.Deal,
    frames.Reveal,
    frames.ClearTable,
    frames.Shuffle,
}
MAX_POINTS = 1_000_000_000
# Each finish can store a row for every player.
FINISH_BURST = 5
FINISH_SECONDS = 10
# The seats that a room with no limit is taken to have, to share out private state.
UNLIMITED_SEATS = 1000


class Requests:
    def __init__(self, room: Room[Any], hub: Hub) -> None:
        self.rng: Random = SystemRandom()
        self._room = room
        self._hub = hub
        self._finishes: TokenBucket | None = None

    def receive(self, connection: Connection, frame: ClientFrame) -> None:
        member = connection.member
        if member and isinstance(frame, frames.Live):
            policy.check_mute(member.player_id, member.id)
            # A host learns late that it has been replaced, which is no mistake of its own.
            if not frame.room or member.id == self._hub.election.host:
                self._hub.live.set(None if frame.room else member.id, frame.data, frame.at)
        elif member and isinstance(frame, Request):
            self._answer(member, frame)
        elif isinstance(frame, frames.Ping):
            self._hub.ping(connection, frame)
        elif isinstance(frame, frames.Leave):
            self._room.disconnect(connection, CloseCode.GOODBYE)
        elif member is None:
            raise RefusalError("watching")
        elif self._hub.election.waits_for(member.id):  # It has yielded.
            self._hub.review_host(idle=member.id)

    def _answer(self, member: Member, request: frames.RequestFrame | frames.SendBinary) -> None:
        """What it changes is stored with its number, and its `ack` waits behind that."""
        session = self._hub.sessions[member.id]
        if request.n > session.last_request:
            session.last_request = request.n
            try:
                result = self._apply(member, request)
            except RefusalError as refusal:
                refused = protocol.Refused(request.n, refusal.code, refusal.message)
                self._hub.publish(refused, only=member.id)
                return
            if result is not None:
                self._hub.publish(protocol.Result(request.n, result), only=member.id)
        self._hub.send(member.connection, protocol.Ack(request.n))

    def _apply(self, member: Member, request: frames.RequestFrame | frames.SendBinary) -> object:
        """Returns the request's result, if it has one."""
        if request.term is not None:
            self._check_host(member, request)
        if isinstance(request, frames.Say):
            self._room.chat.say(member, request.text)
            return None
        policy.check_mute(member.player_id, member.id)
        if isinstance(request, frames.Send):
            self._send(member, request)
            return None
        if type(request) in FOR_HOST:
            self._check_host(member, request)
        match request:
            case frames.Set():
                self._set(member, request)
            case frames.SendBinary():
                self._send_binary(member, request)
            case frames.Add():
                return self._add(member, request)
            case frames.Lock():
                self._hub.lock(request.locked)
            case frames.Finish():
                self._finish(request.scores)
            case frames.Roll():
                return self._roll(member, request)
            case frames.RevealDice():
                self._reveal_dice(member)
            case _:
                return self._hub.decks.apply(member.id, request, self._hub.sessions)
        return None

    def _check_host(self, member: Member, request: Request) -> None:
        election = self._hub.election
        if election.host != member.id or request.term not in (None, election.term):
            raise RefusalError("not_host", _("Only the host can do that."))

    # Messages

    def _send(self, sender: Member, request: frames.Send) -> None:
        room, hub = self._room, self._hub
        # Once a game has real chat, its moves would only clutter a report.
        if not room.chat.lines:
            room.hear(sender, bytes(request.data), check_words=False)
        message = protocol.Message(sender.id, request.data, request.to)
        if request.to is None:
            hub.publish(message, but=sender.id)
            hub.send_to_plain(sender, "broadcast", request.data)
        elif (target := self._find_target(request.to)).id in hub.sessions:
            hub.publish(message, only=target.id)
        else:
            room.send(target.connection, event("broadcast", sender.id, request.data), at_once=True)

    def _send_binary(self, sender: Member, request: frames.SendBinary) -> None:
        only = None if request.to is None else self._find_target(request.to).id
        if only and not (only in self._hub.sessions and self._hub.sessions[only].reads_binary):
            raise RefusalError("no_binary", _("That player cannot receive binary messages."))
        header = protocol.BinaryMessage(sender.id, request.kind, request.to)
        self._hub.publish_binary(header, request.data, only)

    def _find_target(self, to: str) -> Member:
        if target := self._room.members.get((self._hub.election.host or "") if to == HOST else to):
            return target
        raise unknown_player()

    # State

    def _set(self, sender: Member, request: frames.Set) -> None:
        if request.private:
            self._set_private(sender, request)
            return
        state, max_bytes = self._find_state(sender, request)
        change(state, request.patch, request.expected, max_bytes)
        self._announce_patch(sender, request, request.patch)

    def _set_private(self, sender: Member, request: frames.Set) -> None:
        if request.player not in (None, sender.id):
            raise RefusalError("forbidden", _("Only its player can change a private state."))
        # A fixed share: a limit that depended on the others' secrets would tell of them.
        share = settings.PLAYER_STATES_BYTES // (self._room.config.limit or UNLIMITED_SEATS)
        state = self._hub.sessions[sender.id].private
        change(state, request.patch, request.expected, min(settings.PLAYER_STATE_BYTES, share))
        self._room.save_changes(
            saved_private_patch(sender.id, request.patch), saved_request(sender.id, request.n)
        )
        self._hub.publish(protocol.PrivateState(request.patch), only=sender.id, saved=True)

    def _add(self, sender: Member, request: frames.Add) -> Raw:
        state, max_bytes = self._find_state(sender, request)
        patch = {request.key: sum_of(state, request.key, request.amount)}
        change(state, patch, {}, max_bytes)
        self._announce_patch(sender, request, patch)
        return patch[request.key]

    def _announce_patch(
        self, sender: Member, request: frames.Set | frames.Add, patch: Patch
    ) -> None:
        player = request.player
        self._room.save_changes(saved_patch(player, patch), saved_request(sender.id, request.n))
        self._hub.publish(protocol.State(patch, sender.id, player), saved=True)

    def _find_state(self, sender: Member, request: frames.Set | frames.Add) -> tuple[State, int]:
        """A state that the sender may change, and how many bytes it may hold."""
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
        return state, limit

    # Dice, and the end of a match

    def _roll(self, roller: Member, request: frames.Roll) -> list[int]:
        session = self._hub.sessions[roller.id]
        session.dice = dice.roll(
            self.rng, session.dice, request.count, request.sides, secret=request.secret
        )
        self._show_dice(roller.id, session.dice)
        return session.dice.values

    def _reveal_dice(self, roller: Member) -> None:
        if not (rolled := self._hub.sessions[roller.id].dice):
            raise RefusalError("no_dice", _("You have not rolled any dice."))
        rolled.secret = False
        self._show_dice(roller.id, rolled)

    def _show_dice(self, roller: str, rolled: dice.Dice) -> None:
        self._hub.announce(protocol.Dice(roller, views.dice(rolled, roller, roller)), only=roller)
        self._hub.announce(protocol.Dice(roller, views.dice(rolled, roller, None)), but=roller)

    def _finish(self, given: dict[str, float]) -> None:
        if not all(abs(each) <= MAX_POINTS and each.is_integer() for each in given.values()):
            message = _("Points are whole numbers from -%(max)d to %(max)d.")
            raise RefusalError("out_of_range", message % {"max": MAX_POINTS})
        # Somebody may have left while this was on its way.
        points = {key: int(each) for key, each in given.items() if key in self._room.members}
        if not points:
            raise unknown_player()
        now = self._room.now()
        self._finishes = self._finishes or TokenBucket(FINISH_BURST, 1 / FINISH_SECONDS, now)
        if not self._finishes.take(now):
            raise RefusalError("finish_too_fast", _("Matches are ending too quickly."))
        self._room.save_result(points)
        self._hub.result = points
        self._hub.announce(protocol.Finished(points))


def first_state(text: Raw) -> bytes:
    """The state that a new room starts with, from a JSON object."""
    state = State()
    change(state, State(read_data(text)).fields, {}, settings.ROOM_DATA_BYTES)
    return state.text
