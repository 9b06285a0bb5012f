"""Each member's last edit of a shared city, which they can undo."""

from rooms.runtime.members import Member
from simplecity import protocol
from simplecity.rules import Area, Change
from simplecity.session import Edit, Outcome, Session


class UndoHistory:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._edits: dict[str, tuple[Area, Change]] = {}

    def record(self, member: Member, area: Area) -> None:
        """Call right after the member's edit."""
        if change := self._session.running.last_change:
            self._edits[member.id] = area, change

    def forget(self, member: Member) -> None:
        self._edits.pop(member.id, None)

    def clear(self) -> None:
        self._edits.clear()

    def member_ids(self) -> list[str]:
        """Of those who have something to undo. An edit that was all built over is dropped."""
        for member_id, (_, change) in list(self._edits.items()):
            if not self._session.running.can_undo(change):
                del self._edits[member_id]
        return list(self._edits)

    def undo(self, member: Member | None) -> Outcome:
        if member and member.id in self._edits:
            area, change = self._edits.pop(member.id)
            if tiles := self._session.running.undo(change):
                return Outcome(changed=True, edit=Edit(area, -tiles))
        return Outcome(protocol.error("nothing to undo"))
