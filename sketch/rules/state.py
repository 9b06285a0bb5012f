"""What a room stores of its game. Players are member ids."""

from enum import StrEnum

from msgspec import Struct

from sketch.rules.deck import WordId


class Phase(StrEnum):
    WAITING = "waiting"
    CHOOSING = "choosing"
    DRAWING = "drawing"
    REVEAL = "reveal"
    # Between two turns, while too few players are connected.
    PAUSED = "paused"
    OVER = "over"


class Outcome(StrEnum):
    """Why a turn ended."""

    ALL_GUESSED = "all_guessed"
    TIME_UP = "time_up"
    GAVE_UP = "gave_up"
    # Left, was muted, or drew nothing.
    NO_DRAWER = "no_drawer"


class Turn(Struct):
    drawer: str
    choices: list[WordId]
    hint_seed: int
    word: WordId = ""
    has_picture: bool = False
    # In the order of the right guesses. The drawer's is added at the end.
    gains: dict[str, int] = {}
    outcome: Outcome | None = None


class Exhibit(Struct):
    """A picture in the gallery."""

    turn: int
    drawer: str
    word: WordId


class State(Struct):
    phase: Phase = Phase.WAITING
    seconds_left: float = 0
    # It counts on through all of a room's games, so a late message cannot meet another turn.
    turn_number: int = 0
    turn: Turn | None = None
    round: int = 0
    # Who has had their turn in this round.
    drawers: list[str] = []
    turns_played: int = 0
    # Also of players who have left, since they may come back.
    points: dict[str, int] = {}
    # The part that was won in contested turns.
    ranked_points: dict[str, int] = {}
    used_words: list[WordId] = []
    gallery: list[Exhibit] = []
