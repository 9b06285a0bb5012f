"""Takes a pack's steps on timers, so that its host can play too, or no host is needed."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from buzzar import bluff_moderation, host_commands, protocol, storage
from buzzar.rules.bluffing import reveal_seconds
from buzzar.rules.errors import RuleError
from buzzar.rules.pack_player import AUTOPILOT_TYPING_SECONDS, PackPlayer
from rooms.exceptions import RefusalError
from rooms.languages import HOST_NAME
from rooms.models import Role
from rooms.runtime.members import Member
from rooms.runtime.timers import Timer

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

# How long each slide stays. A room without a host waits for more players before it starts.
SLIDE_SECONDS = {"join": 20, "title": 4, "round": 6, "scores": 5}
EXPLANATION_SECONDS = 4
# On the join slide, once a group is there.
READY_SECONDS = 3
# Once everybody has answered, and once the marks are on the phones.
PAUSE_SECONDS = 2


class Autopilot:
    def __init__(self, room: BuzzarRoom, player: PackPlayer) -> None:
        # When the next step is taken, if it is on a timer.
        self.due: float | None = None
        self._room = room
        self._player = player
        self._timer: Timer | None = None
        self._planned: tuple[str, float | None] = "", None

    @property
    def has_host(self) -> bool:
        return self._room.config.owner_id is not None

    def run(self, runs: bool) -> None:
        """Pauses or goes on. On the join slide, going on starts the quiz."""
        progress, quiz = self._player.progress, self._room.quiz
        progress.is_paused = not runs
        if runs and progress.autopilot and quiz.slide == "join" and self._player.action != "close":
            self._advance()
        else:
            self._room.changed()

    def plan(self) -> bool:
        """Call after any change. Returns whether `due` has changed."""
        room, seconds = self._room, self._seconds_to_wait()
        if (self._player.step, seconds) == self._planned:
            return False
        self._planned = self._player.step, seconds
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else room.after(seconds, self._advance)
        self.due = None if seconds is None else room.time() + seconds
        return True

    def _seconds_to_wait(self) -> float | None:
        room, progress = self._room, self._player.progress
        quiz, current = room.quiz, room.quiz.round
        if not progress.autopilot or progress.is_paused or quiz.finished or not room.connected:
            return None
        if current.is_open:
            are_all_in = all(
                each in current.answers or bluff_moderation.cannot_write(room, each)
                for each in room.connected
            )
            # With several options to pick, a first tap is not yet the answer.
            needs_time = current.prepared and current.prepared.needs_all
            if are_all_in and not needs_time:
                return PAUSE_SECONDS
            # A question that was open before autopilot took over may have no time limit.
            return None if current.deadline else AUTOPILOT_TYPING_SECONDS
        if self._player.action == "options":
            return None if room.time() < current.last_call_until else 0
        if self._player.action == "reveal":
            return PAUSE_SECONDS / 2 if current.marks_at is None else None
        if quiz.slide == "join" and (self.has_host or room.awaits_group):
            return None
        if quiz.slide == "join" and room.config.group_size:
            return READY_SECONDS
        is_explained = quiz.slide == "round" and current.prepared and current.prepared.explanation
        bluffs = reveal_seconds(current) if quiz.slide == "round" else 0
        return SLIDE_SECONDS[quiz.slide] + bluffs + (EXPLANATION_SECONDS if is_explained else 0)

    def _advance(self) -> None:
        room = self._room
        if room.quiz.slide == "join":
            room.save(partial(storage.mark_as_started, room.config.id))
        host = Member("autopilot", HOST_NAME, room.config.owner_id, role=Role.HOST)
        try:
            host_commands.apply_command(room, host, protocol.Advance())
        except (RefusalError, RuleError):
            self._player.progress.is_paused = True  # Its host is muted, or its history full.
        room.clock.advance()
        room.changed()
