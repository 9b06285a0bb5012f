"""Rounds, turns and points. Time passes only through `advance`."""

from random import Random
from typing import NamedTuple

from sketch.rules.deck import Deck
from sketch.rules.state import Exhibit, Outcome, Phase, State, Turn

MIN_PLAYERS = 2
MAX_PLAYERS = 16
CHOOSING_SECONDS = 15
# A drawer who has made no mark by then loses the turn.
IDLE_SECONDS = 25
# Somebody who reloads is waited for this long.
AWAY_SECONDS = 12
PAUSE_SECONDS = 90
# A right guess earns the first, and a share of the second for the time that is left.
BASE_POINTS = 100
SPEED_POINTS = 400
# The shares of the drawing time after which a hint comes.
HINT_TIMES = (0.4, 0.6, 0.8)
# One person with several browsers has one network.
CONTESTED_PLAYERS = 3
CONTESTED_NETWORKS = 2
MIN_RANKED_TURNS = 9
MAX_GALLERY = 24
MAX_USED_WORDS = 300
MAX_DEPARTED = 32


class Player(NamedTuple):
    connected: bool = True
    muted: bool = False
    network: str = ""


class Settings(NamedTuple):
    rounds: int
    drawing_seconds: float
    reveal_seconds: float


class Game:
    def __init__(self, state: State, settings: Settings, deck: Deck, rng: Random) -> None:
        self.state = state
        self.settings = settings
        self.deck = deck
        # Those who have a seat, in the order of their turns.
        self.players: dict[str, Player] = {}
        self._rng = rng
        self._away: dict[str, float] = {}

    @property
    def is_running(self) -> bool:
        return self.state.phase not in (Phase.WAITING, Phase.OVER)

    @property
    def hint_stage(self) -> int:
        passed = 1 - self.state.seconds_left / self.settings.drawing_seconds
        return sum(passed >= time for time in HINT_TIMES)

    def turn_in(self, *phases: Phase) -> Turn | None:
        return self.state.turn if self.state.phase in phases else None

    def knows_secret(self, player: str) -> bool:
        """Whether they know a word, or the choices, that others must not learn yet."""
        turn = self.turn_in(Phase.CHOOSING, Phase.DRAWING)
        return turn is not None and (player == turn.drawer or player in turn.gains)

    def leaderboard_score(self, player: str) -> tuple[int, bool]:
        """Points per turn, so that a large room has no advantage, and whether it may be ranked."""
        state = self.state
        if ranked := state.ranked_points.get(player, 0):
            return ranked // max(state.turns_played, MIN_RANKED_TURNS), True
        return state.points.get(player, 0) // max(state.turns_played, 1), False

    # What players do

    def start(self) -> None:
        old = self.state
        self.state = State(turn_number=old.turn_number, used_words=old.used_words, round=1)
        if old.phase is Phase.WAITING:
            self.state.points = old.points  # A room of an earlier release can have some.
        self._next_turn()

    def choose(self, index: int) -> None:
        if turn := self.turn_in(Phase.CHOOSING):
            turn.word, turn.choices = turn.choices[index], []
            self.state.used_words = [*self.state.used_words, turn.word][-MAX_USED_WORDS:]
            self._enter(Phase.DRAWING, self.settings.drawing_seconds)

    def guess_right(self, player: str) -> None:
        if (turn := self.turn_in(Phase.DRAWING)) and not self.knows_secret(player):
            share = self.state.seconds_left / self.settings.drawing_seconds
            self._award(turn, player, BASE_POINTS + round(SPEED_POINTS * share))

    def give_up(self) -> None:
        if turn := self.turn_in(Phase.DRAWING):
            self._end_turn(turn, Outcome.GAVE_UP)

    def forget(self, player: str) -> None:
        """For one who was removed: their points and pictures go with them."""
        state = self.state
        state.points.pop(player, None)
        state.ranked_points.pop(player, None)
        state.gallery = [each for each in state.gallery if each.drawer != player]
        if state.turn and state.turn.drawer == player:
            state.turn.has_picture = False

    # What time and absence do

    def advance(self, seconds: float) -> None:
        """Also call it, with no time, after `players` has changed or a player has acted."""
        state = self.state
        # With nobody connected the game stands still, as it does while the server restarts.
        if self.is_running and not any(each.connected for each in self.players.values()):
            seconds = 0
        state.seconds_left = max(0, state.seconds_left - seconds)
        away = [key for key, player in self.players.items() if not player.connected]
        self._away = {key: self._away.get(key, 0) + seconds for key in away}

        if turn := self.turn_in(Phase.CHOOSING):
            if not self._can_draw(turn.drawer):
                if len(self._present()) < MIN_PLAYERS:
                    state.drawers.pop()  # The game pauses for them, so they keep their turn.
                self._next_turn()
            elif not state.seconds_left:
                self.choose(0)
        elif turn := self.turn_in(Phase.DRAWING):
            if outcome := self._outcome(turn):
                self._end_turn(turn, outcome)
        elif state.phase is Phase.PAUSED or (self.turn_in(Phase.REVEAL) and not state.seconds_left):
            self._next_turn()

    def _present(self) -> list[str]:
        return [key for key in self.players if self._away.get(key, 0) < AWAY_SECONDS]

    def _can_draw(self, player: str) -> bool:
        """A picture can hold writing, so a mute applies to it."""
        return player in self._present() and not self.players[player].muted

    def _outcome(self, turn: Turn) -> Outcome | None:
        passed = self.settings.drawing_seconds - self.state.seconds_left
        guessing = set(self._present()) - {turn.drawer, *turn.gains}
        if turn.gains and not guessing:
            return Outcome.ALL_GUESSED
        if not self._can_draw(turn.drawer) or (passed >= IDLE_SECONDS and not turn.has_picture):
            return Outcome.NO_DRAWER
        if not self.state.seconds_left or len(self.players) < MIN_PLAYERS:
            return Outcome.TIME_UP
        return None

    def _end_turn(self, turn: Turn, outcome: Outcome) -> None:
        state = self.state
        turn.outcome = outcome
        state.turns_played += 1
        if turn.gains and (turn.drawer in self.players or turn.drawer in state.points):
            guessers = {*self._present(), *turn.gains} - {turn.drawer}
            self._award(turn, turn.drawer, sum(turn.gains.values()) // len(guessers))
        if self._is_contested():
            for player in turn.gains.keys() & state.points.keys():
                state.ranked_points[player] = (
                    state.ranked_points.get(player, 0) + turn.gains[player]
                )
        if turn.has_picture:
            exhibit = Exhibit(state.turn_number, turn.drawer, turn.word)
            state.gallery = [*state.gallery, exhibit][-MAX_GALLERY:]
        self._enter(Phase.REVEAL, self.settings.reveal_seconds)

    def _is_contested(self) -> bool:
        networks = [self.players[key].network for key in self._present()]
        return len(networks) >= CONTESTED_PLAYERS and len(set(networks)) >= CONTESTED_NETWORKS

    def _award(self, turn: Turn, player: str, points: int) -> None:
        turn.gains[player] = points
        self.state.points[player] = self.state.points.get(player, 0) + points

    def _next_turn(self) -> None:
        state = self.state
        state.turn = None
        self._forget_departed()
        if len(self.players) < MIN_PLAYERS or self._is_complete():
            self._end()
        elif len(self._present()) < MIN_PLAYERS:
            if state.phase is not Phase.PAUSED:
                self._enter(Phase.PAUSED, PAUSE_SECONDS)
            elif not state.seconds_left:
                self._end()
        else:
            if not self._next_drawer():
                state.round, state.drawers = state.round + 1, []
            self._begin_turn()

    def _is_complete(self) -> bool:
        state = self.state
        # Somebody who is away keeps their last turn only if the game cannot go on without them.
        waiting = self.players if len(self._present()) < MIN_PLAYERS else self._present()
        due = [key for key in waiting if key not in state.drawers and not self.players[key].muted]
        return state.round >= self.settings.rounds and (
            not due or len(state.drawers) >= MAX_PLAYERS
        )

    def _next_drawer(self) -> str | None:
        drawers = self.state.drawers
        due = [key for key in self.players if key not in drawers and self._can_draw(key)]
        due.sort(key=lambda key: not self.players[key].connected)
        # Newcomers must not make a round endless.
        return due[0] if due and len(drawers) < MAX_PLAYERS else None

    def _begin_turn(self) -> None:
        state = self.state
        if not (drawer := self._next_drawer()):
            self._end()  # Everybody is muted.
            return
        state.drawers.append(drawer)
        state.turn_number += 1
        choices = self.deck.deal(state.used_words, self._rng)
        state.turn = Turn(drawer, choices, self._rng.getrandbits(32))
        self._enter(Phase.CHOOSING, CHOOSING_SECONDS)

    def _end(self) -> None:
        """The countdown gives everybody a look at the results before another game can start."""
        self._enter(Phase.OVER, self.settings.reveal_seconds)

    def _enter(self, phase: Phase, seconds: float) -> None:
        self.state.phase, self.state.seconds_left = phase, seconds

    def _forget_departed(self) -> None:
        points = self.state.points
        departed = sorted(points.keys() - self.players.keys(), key=lambda key: (-points[key], key))
        for player in departed[MAX_DEPARTED:]:
            self.forget(player)
