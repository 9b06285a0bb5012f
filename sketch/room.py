"""Connects Sketch's rules to a room's members."""

from collections import defaultdict
from functools import partial
from random import Random

import msgspec

from rooms.addresses import address_group
from rooms.moderation.policy import policy
from rooms.runtime.frames import json_frame
from rooms.runtime.hooks import ChatLimit
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from rooms.runtime.waiting_room import check_start
from rooms.transport.close_codes import DisconnectReason
from sketch import protocol, queries
from sketch.built_in_words import built_in_words, word_language
from sketch.drawing import Drawing
from sketch.options import Options
from sketch.rules.deck import Deck
from sketch.rules.game import MIN_PLAYERS, Game, Player, Settings
from sketch.rules.state import Phase, State
from sketch.rules.words import Verdict

# How often new marks are stored, and hints and absences are looked at.
TICK_SECONDS = 1
# The game stands still while nobody is connected, perhaps with next to no time left.
MIN_TIMER_SECONDS = 0.05


def language_of(connection: Connection | None) -> str:
    query = connection and connection.client.query
    return word_language(query.get("language", "") if query else "")


class SketchRoom(Room[protocol.PageCommand]):
    state_version = 3
    seat_seconds = 120
    # A second tab would show a guesser the word.
    seats_per_player = 1
    chat_limit = ChatLimit(burst=8, seconds=0.7)

    def load(self, state: str) -> None:
        options = Options.read(self.config.options)
        settings = Settings(options.rounds, options.drawing_seconds, options.reveal_seconds)
        deck = Deck(built_in_words(), options.words, options.only_own_words)
        self.game = Game(msgspec.json.decode(state or "{}", type=State), settings, deck, Random())
        self.drawing = self._new_drawing()
        if self.game.state.turn:
            self.drawing.load()
        # Of all who have been here, since a page that comes back is sent the chat.
        self._languages: set[str] = set()
        self._timer: Timer | None = None
        self._phase = self.game.state.phase
        self._progress = self._read_progress()

    def dump(self) -> str:
        return msgspec.json.encode(self.game.state).decode()

    def on_start(self) -> None:
        self._updated_at = self.now()
        self._update()

    def on_dispose(self) -> None:
        self.drawing.store()
        if self.game.is_running:
            self.save()

    # Members

    def on_join(self, member: Member) -> None:
        self.save()  # A room without state forgets its seats in a restart.
        self._welcome(member.connection)
        self._update(show=True)

    def on_resume(self, member: Member) -> None:
        self._welcome(member.connection)
        self._update(show=True)

    def on_watch(self, connection: Connection) -> None:
        self._welcome(connection)
        self._update()
        self._show([connection])

    def on_drop(self, member: Member) -> None:
        self._update(show=True)

    def on_leave(self, member: Member) -> None:
        if member.disconnect_reason is DisconnectReason.REMOVED:
            self.game.forget(member.id)
            self.save()
            if (turn := self.game.state.turn) and turn.drawer == member.id:
                self.drawing = self._new_drawing()
                self.drawing.send(list(self.connections), is_open=False)
        self._update(show=True)

    def on_rename(self, member: Member) -> None:
        self._update(show=True)

    def on_stall(self) -> None:
        self._update(show=True)

    def on_group_ready(self) -> None:
        self._update()

    def _welcome(self, connection: Connection | None) -> None:
        if connection:
            self._languages.add(language_of(connection))
            is_open = self.game.turn_in(Phase.CHOOSING, Phase.DRAWING) is not None
            self.drawing.send([connection], is_open=is_open)

    # Input

    def on_message(self, connection: Connection, command: protocol.PageCommand) -> None:
        game, member = self.game, connection.member
        if not isinstance(command, protocol.Draw):
            self._update()
        if command.turn != game.state.turn_number:
            return
        turn = game.state.turn
        if isinstance(command, protocol.Start):
            if not (game.is_running or game.state.seconds_left or self.config.group_size):
                check_start(self, member, MIN_PLAYERS)
                game.start()
        elif not (member and turn and turn.drawer == member.id):
            return
        elif isinstance(command, protocol.Choose):
            game.choose(command.index)
        elif isinstance(command, protocol.GiveUp):
            game.give_up()
        else:
            if game.state.phase is Phase.DRAWING and command.marks and not is_muted(member):
                turn.has_picture = True
                self.drawing.add(connection, command)
            return
        self._update()

    def intercept_chat(self, member: Member, text: str) -> bool:
        self._update()
        game = self.game
        if game.knows_secret(member.id):
            self.hear(member, text)
            knowing = [each for each in self.connections if self._viewer(each).knows_secret]
            self.broadcast(json_frame(protocol.Aside(member.id, member.name, text)), knowing)
            return True
        if not (turn := game.turn_in(Phase.DRAWING)):
            return False
        verdict = game.deck[turn.word].judge(text, language_of(member.connection), self._languages)
        if verdict is Verdict.RIGHT and self.members.get(member.id) is member:
            game.guess_right(member.id)
            self._update()
        elif verdict is not Verdict.WRONG and member.connection:
            self.send(member.connection, json_frame(protocol.Close(member.connection.message_id)))
        return verdict is not Verdict.WRONG

    # Moving on

    def _update(self, show: bool = False) -> None:
        """Brings the game up to now, and stores and announces whatever has changed."""
        game, now = self.game, self.now()
        game.players = {key: as_player(member) for key, member in self.members.items()}
        game.advance(now - self._updated_at)
        if self._starts_itself():
            game.start()
        self._updated_at = now
        if (progress := self._read_progress()) != self._progress:
            self._progress, show = progress, True
            self._save_progress()
            self._stop_timer()
        if show:
            self._show(list(self.connections))
        self._set_timer()

    def _starts_itself(self) -> bool:
        is_ready = self.config.group_size > 0 and not self.awaits_group
        is_waiting = self.game.state.phase is Phase.WAITING
        return is_ready and is_waiting and len(self.members) >= MIN_PLAYERS

    def _read_progress(self) -> object:
        state = self.game.state
        hints = state.phase is Phase.DRAWING and self.game.hint_stage
        guesses = state.turn and len(state.turn.gains)
        return state.turn_number, state.phase, hints, guesses, state.seconds_left > 0

    def _save_progress(self) -> None:
        state = self.game.state
        self.save()
        self.drawing.store()
        if self.drawing.turn != state.turn_number:
            self.drawing = self._new_drawing()
            turns = [each.turn for each in state.gallery]
            self.save(partial(queries.keep_pictures, self.config.id, turns))
        if state.phase is Phase.OVER and self._phase is not Phase.OVER:
            self._save_results()
        self._phase = state.phase

    def _save_results(self) -> None:
        points = dict.fromkeys(self.members, 0) | self.game.state.points
        self.save_result(points)
        for key, member in self._known_members().items():
            score, ranked = self.game.leaderboard_score(key)
            if score:
                self.save_score(member, score, ranked=ranked)

    def _set_timer(self) -> None:
        """One that is running stays, or a flood of messages could put it off for ever."""
        left = self.game.state.seconds_left
        if not self._timer and (self.game.is_running or left):
            seconds = min(left, TICK_SECONDS) or TICK_SECONDS
            self._timer = self.after(max(seconds, MIN_TIMER_SECONDS), self._tick)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _tick(self) -> None:
        self._timer = None
        self._update()
        self.drawing.store()

    def _new_drawing(self) -> Drawing:
        state = self.game.state
        return Drawing(self, state.turn_number, state.turn.drawer if state.turn else "")

    # Output

    def _known_members(self) -> dict[str, Member]:
        return {member.id: member for member in reversed(self.seating.departed)} | self.members

    def _viewer(self, connection: Connection) -> protocol.Viewer:
        member = connection.member
        knows_secret = member is not None and self.game.knows_secret(member.id)
        return protocol.Viewer(language_of(connection), knows_secret)

    def _show(self, connections: list[Connection]) -> None:
        names = {key: member.name for key, member in self._known_members().items()}
        audiences = defaultdict(list)
        for connection in connections:
            audiences[self._viewer(connection)].append(connection)
        for viewer, audience in audiences.items():
            view = protocol.view_for(viewer, self.game, names, bool(self.config.group_size))
            self.broadcast(json_frame(view), audience)


def is_muted(member: Member) -> bool:
    return policy.find_mute(member.player_id, member.id) is not None


def as_player(member: Member) -> Player:
    return Player(member.connection is not None, is_muted(member), address_group(member.address))
