from typing import Any

from msgspec import Raw

from rooms.refusals import RefusalError
from rooms.relay import protocol, rules
from rooms.relay.protocol import SERVER, Message, RoomView, ServerView, event
from rooms.runtime.closing import Close
from rooms.runtime.frames import Frames
from rooms.runtime.members import Connection, Member, Parting
from rooms.runtime.room import Room


class RelayRoom(Room[Message]):
    def load(self, state: str) -> None:
        self.data = state.encode() or rules.EMPTY
        self.had_client = False

    def dump(self) -> str:
        return self.data.decode()

    def on_join(self, member: Member) -> None:
        if member.connection and not member.connection.visitor.is_page:
            self.had_client = True
        self.on_resume(member)
        self.broadcast(event("player_join", member.id, {}), self.others(member), at_once=True)

    def on_resume(self, member: Member) -> None:
        players = [uid for uid in self.members if uid != member.id]
        data = {"uid": member.id, **self.both_views(), "players": players}
        self.send(member.connection, event("connected", SERVER, data))

    def on_refuse(self, connection: Connection, reason: Close) -> None:
        # Our pages get the reason with the close.
        if not connection.visitor.is_page:
            self.send(connection, event("room_full", SERVER, self.both_views(), status="error"))

    def on_leave(self, member: Member) -> None:
        self.broadcast(event("player_leave", member.id, {}), at_once=True)
        # Somebody who only looked in from the lobby must not end a room that waits for its game.
        deserted = self.had_client and not self.members and member.parting is not Parting.SENT_AWAY
        if deserted and self.record.made_by_api:
            self.end()

    def on_message(self, connection: Connection, message: Message) -> None:
        if not (sender := connection.member):
            return
        try:
            # A game's own data, in which a word means nothing to us.
            self.hear(sender, message.text, check_words=False)
        except RefusalError as refusal:
            self.send(connection, protocol.error(refusal.code, refusal.message), at_once=True)
            return
        text, others = Raw(message.text), self.others(sender)
        self.broadcast(event("broadcast", sender.id, text), others, at_once=True)
        if message.wants_receipt:
            count = sum(other.member is not None for other in others)
            receipt = event("msg_sent", SERVER, {"msg": text, "cnt": count})
            self.send(connection, receipt, at_once=True)

    def word_notice(self, code: str, message: str) -> Frames:
        return event("notice", SERVER, {"kind": code, "message": message})

    def others(self, member: Member) -> list[Connection]:
        own = member.connection
        return [connection for connection in self.connections if connection is not own]

    def uids(self) -> list[str]:
        return list(self.members)

    def view(self) -> RoomView:
        return RoomView.of(self.record, self.uids(), self.data)

    def both_views(self) -> dict[str, Any]:
        room = self.view()
        return {"room": room, "server": ServerView.of(self.record, room)}

    def change_data(self, patch: bytes, *, merge: bool) -> RoomView:
        combine = rules.merge if merge else rules.overwrite
        self.data = protocol.within_size(combine(self.data, patch))
        self.save()
        return self.view()
