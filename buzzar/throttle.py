"""Limits how often a quiz sends its changes."""

from collections.abc import Callable
from math import inf
from typing import Any

from rooms.runtime.room import Room


class Throttle:
    """The first request is met at once, and those that follow it closely are met together."""

    def __init__(self, room: Room[Any], action: Callable[[], float]) -> None:
        """`action` returns the seconds that must pass before it runs again."""
        self.is_due = False
        self._room = room
        self._action = action
        self._not_before = -inf

    @property
    def wait(self) -> float:
        return max(0.0, self._not_before - self._room.now())

    def request(self) -> None:
        if self.is_due:
            return
        if wait := self.wait:
            self.is_due = True
            self._room.after(wait, self._act)
        else:
            self._act()

    def _act(self) -> None:
        self.is_due = False
        self._not_before = self._room.now() + self._action()
