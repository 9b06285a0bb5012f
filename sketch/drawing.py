"""The picture of the current turn: passes its marks on at once, and stores them in batches."""

from functools import partial
from typing import Any

import msgspec

from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection
from rooms.runtime.room import Room
from sketch import protocol, queries
from sketch.rules.picture import Mark, Picture


class Drawing:
    def __init__(self, room: Room[Any], turn: int, drawer: str = "") -> None:
        self.turn = turn
        self._room = room
        self._drawer = drawer
        self._picture = Picture()
        self._stored = 0

    def load(self) -> None:
        """Runs in a thread."""
        stored = queries.read_picture(self._room.config.id, self.turn)
        self._picture = Picture(msgspec.json.decode(stored, type=list[Mark]))
        self._stored = len(self._picture.marks)

    def add(self, sender: Connection, draw: protocol.Draw) -> None:
        """Marks that are sent again after a lost connection are added only once."""
        count = len(self._picture.marks)
        if self._picture.is_full:
            return
        if draw.at <= count and (added := self._picture.add(draw.marks[count - draw.at :])):
            others = [each for each in self._room.connections if each is not sender]
            message = protocol.Draw(self.turn, count, added)
            self._room.broadcast(json_frame(message), others, at_once=True)
        if draw.at > count or self._picture.is_full:
            self.send([sender], is_open=True)

    def send(self, to: list[Connection], *, is_open: bool) -> None:
        is_final = self._picture.is_full or not is_open
        message = protocol.Picture(self.turn, self._picture.marks, is_final)
        self._room.broadcast(json_frame(message), to)

    def store(self) -> None:
        """If a crash loses the last batch, the drawer's page sends it again."""
        if marks := self._picture.marks[self._stored :]:
            self._stored += len(marks)
            self._room.save(partial(queries.add_marks, self._drawer, self.turn, marks))
