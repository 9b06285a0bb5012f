from rooms.envelope import Announcements, Notice
from rooms.moderation.policy import policy


class Announcer:
    """The announcements to the whole site and to one room, and which of them are new."""

    def __init__(self, server_id: int | None = None) -> None:
        self._server_id = server_id
        self._seen = self._in_force()
        self._listed = self.for_pages()

    def for_pages(self) -> Announcements:
        return Announcements(policy.announcement_texts(self._server_id))

    def changed_for_pages(self) -> Announcements | None:
        """The whole list, if one was made, edited, deleted or has expired since the last call."""
        listed, self._listed = self._listed, self.for_pages()
        return self._listed if self._listed != listed else None

    def current(self) -> list[Notice]:
        return list(self._in_force().values())

    def new(self) -> list[Notice]:
        """Those that were made or edited since the last call."""
        seen, self._seen = self._seen, self._in_force()
        return [notice for key, notice in self._seen.items() if seen.get(key) != notice]

    def _in_force(self) -> dict[int, Notice]:
        rows = policy.announcements(self._server_id)
        return {each.pk: Notice("announcement", {"text": each.text}) for each in rows}
