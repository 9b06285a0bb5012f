"""What the parts of one running room share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from rooms.envelope import Notice
from rooms.messages import Params
from rooms.runtime.config import RoomConfig
from rooms.runtime.hooks import Hooks
from rooms.runtime.members import Connection, Member
from rooms.runtime.output import Output
from rooms.runtime.store import RoomStore
from rooms.runtime.timers import Timers
from rooms.transport.close_codes import CloseCode
from rooms.transport.framing import json_frame


@dataclass(eq=False)
class RoomContext:
    config: RoomConfig
    output: Output
    timers: Timers
    store: RoomStore
    # Called whenever somebody comes or goes.
    occupancy_changed: Callable[[], None]
    stop: Callable[[CloseCode, Params], None]
    set_locked: Callable[[bool], None]
    hooks: Hooks[Any] = field(init=False)
    awaits_group: bool = False
    # Those who have a seat, and those who do not.
    members: dict[str, Member] = field(default_factory=dict)
    watchers: dict[str, Member] = field(default_factory=dict)
    connections: dict[Connection, None] = field(default_factory=dict)

    def everybody(self) -> list[Member]:
        return [*self.members.values(), *self.watchers.values()]

    def is_owner(self, player_id: int | None) -> bool:
        return player_id is not None and player_id == self.config.owner_id

    def notify(self, connections: Iterable[Connection], notice: Notice) -> None:
        for_pages = json_frame(notice)
        for each in connections:
            frames = for_pages if each.client.is_page else self.hooks.format_notice(each, notice)
            if frames:
                self.output.send((each,), frames, at_once=True)
