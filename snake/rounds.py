"""Timed rounds. After each, a podium is shown until the next begins."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rooms.runtime.frames import Frames
from rooms.runtime.timers import Timer
from snake.protocol import Place, Round, player

if TYPE_CHECKING:
    from snake.manager import MemberState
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

    @property
    def allows_snakes(self) -> bool:
        return True

    def dump(self) -> str:
        return ""

    def add(self, state: MemberState) -> None:
        """A member or a computer has come."""

    def remove(self, state: MemberState) -> None:
        """One is about to go."""

    def start(self) -> None:
        if self._room.options.round_seconds:
            self._enter([], self._room.options.countdown, self._begin)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer, self._podium, self._number = None, None, 0
            self._room.broadcast(self.status_frame(), self._room.pages)

    def status_frame(self) -> Frames:
        if not self._room.options.round_seconds:
            return Frames(b"")
        if not self._timer:
            return player("round", Round(0, 0, []))
        seconds = round(self._due - self._room.now(), 2)
        return player("round", Round(self._number, seconds, self._podium))

    def _begin(self) -> None:
        self._number += 1
        for state in self._room.snakes.by_member.values():
            state.best = 0
        self._enter(None, self._room.options.round_seconds, self._end)

    def _end(self) -> None:
        room = self._room
        self._enter(self._places(), PODIUM_SECONDS, self._begin)
        room.board.clear()
        room.publish()
        for state in room.snakes.by_member.values():
            room.snakes.count_down(state)

    def _places(self) -> list[Place]:
        """Ranked by each member's best life. Equal points share a place."""
        snakes = self._room.snakes
        standings = [each for each in snakes.standings() if each.best][:PODIUM_PLACES]
        points = [each.best for each in standings]
        return [
            Place(
                points.index(each.best) + 1,
                each.member,
                snakes.by_member[each.member].member.name,
                each.best,
                computer=each.computer is not None,
            )
            for each in standings
        ]

    def _enter(self, podium: list[Place] | None, seconds: float, then: Callable[[], None]) -> None:
        room = self._room
        self._podium, self._due = podium, room.now() + seconds
        self._timer = room.after(seconds, then)
        room.broadcast(self.status_frame(), room.pages)
