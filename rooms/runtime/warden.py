"""Enforces the moderators' policy in one room, and keeps the evidence."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.translation import gettext as _

from rooms.addresses import address_group
from rooms.moderation.models import Sanction
from rooms.moderation.policy import policy
from rooms.refusals import RefusalError
from rooms.runtime import page_protocol
from rooms.runtime.closing import Close
from rooms.runtime.dossier import Dossier, Line, Person
from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection, Member, Visitor
from rooms.runtime.room import Room

if TYPE_CHECKING:
    from rooms.runtime.keeper import Keeper

LINES_KEPT = 100
LINE_LENGTH = 500
LEAVERS_KEPT = 20


class Warden:
    def __init__(self, keeper: Keeper, room: Room[Any]) -> None:
        self._keeper = keeper
        self._room = room
        self._lines: deque[tuple[float, Member, str, str | bytes, bool]] = deque(maxlen=LINES_KEPT)
        self._leavers: deque[Member] = deque(maxlen=LEAVERS_KEPT)
        self._muted: set[Member] = set()
        self._announced = self._announcements()

    def check_visitor(self, visitor: Visitor, *, wants_new_seat: bool) -> None:
        """Raises RefusalError."""
        record = self._room.record
        policy.check_game(record.kind, record.game_id)
        if wants_new_seat:
            policy.check_newcomer(record.id, visitor.player_id, visitor.address)
        else:
            policy.check_ban(visitor.player_id, visitor.address)

    def greet(self, connection: Connection) -> None:
        for _id, text in self._announcements():
            self.tell([connection], "announcement", text)
        if connection.member and (mute := self._mute(connection.member)):
            self._muted.add(connection.member)
            self.tell([connection], "muted", mute.explanation)

    def note_leaver(self, member: Member) -> None:
        self._muted.discard(member)
        self._leavers.appendleft(member)

    def hear(self, member: Member, text: str | bytes, *, check_words: bool) -> None:
        withheld = True
        try:
            if policy.has_sanctions and (mute := self._mute(member)):
                raise RefusalError("muted", mute.explanation, 403)
            if check_words:
                policy.check_words(str(text))
            withheld = False
        finally:
            self._lines.append((time.time(), member, member.name, text[:LINE_LENGTH], withheld))

    def enforce(self) -> None:
        """Runs when the room starts, when the policy changes, and every few seconds."""
        record = self._room.record
        if policy.is_off(record.kind, record.game_id) and self._room.connections:
            self._keeper.stop(Close.GAME_OFF)
            return
        if policy.has_sanctions or self._muted:
            self._enforce_bans()
            self._enforce_mutes()
        announced, self._announced = self._announced, self._announcements()
        for announcement in self._announced:
            if announcement not in announced:
                self.tell(list(self._room.connections), "announcement", announcement[1])
        cutoff = time.time() - settings.EVIDENCE_DAYS * 24 * 3600
        while self._lines and self._lines[0][0] < cutoff:
            self._lines.popleft()

    def _enforce_bans(self) -> None:
        seating = self._keeper.seating
        for member in list(self._room.members.values()):
            # A lasting seat holds a night's points. A neighbour's ban only closes its socket.
            address = "" if self._room.has_lasting_seats else member.address
            if ban := policy.ban(member.player_id, address, member.id):
                seating.remove(member.id, ban.explanation, Close.BANNED)
        for connection in list(self._room.connections):
            if ban := policy.ban(connection.visitor.player_id, connection.visitor.address):
                seating.dismiss(connection, Close.BANNED, ban.explanation)

    def _enforce_mutes(self) -> None:
        for member in self._room.members.values():
            mute = self._mute(member)
            if mute and member not in self._muted:
                self._muted.add(member)
                self.tell([member.connection], "muted", mute.explanation)
            elif not mute and member in self._muted:
                self._muted.remove(member)
                self.tell([member.connection], "unmuted", _("You are no longer muted."))

    def _mute(self, member: Member) -> Sanction | None:
        return policy.sanction(Sanction.Kind.MUTE, member.player_id, member.id)

    def _announcements(self) -> list[tuple[int, str]]:
        return [(each.pk, each.text) for each in policy.announcements(self._room.record.id)]

    def tell(self, connections: Iterable[Connection | None], code: str, message: str) -> None:
        for_pages = json_frame(page_protocol.Notice(code, message))
        for connection in filter(None, connections):
            if connection.visitor.is_page:
                self._room.send(connection, for_pages, at_once=True)
            else:
                self._room.notify(connection, code, message)

    def dossier(self) -> Dossier:
        members = self._room.members
        speakers = [line[1] for line in self._lines]
        everybody = {each.id: each for each in (*self._leavers, *speakers)} | members
        people = [
            Person(
                each.id,
                each.name,
                each.player_id,
                address_group(each.address),
                present=each.id in members,
                muted=self._mute(each) is not None,
            )
            for each in everybody.values()
        ]
        chat = [
            Line(datetime.fromtimestamp(at, UTC), member.id, name, printable(text), withheld)
            for at, member, name, text, withheld in self._lines
        ]
        return Dossier(sorted(people, key=lambda person: not person.present), chat)


def printable(text: str | bytes) -> str:
    """PostgreSQL stores no NUL, and a cut may have split a character."""
    return (text.decode(errors="ignore") if isinstance(text, bytes) else text).replace("\0", "")
