"""Who may do what in a quiz. Only a key's SHA-256 is kept, or passed between workers."""

from hashlib import sha256
from uuid import uuid4

from msgspec import Struct

MOST_HOST_KEYS = 20
HOST_COMMANDS_REMEMBERED = 200
PARTICIPANT_COMMANDS_REMEMBERED = 5


def digest(key: str) -> str:
    return sha256(key.strip().encode()).hexdigest()


def new_key() -> str:
    return str(uuid4())


class Claim(Struct, frozen=True):
    """Who a sender says they are: a participant, the host (no id), or a viewer (no key)."""

    key: str | None = None
    user_id: str | None = None

    @property
    def is_host(self) -> bool:
        return self.key is not None and self.user_id is None


class Seat(Struct):
    """What the room knows of a participant that the rules need not."""

    key: str
    player_id: int | None
    seen_at: float
    move_code: str = ""
    move_until: float = 0.0
    commands: list[str] = []


class Keyring(Struct):
    host_keys: list[str] = []
    host_commands: list[str] = []
    seats: dict[str, Seat] = {}

    def honours(self, claim: Claim) -> bool:
        if claim.user_id is not None:
            seat = self.seats.get(claim.user_id)
            return seat is not None and seat.key == claim.key
        return claim.key is None or claim.key in self.host_keys

    def add_host_key(self, key: str) -> None:
        self.host_keys.append(key)
        if len(self.host_keys) > MOST_HOST_KEYS:
            del self.host_keys[1]  # The first is the one most likely to be in a saved link.

    def has_done(self, claim: Claim, command_id: str | None) -> bool:
        return command_id in self._commands(claim)

    def note_done(self, claim: Claim, command_id: str) -> None:
        most = HOST_COMMANDS_REMEMBERED if claim.is_host else PARTICIPANT_COMMANDS_REMEMBERED
        commands = self._commands(claim)
        commands.append(command_id)
        del commands[:-most]

    def _commands(self, claim: Claim) -> list[str]:
        return self.host_commands if claim.user_id is None else self.seats[claim.user_id].commands
