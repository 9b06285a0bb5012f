"""Keeps a room's pages up to date."""

from typing import Any

from rooms.runtime.frames import json_frame
from rooms.runtime.members import Connection, Member
from rooms.runtime.room import Room
from rooms.runtime.timers import Timer
from simplecity.feed import OVERLAYS, Feed
from simplecity.rules import Area
from simplecity.session import Session

# Changes within this time are told together, so that a burst of edits costs one look at the map.
THROTTLE_SECONDS = 0.06


class Pages:
    def __init__(self, room: Room[Any], session: Session) -> None:
        self._room, self._session = room, session
        self._feed = Feed()
        # Each page, and the overlay that it shows.
        self._pages: dict[Connection, str | None] = {}
        self._sites: dict[str, Area] = {}
        self._tiles_built: dict[str, int] = {}
        self._timer: Timer | None = None

    def add(self, page: Connection) -> None:
        self.publish()  # The others catch up first, so that one feed serves all from here on.
        self._feed.news(self._session)
        self._pages[page] = None
        whole = Feed().news(self._session) | {"welcome": True, "builders": self._tiles_built}
        self._room.send(page, json_frame(whole))

    def discard(self, page: Connection) -> None:
        self._pages.pop(page, None)

    def forget_builder(self, member: Member) -> None:
        self._tiles_built.pop(member.id, None)
        self._sites.pop(member.id, None)

    def show_overlay(self, page: Connection, name: str) -> None:
        self._pages[page] = name if name in OVERLAYS else None
        self._feed.forget_overlay(name)
        self.publish_soon()

    def note_work(self, member: Member, area: Area, tiles: int) -> None:
        self._sites[member.id] = area
        self._tiles_built[member.id] = self._tiles_built.get(member.id, 0) + tiles

    def publish_soon(self) -> None:
        if self._pages and not self._timer:
            self._timer = self._room.after(THROTTLE_SECONDS, self.publish)

    def publish(self) -> None:
        if self._timer:
            self._timer.cancel()
        sites, self._sites, self._timer = self._sites, {}, None
        if not self._pages:
            return
        news = self._feed.news(self._session)
        if sites:
            news |= {"sites": sites, "builders": {key: self._tiles_built[key] for key in sites}}
        self._room.broadcast(json_frame(news), self._pages)
        for name in OVERLAYS:
            viewers = [page for page, shown in self._pages.items() if shown == name]
            city = self._session.city
            if viewers and city and (overlay := self._feed.overlay_news(city, name)):
                self._room.broadcast(json_frame(overlay), viewers)
