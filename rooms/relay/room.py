"""A relay room speaks to plain clients itself, and to library clients through its hub."""

from typing import Any, NamedTuple

from msgspec import Raw

from rooms.envelope import Notice
from rooms.exceptions import RefusalError
from rooms.models import Role
from rooms.relay import protocol, rules
from rooms.relay.library import client_frames, options
from rooms.relay.library import protocol as library
from rooms.relay.library.client_frames import ClientFrame
from rooms.relay.library.hub import Hub
from rooms.relay.library.protocol import uses_library
from rooms.relay.library.requests import Requests
from rooms.relay.protocol import SERVER, Message, RoomView, ServerView, event
from rooms.runtime.frames import Frames, json_frame
from rooms.runtime.hooks import ChatLimit
from rooms.runtime.members import Client, Connection, Member
from rooms.runtime.output import BYTES_PER_UNIT
from rooms.runtime.room import Room
from rooms.transport.close_codes import NO_SEAT, CloseCode, DisconnectReason


class Vacancy(NamedTuple):
    taken: int
    is_open: bool


class RelayRoom(Room[Message | ClientFrame]):
    state_version = 2
    chat_limit = ChatLimit()

    def load(self, state: str) -> None:
        self.hub = Hub(self, *rules.split_saved(state), self._charge_output)
        self.requests = Requests(self, self.hub)
        self.had_client = False

    def dump(self) -> str:
        return rules.join_saved(self.hub.state.text, self.hub.dump())

    def _charge_output(self, deliveries: int, size: int) -> None:
        """A timer's output is not counted, so the message that causes it pays in advance."""
        self._context.output.work += deliveries + size // BYTES_PER_UNIT

    def on_start(self) -> None:
        self.hub.start()

    def on_join(self, member: Member) -> None:
        if member.connection and not member.connection.client.is_page:
            self.had_client = True
        self.on_resume(member)
        self.hub.send_to_plain(member, "player_join", {})

    def on_resume(self, member: Member) -> None:
        if uses_library(member.connection):
            self.had_client = True
        else:
            players = [uid for uid in self.members if uid != member.id]
            data = {"uid": member.id, **self.both_views(), "players": players}
            self.send(member.connection, event("connected", SERVER, data))
        self.hub.join(member)

    def on_watch(self, connection: Connection) -> None:
        self.hub.watch(connection)

    def on_drop(self, member: Member) -> None:
        self.hub.drop(member)

    def on_disconnect(self, connection: Connection) -> None:
        self.hub.disconnect(connection)

    def on_rename(self, member: Member) -> None:
        self.hub.show(member)

    def on_reconfigure(self) -> None:
        self.hub.reconfigure()

    def on_refuse(self, connection: Connection, code: CloseCode) -> None:
        # Our pages and the library get the reason with the close.
        if code in NO_SEAT and not connection.client.is_page and not uses_library(connection):
            self.send(connection, event("room_full", SERVER, self.both_views(), status="error"))

    def on_leave(self, member: Member) -> None:
        self.hub.send_to_plain(member, "player_leave", {})
        self.hub.leave(member)
        # Somebody who only looked in from the lobby must not end a room that waits for its game.
        is_over = self.had_client and member.disconnect_reason is not DisconnectReason.SERVER
        if is_over and not self.members and self.config.made_by_api:
            self.end()

    def on_chat(self, member: Member, text: str) -> None:
        if member.id in self.members:  # Neither protocol knows who watches.
            self.hub.publish(library.Chat(member.id, text))
            self.hub.send_to_plain(member, "broadcast", {"chat": text})

    def decode(self, connection: Connection, data: bytes) -> Message | ClientFrame:
        is_plain = connection.client.query is None
        return protocol.read_message(data) if is_plain else client_frames.read(data)

    def on_message(self, connection: Connection, message: Message | ClientFrame) -> None:
        if not isinstance(message, Message):
            self.requests.receive(connection, message)
            return
        if not (sender := connection.member):
            raise RefusalError("watching")
        # A game's own data, in which a word means nothing to us.
        self.chat.hear(sender, message.text, check_words=False)
        text = Raw(message.text)
        self.hub.send_to_plain(sender, "broadcast", text)
        if self.hub.has_clients:
            self.hub.publish(library.Message(sender.id, text))
        if message.wants_receipt:
            count = sum(each.member is not None for each in self.connections) - 1
            receipt = event("msg_sent", SERVER, {"msg": text, "cnt": count})
            self.send(connection, receipt, at_once=True)

    def passes_lock(self, client: Client) -> bool:
        """A host locks a game that has begun, which may still be watched."""
        return client.is_returning or (client.role is Role.WATCHER and self.hub.locked_by_host)

    def format_notice(self, connection: Connection, notice: Notice) -> Frames:
        if uses_library(connection):
            return json_frame(library.Notice(notice.code, notice.message))
        return event("notice", SERVER, {"kind": notice.code, "message": notice.message})

    def format_error(self, connection: Connection, error: RefusalError) -> Frames:
        code = library.INVALID if error.code == "not_text" else error.code
        if uses_library(connection):
            return json_frame(library.Error(code, error.message))
        return protocol.error(code, error.message)

    # What views ask

    def member_ids(self) -> list[str]:
        return list(self.members)

    def view(self) -> RoomView:
        return RoomView.of(self.config, self.member_ids(), self.hub.state.text)

    def both_views(self) -> dict[str, Any]:
        room = self.view()
        return {"room": room, "server": ServerView.of(self.config, room)}

    def change_data(self, patch: bytes, merge: bool) -> RoomView:
        combine = rules.merge if merge else rules.overwrite
        self.hub.replace_state(protocol.within_size(combine(self.hub.state.text, patch)))
        return self.view()

    def vacancy(self) -> Vacancy:
        joining = self.seating.joining
        return Vacancy(joining.count(), is_open=not joining.is_full() and not self.config.locked)

    def match(self, client: Client, own_ids: list[str], first_state: bytes) -> str:
        """Quick-join's `Seating.claim`. An empty room of its own starts afresh."""
        dropped = [
            key for key in own_ids if key in self.members and not self.members[key].connection
        ]
        if self.config.locked and not dropped:
            raise RefusalError("room_locked")
        is_unused = options.QUICK in self.config.options and not self.seating.joining.count()
        seat_id = self.seating.claim(client, own_ids)
        if is_unused:
            self.reset(first_state)
        return seat_id

    def reset(self, first_state: bytes) -> None:
        """For an empty room that other players are about to use."""
        self.hub.reset(first_state)
