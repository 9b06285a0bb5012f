from typing import Any

from rooms.options import RoomOptions

ROUNDS = 3
DRAWING_SECONDS = 75


class Options(RoomOptions, frozen=True):
    rounds: int = ROUNDS
    drawing_seconds: int = DRAWING_SECONDS
    reveal_seconds: float = 5
    # A secret of the room: no page may show it.
    words: tuple[str, ...] = ()
    only_own_words: bool = False
    # Play now made the room.
    for_everybody: bool = False


def is_standard(stored: dict[str, Any]) -> bool:
    """The defaults and anything harder. Words that a player wrote are too easy for them."""
    options = Options.read(stored)
    is_hard = options.rounds >= ROUNDS and options.drawing_seconds <= DRAWING_SECONDS
    return is_hard and not options.words


def suits_play_now(stored: dict[str, Any]) -> bool:
    """Not somebody's own room, where strangers would wait for its creator to press Start."""
    return is_standard(stored) and Options.read(stored).for_everybody
