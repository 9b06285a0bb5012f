"""Keeps a room's pages up to date."""

from typing import Any

from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from simplecity.deltas import OVERLAYS, DeltaEncoder
from simplecity.rules import Area
from simplecity.session import Session
from simplecity.undo import UndoHistory

# Changes within this time are batched, so that a burst of edits needs only one delta.
THROTTLE_SECONDS = 0.06


class PagePublisher:
    def __init__(self, room: Room[Any], session: Session, history: UndoHistory) -> None:
        self._room, self._session, self._history = room, session, history
        self._encoder = DeltaEncoder()
        # Each page, and the overlay that it shows.
        self._pages: dict[Connection, str | None] = {}
        self._edits: dict[str, Area] = {}
        self._tiles_built: dict[str, int] = {}
        self._timer: Timer | None = None

    def add(self, page: Connection) -> None:
        self.publish()  # Update the other pages first, so that all can share one encoder.
        self._encoder.delta(self._session)
        self._pages[page] = None
        snapshot = DeltaEncoder().delta(self._session)
        snapshot |= {"welcome": True, "builders": self._tiles_built}
        snapshot["undoable"] = self._history.member_ids()
        self._room.send(page, json_frame(snapshot))

    def discard(self, page: Connection) -> None:
        self._pages.pop(page, None)

    def remove_builder(self, member: Member) -> None:
        self._tiles_built.pop(member.id, None)
        self._edits.pop(member.id, None)

    def reset_builders(self) -> None:
        self._tiles_built.clear()
        self._edits.clear()

    def show_overlay(self, page: Connection, name: str) -> None:
        self._pages[page] = name if name in OVERLAYS else None
        self._encoder.reset_overlay(name)
        self.publish_soon()

    def record_edit(self, member: Member, area: Area, tiles: int) -> None:
        self._edits[member.id] = area
        self._tiles_built[member.id] = self._tiles_built.get(member.id, 0) + tiles

    def publish_soon(self) -> None:
        if self._pages and not self._timer:
            self._timer = self._room.after(THROTTLE_SECONDS, self.publish)

    def publish(self) -> None:
        if self._timer:
            self._timer.cancel()
        edits, self._edits, self._timer = self._edits, {}, None
        if not self._pages:
            return
        delta = self._encoder.delta(self._session)
        if edits:
            delta |= {"edits": edits, "builders": {key: self._tiles_built[key] for key in edits}}
        if edits or "side" in delta:
            delta["undoable"] = self._history.member_ids()
        self._room.broadcast(json_frame(delta), self._pages)
        for name in OVERLAYS:
            viewers = [page for page, shown in self._pages.items() if shown == name]
            city = self._session.city
            if viewers and city and (overlay := self._encoder.overlay_delta(city, name)):
                self._room.broadcast(json_frame(overlay), viewers)
