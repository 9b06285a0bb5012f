"""A relay room speaks to plain clients itself, and to library clients through its hub."""

from typing import Any, NamedTuple

from msgspec import Raw

from rooms import refusals
from rooms.refusals import RefusalError
from rooms.relay import protocol, rules
from rooms.relay.library import options
from rooms.relay.library import protocol as library
from rooms.relay.library.hub import Hub
from rooms.relay.library.protocol import ClientFrame, greeting_of
from rooms.relay.library.requests import Requests
from rooms.relay.library.state import State
from rooms.relay.protocol import SERVER, Message, RoomView, ServerView, event
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Member, Parting, Visitor
from rooms.runtime.room import Room


class Vacancy(NamedTuple):
    taken: int
    is_open: bool


class RelayRoom(Room[Message | ClientFrame]):
    def load(self, state: str) -> None:
        data, hub = rules.split_saved(state)
        # What plain clients call the room's data.
        self.state = State(data)
        self.hub = Hub(self, hub)
        self.requests = Requests(self, self.hub)
        self.had_client = False

    def dump(self) -> str:
        return rules.join_saved(self.state.text, self.hub.dump())

    @property
    def is_full(self) -> bool:
        return self.hub.locked or super().is_full

    @property
    def is_quick(self) -> bool:
        return options.QUICK in self.record.options

    @property
    def is_host_only(self) -> bool:
        return bool(self.record.options.get(options.HOST_ONLY))

    def on_start(self) -> None:
        for seat in self.hub.seats.values():
            self.expect(seat.member)

    def on_join(self, member: Member) -> None:
        if member.connection and not member.connection.visitor.is_page:
            self.had_client = True
        self.on_resume(member)
        self.broadcast(event("player_join", member.id, {}), self.plain_but(member), at_once=True)

    def on_resume(self, member: Member) -> None:
        if greeting_of(member.connection):
            self.had_client = True
        else:
            players = [uid for uid in self.members if uid != member.id]
            data = {"uid": member.id, **self.both_views(), "players": players}
            self.send(member.connection, event("connected", SERVER, data))
        self.hub.arrive(member)

    def on_watch(self, connection: Connection) -> None:
        if greeting := greeting_of(connection):
            self.hub.watch(connection, greeting)

    def on_drop(self, member: Member) -> None:
        self.hub.drop(member)

    def on_disconnect(self, connection: Connection) -> None:
        self.hub.disconnect(connection)

    def on_rename(self, member: Member) -> None:
        self.hub.show(member, save=member.id in self.hub.seats)

    def on_reconfigure(self) -> None:
        self.hub.show_details()

    def on_remove(self, member: Member, code: Close, message: str) -> None:
        self.hub.note_removal(member)

    def on_refuse(self, connection: Connection, reason: Close) -> None:
        # Our pages and the library get the reason with the close.
        if not connection.visitor.is_page and not greeting_of(connection):
            self.send(connection, event("room_full", SERVER, self.both_views(), status="error"))

    def on_leave(self, member: Member) -> None:
        self.broadcast(event("player_leave", member.id, {}), self.plain_but(member), at_once=True)
        self.hub.leave(member)
        # Somebody who only looked in from the lobby must not end a room that waits for its game.
        deserted = self.had_client and not self.members and member.parting is not Parting.SENT_AWAY
        if deserted and self.record.made_by_api:
            self.end()

    def on_message(self, connection: Connection, message: Message | ClientFrame) -> None:
        if not isinstance(message, Message):
            self.requests.receive(connection, message)
        elif sender := connection.member:
            self.relay(sender, message)

    def relay(self, sender: Member, message: Message) -> None:
        try:
            # A game's own data, in which a word means nothing to us.
            self.hear(sender, message.text, check_words=False)
        except RefusalError as refusal:
            error = protocol.error(refusal.code, refusal.message)
            self.send(sender.connection, error, at_once=True)
            return
        text = Raw(message.text)
        self.pass_to_plain(sender, text)
        if self.hub.has_audience:
            self.hub.publish(library.Message(sender.id, text))
        if message.wants_receipt:
            count = sum(each.member is not None for each in self.connections) - 1
            receipt = event("msg_sent", SERVER, {"msg": text, "cnt": count})
            self.send(sender.connection, receipt, at_once=True)

    def pass_to_plain(self, sender: Member, data: object) -> None:
        if others := self.plain_but(sender):
            self.broadcast(event("broadcast", sender.id, data), others, at_once=True)

    def plain_but(self, member: Member) -> list[Connection]:
        own = member.connection
        return [each for each in self.connections if each is not own and not each.visitor.greeting]

    def word_notice(self, code: str, message: str) -> Frames:
        return event("notice", SERVER, {"kind": code, "message": message})

    def notify(self, connection: Connection, code: str, message: str) -> None:
        if greeting_of(connection):
            self.hub.tell(connection, library.Notice(code, message))
        else:
            super().notify(connection, code, message)

    # What views ask

    def clients(self) -> tuple[list[str], bool]:
        """Their uids, and whether the host has locked the room."""
        return list(self.members), self.hub.locked

    def view(self) -> RoomView:
        uids, locked = self.clients()
        return RoomView.of(self.record, uids, self.state.text, locked=locked)

    def both_views(self) -> dict[str, Any]:
        room = self.view()
        return {"room": room, "server": ServerView.of(self.record, room)}

    def change_data(self, patch: bytes, *, merge: bool) -> RoomView:
        combine = rules.merge if merge else rules.overwrite
        self.replace_state(protocol.within_size(combine(self.state.text, patch)))
        return self.view()

    def replace_state(self, text: bytes) -> None:
        former, self.state = self.state, State(text)
        self.save()
        if self.hub.has_audience:
            self.hub.publish(library.State(former.changes_to(self.state)), saved=True)

    def vacancy(self) -> Vacancy:
        return Vacancy(self.seats_taken, is_open=not self.is_full and not self.record.locked)

    def reserve(self, visitor: Visitor) -> None:
        if self.hub.locked:
            raise refusals.locked()
        super().reserve(visitor)

    def match(self, visitor: Visitor, first_state: bytes) -> None:
        """Quick-join's `reserve`. An empty room of its own starts afresh."""
        self.reserve(visitor)
        if self.is_quick and self.seats_taken == 1 and self.state.text != first_state:
            self.replace_state(first_state)
