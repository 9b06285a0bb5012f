"""Which of the commands with an `id` a quiz has applied, so that one sent again is not repeated.

These are plain clients' ids, which may be any text. The runtime keeps those of pages.
"""

from hashlib import blake2b

from msgspec import Struct

from rooms.exceptions import RefusalError

# A host's id is forgotten only once it is this old and has this many after it.
HOST_SECONDS = 3600
HOST_IDS = 5000
# A participant's commands do not add up, so repeating older ones in order changes nothing.
PARTICIPANT_IDS = 5


class CommandIds(Struct):
    # The host's, as digests. When `latest` is full, it takes the place of `earlier`.
    latest: set[int] = set()
    earlier: set[int] = set()
    rotated_at: float = 0.0
    by_seat: dict[str, list[str]] = {}

    def has(self, user_id: str, command_id: str) -> bool:
        """An empty `user_id` is the host."""
        if user_id:
            return command_id in self.by_seat.get(user_id, ())
        digest = _digest(command_id)
        return digest in self.latest or digest in self.earlier

    def make_room(self, user_id: str, now: float) -> None:
        """Call before applying a command. Refuses it rather than forget an id too early."""
        if user_id or len(self.latest) < HOST_IDS:
            return
        if self.earlier and now - self.rotated_at < HOST_SECONDS:
            raise RefusalError("too_many_commands", max=HOST_IDS)
        self.earlier, self.latest, self.rotated_at = self.latest, set(), now

    def add(self, user_id: str, command_id: str) -> None:
        if user_id:
            self.by_seat[user_id] = [*self.by_seat.get(user_id, ()), command_id][-PARTICIPANT_IDS:]
        else:
            self.latest.add(_digest(command_id))


def _digest(command_id: str) -> int:
    return int.from_bytes(blake2b(command_id.encode(), digest_size=7).digest())
