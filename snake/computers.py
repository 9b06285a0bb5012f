"""The computer snakes that fill a quiet room."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rooms.runtime.members import Member
from snake.lineup import Contestant

if TYPE_CHECKING:
    from snake.room import SnakeRoom

# The scores at which they stop growing: a ladder for a person to climb, on a board with room.
APPETITES = {"Cobra": 25, "Adder": 3, "Krait": 10, "Boa": 45, "Mamba": 17, "Python": 70}
# Past the colours of the few people that they share a room with.
FIRST_COLOUR = 7


class Computers:
    def __init__(self, room: SnakeRoom) -> None:
        self._room = room
        self._playing: list[Contestant] = []

    @property
    def snake_ids(self) -> list[int]:
        return [each.snake_id for each in self._playing if each.snake_id is not None]

    def fill(self, wanted: int) -> None:
        """The one with the least to lose gives way first."""
        room = self._room
        while len(self._playing) > max(0, wanted):
            leaver = min(self._playing, key=lambda each: room.board.score(each.snake_id or 0))
            self._playing.remove(leaver)
            room.lineup.remove(leaver.member.id)
        for number, (name, appetite) in enumerate(APPETITES.items()):
            member = Member(f"computer-{number}", name, colour=FIRST_COLOUR + number)
            if len(self._playing) < wanted and member.id not in room.lineup.contestants:
                self._playing.append(computer := Contestant(member, appetite))
                room.lineup.add(computer)
                if room.rounds.seconds_to_wait:
                    room.lineup.count_down(computer)
                else:
                    room.lineup.spawn(computer)
