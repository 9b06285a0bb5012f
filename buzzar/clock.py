"""A quiz's time of day, and what falls due on it. A countdown runs only while the room does."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from rooms.runtime.timers import Timer

if TYPE_CHECKING:
    from buzzar.room import BuzzarRoom

# A countdown is saved this often, so a crash adds no more than that to it.
SAVE_SECONDS = 1
# Phones need this long to connect again and send what they hold.
RECONNECT_SECONDS = 10
# Delays below this are noise, and not worth holding a buzz for.
NEGLIGIBLE_SECONDS = 0.003
# Phones that all hear of an opening within this time open together anyway.
TOGETHER_SECONDS = 0.015
# For storing an opening, and sending it to a crowd.
OPENING_MARGIN_SECONDS = 0.05


class QuizClock:
    def __init__(self, room: BuzzarRoom) -> None:
        self._room = room
        self._epoch = time.time() - room.now()
        self._timer: Timer | None = None

    def time(self) -> float:
        """It jumps only in `catch_up`."""
        return self._epoch + self._room.now()

    def start(self) -> None:
        room = self._room
        if room.state.saved_at is not None:
            room.quiz.round.postpone(room.state.saved_at, self.time(), RECONNECT_SECONDS)
        room.every(SAVE_SECONDS, self.save_countdown)
        self._on_timer()

    def catch_up(self) -> float:
        """Moves on to the time of day after a stall, and returns the seconds that it skipped."""
        stopped_at, self._epoch = self.time(), time.time() - self._room.now()
        skipped = self.time() - stopped_at
        self._room.quiz.round.postpone(stopped_at, self.time(), min(skipped, RECONNECT_SECONDS))
        self.advance()
        return skipped

    def save_countdown(self) -> None:
        # As of the last save, or a restart would take one that has ended since for running.
        if self._room.quiz.round.is_counting_down(self._room.state.saved_at or 0):
            self._room.save()

    def open_together(self, now: float) -> None:
        """Puts off the buzzers that have just opened, until the slowest phone can have heard."""
        quiz, subscribers = self._room.quiz, self._room.subscribers
        if quiz.round.type != "Buzz" or not quiz.credits_lag:
            return
        if (delay := subscribers.longest_delay_to_phones()) > TOGETHER_SECONDS:
            wait = subscribers.seconds_to_next_update()
            quiz.round.delay_opening(now, wait + delay + OPENING_MARGIN_SECONDS)

    def advance(self) -> bool:
        """Does what is due, sets the timer for what is not, and says whether anything was."""
        room, now = self._room, self.time()
        current = room.quiz.round
        hold = room.subscribers.longest_delay(with_credit=room.quiz.credits_lag)
        has_changed = current.settle(now - hold if hold > NEGLIGIBLE_SECONDS else math.inf)
        if current.deadline and current.deadline <= now:
            current.close(now)
            has_changed = True
        marks_at = current.marks_at
        if marks_at is not None and marks_at <= now:
            room.controller.mark_automatically(now)
            has_changed, marks_at = True, None
        waiting = current.first_waiting
        due = [each for each in (current.deadline, marks_at, waiting and waiting.at + hold) if each]
        if self._timer:
            self._timer.cancel()
        # A millisecond late, so that rounding cannot make it fire just too early.
        self._timer = room.after(min(due) - now + 0.001, self._on_timer) if due else None
        return has_changed

    def _on_timer(self) -> None:
        if self.advance():
            self._room.changed()
