"""The one round that a group plays. Its scores and its clock survive a restart."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from rooms.results import places
from rooms.runtime.frames import Frames
from snake.protocol import Place, Round, player
from snake.rounds import PODIUM_PLACES, Rounds

if TYPE_CHECKING:
    from snake.manager import MemberState
    from snake.room import SnakeRoom

SAVE_SECONDS = 1


class Progress(msgspec.Struct):
    seconds_left: float
    # Each member's best life, by id. Those who have left keep theirs.
    best: dict[str, int] = {}
    is_over: bool = False


class GroupRound(Rounds):
    """The board is not saved, so after a restart everybody goes on with a new snake."""

    def __init__(self, room: SnakeRoom, state: str) -> None:
        super().__init__(room)
        self._progress = Progress(room.options.round_seconds)
        if state:
            self._progress = msgspec.json.decode(state, type=Progress)

    @property
    def allows_snakes(self) -> bool:
        return not (self._room.awaits_group or self._progress.is_over)

    def dump(self) -> str:
        self._update_progress()
        return msgspec.json.encode(self._progress).decode()

    def add(self, state: MemberState) -> None:
        state.best = self._progress.best.get(state.member.id, 0)

    def remove(self, state: MemberState) -> None:
        self._update_progress()
        if self.allows_snakes and not state.is_computer and not self._room.members:
            self._end()

    def start(self) -> None:
        if self.allows_snakes and not self._timer:
            self._enter([], self._room.options.countdown, self._begin)

    def stop(self) -> None:
        """It has ended with its last member."""

    def status_frame(self) -> Frames:
        if self._progress.is_over:
            return player("round", Round(1, 0, self._places()))
        return super().status_frame()

    def _begin(self) -> None:
        self._number = 1
        self._enter(None, self._progress.seconds_left, self._end)
        self._room.every(SAVE_SECONDS, self._save)

    def _save(self) -> None:
        if not self._progress.is_over:
            self._room.save_in_background()

    def _update_progress(self) -> None:
        if self.allows_snakes:
            self._progress.best |= {e.member: e.best for e in self._room.snakes.standings()}
            if self._timer and self._podium is None:
                self._progress.seconds_left = max(0, self._due - self._room.now())

    def _end(self) -> None:
        room = self._room
        self._update_progress()
        self._progress.is_over = True
        if self._timer:
            self._timer.cancel()
        room.save_result(self._progress.best)
        room.broadcast(self.status_frame(), room.pages)
        room.board.clear()
        room.publish()

    def _places(self) -> list[Place]:
        """Of those who are still here."""
        best, here = self._progress.best, self._room.snakes.by_member
        podium = [
            Place(place, key, here[key].member.name, best[key], here[key].is_computer)
            for key, place in places(best).items()
            if key in here and best[key]
        ]
        return sorted(podium, key=lambda each: each.rank)[:PODIUM_PLACES]
