"""Sketch's messages, and what each viewer may know. Guesses are lines of the room's chat."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from sketch.rules.deck import CHOICES
from sketch.rules.game import MIN_PLAYERS, Game
from sketch.rules.picture import Mark
from sketch.rules.state import Outcome, Phase
from sketch.rules.words import hint

MAX_BYTES = 32 * 1024


class Message(Struct, tag_field="type", tag=str.lower):
    pass


class Command(Message):
    """From a page. It is ignored unless `turn` is still the room's."""

    turn: int


class Start(Command):
    pass


class Choose(Command):
    index: Annotated[int, Meta(ge=0, lt=CHOICES)]


class GiveUp(Command):
    pass


class Draw(Command):
    """The marks from position `at` on. The room passes it on to the others."""

    at: Annotated[int, Meta(ge=0)]
    marks: list[Mark]


PageCommand = Start | Choose | GiveUp | Draw


class Picture(Message):
    """All of it, for a page that has just come or is out of step."""

    turn: int
    marks: list[Mark]
    # Nothing can be added, so the drawer's page drops whatever else it has.
    is_final: bool


class Close(Message):
    """A line was kept from the chat. Its writer's page knows the text by the request's id."""

    request: str | None


class Aside(Message):
    """A chat line among those who know the word."""

    id: str
    name: str
    text: str


class PlayerView(Struct):
    id: str
    # Empty for somebody whom the room no longer remembers.
    name: str
    points: int


class ExhibitView(Struct):
    turn: int
    drawer: str
    name: str
    word: str


class View(Message, kw_only=True):
    phase: Phase
    seconds: float
    turn: int
    round: int
    rounds: int
    drawing_seconds: float
    min_players: int
    # A group's room starts by itself, and only once.
    is_for_group: bool
    # The best first.
    players: list[PlayerView]
    drawer: str | None = None
    gains: dict[str, int] = {}
    outcome: Outcome | None = None
    choices: list[str] = []
    word: str = ""
    hint: list[str] = []
    gallery: list[ExhibitView] = []


class Viewer(NamedTuple):
    language: str
    knows_secret: bool


def view_for(viewer: Viewer, game: Game, names: Mapping[str, str], is_for_group: bool) -> View:
    """The only place where a word is put into a message."""
    state, language = game.state, viewer.language
    points = dict.fromkeys(game.players, 0) | state.points
    players = [PlayerView(key, names.get(key, ""), each) for key, each in points.items()]
    view = View(
        phase=state.phase,
        seconds=round(state.seconds_left, 2),
        turn=state.turn_number,
        round=state.round,
        rounds=game.settings.rounds,
        drawing_seconds=game.settings.drawing_seconds,
        min_players=MIN_PLAYERS,
        is_for_group=is_for_group,
        players=sorted(players, key=lambda player: -player.points),
    )
    if state.phase is Phase.OVER:
        for each in state.gallery:
            word = game.deck[each.word].name(language).shown
            view.gallery.append(
                ExhibitView(each.turn, each.drawer, names.get(each.drawer, ""), word)
            )
    if not (turn := state.turn):
        return view
    view.drawer, view.gains, view.outcome = turn.drawer, turn.gains, turn.outcome
    if state.phase is Phase.CHOOSING:
        if viewer.knows_secret:
            view.choices = [game.deck[each].name(language).shown for each in turn.choices]
        return view
    word = game.deck[turn.word].name(language).shown
    if viewer.knows_secret or state.phase is Phase.REVEAL:
        view.word = word
    else:
        view.hint = hint(word, game.hint_stage, turn.hint_seed)
    return view
