"""Applies to one room what was decided outside it, and gives moderators their evidence."""

import time
from datetime import UTC, datetime

from django.conf import settings
from msgspec.structs import astuple

from rooms.addresses import address_group
from rooms.cluster.events import MemberChanged
from rooms.envelope import Notice
from rooms.models import Role, Seat
from rooms.moderation.announcer import Announcer
from rooms.moderation.evidence import ChatLine, Evidence, MemberRecord
from rooms.moderation.policy import policy
from rooms.runtime.chat import Chat
from rooms.runtime.context import RoomContext
from rooms.runtime.members import Connection, Member
from rooms.runtime.seating import Seating
from rooms.transport.close_codes import CloseCode
from rooms.transport.framing import json_frame


class RoomModerator:
    def __init__(self, context: RoomContext, seating: Seating, chat: Chat) -> None:
        self._context = context
        self._seating = seating
        self._chat = chat
        self._announcer = Announcer(context.config.id)
        self._had_sanctions = False

    # The policy

    def send_notices(self, connection: Connection) -> None:
        if not connection.client.is_page:
            for notice in self._announcer.current():
                self._context.notify([connection], notice)
        elif not (connection.member or connection.watcher):  # The others' `Welcome` has them.
            self._context.output.send(
                [connection], json_frame(self._announcer.for_pages()), at_once=True
            )
        if policy.has_sanctions and (member := connection.member or connection.watcher):
            member.muted = False  # So that the new socket is told too.
            self._enforce_mute(member)

    def enforce(self) -> None:
        """Runs when the room starts, when the policy changes, and every few seconds."""
        context = self._context
        if policy.is_off(context.config.kind, context.config.game_id) and context.connections:
            context.stop(CloseCode.GAME_OFF, {})
            return
        if policy.has_sanctions or self._had_sanctions:
            for member in context.everybody():
                self._enforce_ban(member)
                self._enforce_mute(member)
            for connection in list(context.connections):
                if ban := policy.find_ban(connection.client.player_id, connection.client.address):
                    self._seating.disconnect(connection, CloseCode.BANNED, ban.params)
        self._had_sanctions = policy.has_sanctions
        self._announce()
        self._chat.purge(time.time() - settings.EVIDENCE_DAYS * 24 * 3600)

    def _announce(self) -> None:
        context = self._context
        for notice in self._announcer.new():
            context.notify(
                [each for each in context.connections if not each.client.is_page], notice
            )
        if announcements := self._announcer.changed_for_pages():
            pages = [each for each in context.connections if each.client.is_page]
            context.output.send(pages, json_frame(announcements), at_once=True)

    def _enforce_ban(self, member: Member) -> None:
        ban = policy.find_ban(member.player_id, "", member.id)
        if ban and (self._seating.seats_time_out or member.role is not Role.PLAYER):
            self._seating.expel(member, CloseCode.BANNED, ban.params)
        elif bool(ban) != member.banned:
            member.banned = bool(ban)
            if ban:
                self._seating.close(member, CloseCode.BANNED, ban.params)
            self._context.hooks.on_ban(member)

    def _enforce_mute(self, member: Member) -> None:
        mute = policy.find_mute(member.player_id, member.id)
        if bool(mute) != member.muted:
            member.muted = bool(mute)
            notice = Notice("muted", mute.params) if mute else Notice("unmuted")
            self._context.notify(self._context.hooks.connections_of(member), notice)

    # Changes to players and seats

    def apply(self, change: MemberChanged, seats: list[Seat]) -> None:
        """`seats` are this room's changed rows."""
        named = [each for each in self._known() if self._concerns(change, each.player_id, each.id)]
        why = change.notice.params if change.notice else {}
        for member in named:
            member.player_id = change.new_player_id or member.player_id
            if change.erased:
                self._erase(member)
            elif change.removed:
                self._seating.expel(member, CloseCode.REMOVED, why)
            elif change.name and not member.seat_id:
                self._seating.set_name(member, change.name)
        self.sync(seats)
        for connection in list(self._context.connections):
            client = connection.client
            if self._concerns(change, client.player_id, ""):
                client.player_id = change.new_player_id or client.player_id
                if change.erased or change.removed or change.signed_out:
                    code = CloseCode.COME_BACK if change.signed_out else CloseCode.REMOVED
                    self._seating.disconnect(connection, code, why)
        if change.notice:
            for member in named:
                self._context.notify(self._context.hooks.connections_of(member), change.notice)

    def sync(self, seats: list[Seat]) -> None:
        """Makes the members what their rows say."""
        rows = {seat.pk: seat for seat in seats}
        for member in self._known() if rows else ():
            if not (seat := rows.get(member.seat_id)):
                continue
            if seat.removed and not seat.name:
                self._erase(member)
            elif seat.removed:
                self._seating.expel(member, CloseCode.REMOVED, {})
            else:
                member.player_id = seat.player_id
                if seat.name != member.name:
                    self._seating.set_name(member, seat.name, from_row=True)
                if seat.player and seat.player.avatar != member.avatar:
                    self._seating.set_avatar(member, seat.player.avatar)
                # Unless the seat has had a new key since the row was read.
                if seat.key_revoked and seat.key_hash == member.key_hash:
                    member.key_hash = ""
                    self._seating.close(member, CloseCode.COME_BACK)

    def _concerns(self, change: MemberChanged, player_id: int | None, member_id: str) -> bool:
        if change.server_id not in (None, self._context.config.id):
            return False
        if change.player_id:
            return player_id == change.player_id
        return bool(member_id) and member_id == change.member_id

    def _erase(self, member: Member) -> None:
        self._seating.expel(member, CloseCode.REMOVED, {})
        if member in self._seating.departed:
            self._seating.departed.remove(member)
        self._chat.erase(member)

    def _known(self) -> list[Member]:
        """Everybody whom the room remembers. Those who are present come last."""
        authors = [entry.member for entry in (*self._chat.lines, *self._chat.log)]
        present = self._context.everybody()
        return [*{*self._seating.departed, *authors}.difference(present), *present]

    # For moderators

    def evidence(self) -> Evidence:
        present = set(self._context.everybody())
        members = [
            MemberRecord(
                each.id,
                each.name,
                each.player_id,
                address_group(each.address),
                present=each in present,
                muted=policy.find_mute(each.player_id, each.id) is not None,
                is_host=each.role is Role.HOST,
            )
            for each in {member.id: member for member in self._known()}.values()
            if each.role is not Role.MODERATOR
        ]
        chat = [
            ChatLine(datetime.fromtimestamp(at, UTC), member.id, name, printable(text), withheld)
            for at, member, name, text, withheld in map(astuple, self._chat.log)
        ]
        return Evidence(sorted(members, key=lambda each: not each.present), chat)

    def is_present(self, player_id: int | None, member_id: str) -> bool:
        """A player in any seat or role, or else a member whose player is unknown."""
        change = MemberChanged(player_id=player_id, member_id=member_id)
        return any(self._concerns(change, m.player_id, m.id) for m in self._context.everybody())

    def people_at(self, group: str) -> set[int | str]:
        """Player ids, or member ids where the player is unknown."""
        here = (each for each in self._context.everybody() if address_group(each.address) == group)
        return {member.player_id or member.id for member in here}


def printable(text: str | bytes) -> str:
    """PostgreSQL stores no NUL, and a cut may have split a character."""
    return (text.decode(errors="ignore") if isinstance(text, bytes) else text).replace("\0", "")
