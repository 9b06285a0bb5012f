"""What a room keeps for each library player, and how much of it outlives a restart."""

from dataclasses import dataclass, field

from msgspec import Raw, Struct

from rooms.relay.library.deck import Deck
from rooms.relay.library.dice import Dice
from rooms.relay.library.state import Patch, State
from rooms.relay.rules import EMPTY
from rooms.runtime.changes import Change

# A relay room's saved state ends with two lines: the room's state, and a `SavedHub`.
STATE_LINE, HUB_LINE = -2, -1


@dataclass(eq=False, slots=True)
class Session:
    # Its place among all who ever joined the room.
    joined: int
    last_request: int = 0
    state: State = field(default_factory=State)
    private: State = field(default_factory=State)
    dice: Dice | None = None
    # Events up to here happened before it began.
    since: int = 0
    # The last event that its client is known to have.
    seen: int = 0
    heard_at: float = 0
    hidden: bool = False
    # Unknown after a restart, until its client is back.
    reads_binary: bool = True


class SavedHub(Struct, omit_defaults=True):
    """A new field needs a default, for the rooms that were stored without it."""

    joins: int = 0
    locked_by_host: bool = False
    # By seat id: `joined`, `last_request` and `state`.
    sessions: dict[str, tuple[int, int, Raw]] = {}
    private_states: dict[str, Raw] = {}
    dice: dict[str, Dice] = {}
    decks: dict[str, Deck] = {}
    result: dict[str, int] | None = None

    def load_sessions(self) -> dict[str, Session]:
        return {
            key: Session(
                joined,
                last_request,
                State(bytes(state)),
                State(bytes(self.private_states.get(key, EMPTY))),
                self.dice.get(key),
            )
            for key, (joined, last_request, state) in self.sessions.items()
        }

    def store_sessions(self, sessions: dict[str, Session]) -> None:
        for key, session in sessions.items():
            self.sessions[key] = session.joined, session.last_request, Raw(session.state.text)
            if session.private.text != EMPTY:
                self.private_states[key] = Raw(session.private.text)
            if session.dice:
                self.dice[key] = session.dice


# The same, as changes to what is saved


def saved_request(seat: str, number: int) -> Change:
    return (HUB_LINE, "sessions", seat), {"1": number}


def saved_patch(player: str | None, patch: Patch) -> Change:
    return (STATE_LINE,) if player is None else (HUB_LINE, "sessions", player, 2), patch


def saved_private_patch(player: str, patch: Patch) -> Change:
    return (HUB_LINE, "private_states", player), patch
