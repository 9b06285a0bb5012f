"""The one interpreter of commands: for standard input, a socket's own city and a shared room.

It keeps no clock. Its owner calls `tick` every `interval` seconds.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from simplecity import protocol
from simplecity.protocol import Numbering, Request, as_json
from simplecity.rules import Area, City, RuleError, SavedCity, Zone

# One tick a second.
DEFAULT_SPEED = 100
MAX_SERVER_SPEED = 1000
NUMBER = re.compile("[0-9]+")


class Access(IntEnum):
    WATCHER = 0
    BUILDER = 1
    OWNER = 2


class Edit(NamedTuple):
    """What one command changed on the map."""

    area: Area
    # Negative for an undo.
    tiles: int


class Outcome(NamedTuple):
    reply: str | None = None
    # Whether there is something new to save.
    changed: bool = False
    edit: Edit | None = None
    shuts_down: bool = False


CHANGED = Outcome(changed=True)


class SavedSession(Struct):
    city: SavedCity | None
    next_seed: int
    paused: bool
    speed: int


class Session:
    def __init__(
        self,
        side: int,
        seed: int,
        numbering: Numbering = protocol.DOCUMENT,
        max_speed: int = MAX_SERVER_SPEED,
    ) -> None:
        self.side, self.next_seed = side, seed
        self.numbering, self.max_speed = numbering, max_speed
        self.city: City | None = None
        self.paused = False
        self.speed = DEFAULT_SPEED

    def saved(self) -> SavedSession:
        city = self.city.saved() if self.city else None
        return SavedSession(city, self.next_seed, self.paused, self.speed)

    def restore(self, saved: SavedSession) -> None:
        self.city = City.restored(saved.city) if saved.city else None
        self.next_seed, self.paused, self.speed = saved.next_seed, saved.paused, saved.speed

    @property
    def interval(self) -> float | None:
        """None while the city is paused or there is none."""
        return DEFAULT_SPEED / self.speed if self.city and not self.paused else None

    @property
    def running(self) -> City:
        if self.city is None:
            raise RuleError("no game is running: send startGame first")
        return self.city

    def tick(self) -> None:
        self.running.tick()

    def tick_line(self) -> str:
        return protocol.tick_line(self.running, self.numbering)

    def answer(self, request: Request, access: Access = Access.OWNER) -> Outcome:
        try:
            command = find_command(request)
            if access < command.access:
                raise RuleError(NOT_ALLOWED[command.access])
            return command.run(self, *read_numbers(request, command))
        except RuleError as error:
            return Outcome(protocol.error(error))

    # The commands

    def start_game(self) -> Outcome:
        if self.city:
            raise RuleError("a game is already running")
        self.city = City(self.side, self.next_seed)
        self.next_seed += 1
        return Outcome(protocol.STARTING, changed=True)

    def quit_game(self) -> Outcome:
        if not self.city:
            raise RuleError("no game is running")
        self.city, self.paused, self.speed = None, False, DEFAULT_SPEED
        return Outcome(protocol.QUITTING, changed=True)

    def shut_down(self) -> Outcome:
        return Outcome(protocol.SHUTTING_DOWN, shuts_down=True)

    def game_exists(self) -> Outcome:
        return Outcome(as_json(self.city is not None))

    def is_paused(self) -> Outcome:
        return Outcome(as_json(self.paused))

    def pause(self) -> Outcome:
        return self._set_timing(paused=True, speed=self.speed)

    def unpause(self) -> Outcome:
        return self._set_timing(paused=False, speed=self.speed)

    def set_speed(self, speed: int) -> Outcome:
        return self._set_timing(paused=self.paused, speed=speed)

    def get_time(self) -> Outcome:
        return Outcome(str(self.running.time))

    def get_money(self) -> Outcome:
        return Outcome(str(self.running.money))

    def get_zone_grid(self) -> Outcome:
        return Outcome(protocol.flat_grid(self.running, self.numbering.numbers(self.running)))

    def get_people_location(self) -> Outcome:
        return Outcome(protocol.flat_grid(self.running, self.running.people))

    def get_rci_need(self) -> Outcome:
        names = ("residential", "commercial", "industrial")
        return Outcome(as_json(dict(zip(names, self.running.need, strict=True))))

    def get_report(self) -> Outcome:
        return Outcome(as_json(protocol.report(self.running)))

    def get_tile(self, x: int, y: int) -> Outcome:
        city = self.running
        return Outcome(as_json(protocol.tile_report(city, city.tile_at(x, y), self.numbering)))

    def set_zone_grid(self, x: int, y: int, zone: int) -> Outcome:
        return built(Area(x, y, x, y), self.running.set_zone(x, y, self._zone(zone)))

    def set_zone_area(self, x1: int, y1: int, x2: int, y2: int, zone: int) -> Outcome:
        area = Area(x1, y1, x2, y2)
        return built(area, self.running.zone_area(area, self._zone(zone)))

    def set_tax_rate(self, percent: int) -> Outcome:
        self.running.set_tax_rate(percent)
        return CHANGED

    def _set_timing(self, *, paused: bool, speed: int) -> Outcome:
        if not self.city:
            raise RuleError("no game is running: send startGame first")
        if not 1 <= speed <= self.max_speed:
            raise RuleError(f"the speed goes from 1 to {self.max_speed}; 100 is one tick a second")
        changed = (paused, speed) != (self.paused, self.speed)
        self.paused, self.speed = paused, speed
        return Outcome(changed=changed)

    def _zone(self, number: int) -> Zone:
        zones = self.numbering.zones
        if number >= len(zones):
            known = ", ".join(f"{at} {zone.name.lower()}" for at, zone in enumerate(zones))
            raise RuleError(f"unknown zone: the zones are {known}")
        return zones[number]


def built(area: Area, tiles: int) -> Outcome:
    return Outcome(changed=True, edit=Edit(area, tiles)) if tiles else Outcome()


class Command(NamedTuple):
    run: Callable[..., Outcome]
    access: Access = Access.WATCHER
    parameters: str = ""
    # Whether its work grows with the map.
    heavy: bool = False


COMMANDS = {
    "startGame": Command(Session.start_game, Access.OWNER, heavy=True),
    "quitGame": Command(Session.quit_game, Access.OWNER),
    "shutdown": Command(Session.shut_down),
    "gameExists": Command(Session.game_exists),
    "isPaused": Command(Session.is_paused),
    "pause": Command(Session.pause, Access.BUILDER),
    "unpause": Command(Session.unpause, Access.BUILDER),
    "setSpeed": Command(Session.set_speed, Access.BUILDER, "speed"),
    "getTime": Command(Session.get_time),
    "getMoney": Command(Session.get_money),
    "getZoneGrid": Command(Session.get_zone_grid, heavy=True),
    "getGridData": Command(Session.get_zone_grid, heavy=True),
    "getPeopleLocation": Command(Session.get_people_location, heavy=True),
    "getRCINeed": Command(Session.get_rci_need),
    "setZoneGrid": Command(Session.set_zone_grid, Access.BUILDER, "x y zone"),
    # Our additions.
    "setZoneArea": Command(Session.set_zone_area, Access.BUILDER, "x1 y1 x2 y2 zone", heavy=True),
    "setTaxRate": Command(Session.set_tax_rate, Access.BUILDER, "percent"),
    "getReport": Command(Session.get_report, heavy=True),
    "getTile": Command(Session.get_tile, parameters="x y", heavy=True),
}
SPELLINGS = {name.lower(): name for name in COMMANDS}
NOT_ALLOWED = {
    Access.BUILDER: "watchers cannot change the city",
    Access.OWNER: "only the room's owner can start or quit its city",
}


def find_command(request: Request) -> Command:
    if request.problem:
        raise RuleError(request.problem)
    if command := COMMANDS.get(request.method):
        return command
    if spelling := SPELLINGS.get(request.method.lower()):
        raise RuleError(f"unknown method: it is spelled {spelling}")
    raise RuleError("unknown method")


def read_numbers(request: Request, command: Command) -> list[int]:
    if len(request.arguments) != len(command.parameters.split()):
        raise RuleError(f"{request.method} takes {command.parameters or 'no arguments'}")
    if not all(map(NUMBER.fullmatch, request.arguments)):
        raise RuleError(f"{request.method} takes unsigned integers: {command.parameters}")
    return list(map(int, request.arguments))
