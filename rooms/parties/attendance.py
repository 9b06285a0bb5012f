"""Who is at a party, and who leads it."""

from collections.abc import Callable
from typing import Any

from django.conf import settings

from rooms.parties.state import PartyState
from rooms.runtime.members import Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer

# Somebody who dropped less than this ago may only be between two pages.
PAGE_CHANGE_SECONDS = 8


class Attendance:
    def __init__(self, party: Room[Any], state: PartyState, on_change: Callable[[], None]) -> None:
        self._party = party
        self._state = state
        self._on_change = on_change
        self._started_at = party.now()
        self._dropped_at: dict[Member, float] = {}
        self._leader_timer: Timer | None = None

    def present(self) -> list[str]:
        """Those whom the next game or vote counts on."""
        since = self._party.now() - PAGE_CHANGE_SECONDS
        return [
            member.id
            for member in self._party.members.values()
            if not member.banned
            and (member.connection or self._dropped_at.get(member, self._started_at) > since)
        ]

    def note_drop(self, member: Member) -> None:
        self._dropped_at[member] = self._party.now()

    def forget(self, member: Member) -> None:
        self._dropped_at.pop(member, None)

    def check_leader(self) -> None:
        """Call whenever somebody comes or goes."""
        leader = self._party.members.get(self._state.leader)
        if leader is None or leader.banned:
            self._pass_on()
        elif leader.connection:
            self._stop_timer()
        elif not self._leader_timer:
            self._leader_timer = self._party.after(settings.SEAT_WAIT_SECONDS, self._pass_on)

    def make_leader(self, member: Member) -> None:
        self._stop_timer()
        self._state.leader = member.id
        self._on_change()

    def _pass_on(self) -> None:
        """To whoever has been in the party longest, among those who are connected."""
        self._stop_timer()
        if successor := next((m for m in self._party.members.values() if m.connection), None):
            self.make_leader(successor)

    def _stop_timer(self) -> None:
        if self._leader_timer:
            self._leader_timer.cancel()
            self._leader_timer = None
