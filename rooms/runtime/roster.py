"""Tells our own pages about the room and who is in it."""

from rooms import envelope
from rooms.avatars import default_avatar
from rooms.models import Role
from rooms.moderation.policy import policy
from rooms.runtime.context import RoomContext
from rooms.runtime.members import Connection, Member
from rooms.transport.framing import json_frame

LISTED = (Role.PLAYER, Role.WATCHER)


class Roster:
    def __init__(self, context: RoomContext) -> None:
        self._context = context
        self.pages: dict[Connection, None] = {}
        self._subscribers: dict[Connection, None] = {}

    def welcome(self, page: Connection, chat: list[envelope.Chat], chat_since: float) -> None:
        context, listed = self._context, []
        self.pages[page] = None
        if context.hooks.wants_roster(page):
            self._subscribers[page], listed = None, context.everybody()
        welcome = envelope.Welcome(
            you=page.member.id if page.member else None,
            members=[self._view(each) for each in listed if each.role is Role.PLAYER],
            watchers=[self._view(each) for each in listed if each.role is Role.WATCHER],
            announcements=policy.announcement_texts(context.config.id),
            chat=chat,
            chat_since=chat_since,
            limits=envelope.limits() | {"message_bytes": page.client.max_bytes},
        )
        for message in (self._details(), welcome):
            self.send(message, {page: None})

    def discard(self, connection: Connection) -> None:
        self.pages.pop(connection, None)
        self._subscribers.pop(connection, None)

    def send_member(self, member: Member) -> None:
        if self._subscribers and member.role in LISTED:
            kind = envelope.Seated if member.role is Role.PLAYER else envelope.Watching
            self.send(kind(self._view(member)), self._subscribers)

    def send_left(self, member: Member) -> None:
        if member.role in LISTED:
            self.send(envelope.Left(member.id), self._subscribers)

    def send_details(self) -> None:
        self.send(self._details(), self.pages)

    def send(self, message: envelope.PageMessage, to: dict[Connection, None]) -> None:
        if to:
            self._context.output.send(to, json_frame(message), at_once=True)

    def _view(self, member: Member) -> envelope.MemberView:
        connected, owner = member.connection is not None, self._context.is_owner(member.player_id)
        avatar = member.avatar or default_avatar(member.id)
        return envelope.MemberView(member.id, member.name, member.colour, connected, owner, avatar)

    def _details(self) -> envelope.Details:
        config = self._context.config
        return envelope.Details(config.name, config.limit, config.locked)
