"""Timed rounds: a wait, the play, and a podium, which is the next round's wait."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rooms.runtime.frames import Frames
from rooms.runtime.timers import Timer
from snake.protocol import Place, Round, player

if TYPE_CHECKING:
    from snake.room import SnakeRoom

PODIUM_SECONDS = 10
PODIUM_PLACES = 3


class Rounds:
    """Does nothing in a room without rounds."""

    def __init__(self, room: SnakeRoom) -> None:
        self._room = room
        self._timer: Timer | None = None
        self._due = 0.0
        self._number = 0
        # None during play.
        self._podium: list[Place] | None = None

    @property
    def seconds_to_wait(self) -> float:
        return 0 if self._podium is None else self._due - self._room.now()

    def start(self) -> None:
        if self._room.options.round_seconds:
            self._enter([], self._room.options.countdown, self._begin)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer, self._podium, self._number = None, None, 0
            self._room.broadcast(self.news(), self._room.pages)

    def news(self) -> Frames:
        if not self._room.options.round_seconds:
            return Frames(b"")
        if not self._timer:
            return player("round", Round(0, 0, []))
        seconds = round(self._due - self._room.now(), 2)
        return player("round", Round(self._number, seconds, self._podium))

    def _begin(self) -> None:
        self._number += 1
        for contestant in self._room.lineup.contestants.values():
            contestant.best = 0
        self._enter(None, self._room.options.round_seconds, self._end)

    def _end(self) -> None:
        room = self._room
        self._enter(self._places(), PODIUM_SECONDS, self._begin)
        room.board.clear()
        room.publish()
        for contestant in room.lineup.contestants.values():
            room.lineup.count_down(contestant)

    def _places(self) -> list[Place]:
        """By each one's best life. Equal points share a place."""
        lineup = self._room.lineup
        standings = [each for each in lineup.standings() if each.best][:PODIUM_PLACES]
        points = [each.best for each in standings]
        return [
            Place(
                points.index(each.best) + 1,
                each.member,
                lineup.contestants[each.member].member.name,
                each.best,
                computer=each.computer is not None,
            )
            for each in standings
        ]

    def _enter(self, podium: list[Place] | None, seconds: float, then: Callable[[], None]) -> None:
        room = self._room
        self._podium, self._due = podium, room.now() + seconds
        self._timer = room.after(seconds, then)
        room.broadcast(self.news(), room.pages)
