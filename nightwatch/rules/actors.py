"""The thief and the guards, and how they move. static/nightwatch/movement.js must match."""

import math
from dataclasses import dataclass
from typing import Literal

from nightwatch.rules.tilemap import (
    BEARINGS,
    STEPS,
    UNIT,
    Direction,
    Tile,
    TileMap,
    angle_between,
    bearing,
)

Role = Literal["Thief", "Guard"]
Speed = Literal["Idle", "Walk", "Run"]
Mood = Literal["Calm", "Curious", "Alert", "Down"]

ROLES: tuple[Role, Role] = ("Thief", "Guard")
OPPONENT: dict[Role, Role] = {"Thief": "Guard", "Guard": "Thief"}

# An actor is a square that extends this far from its centre.
HALF_WIDTH = 12
# Units per tick. The thief runs faster than a guard with an empty sack, and slower with a full one.
THIEF_WALK = 6
THIEF_RUN = 11
LOADED_THIEF_RUN = 9
GUARD_WALK = 6
GUARD_RUN = 10

HALF_BEAM_DEGREES = 32
SWEEP_DEGREES = 55
SWEEP_TICKS = 120


@dataclass(slots=True, eq=False)
class Actor:
    x: int
    y: int
    direction: Direction
    speed: Speed = "Idle"

    @property
    def tile(self) -> Tile:
        return self.x // UNIT, self.y // UNIT

    def distance_to(self, x: int, y: int) -> float:
        return math.hypot(x - self.x, y - self.y)

    def advance(self, tilemap: TileMap, distance: int, barrier: int) -> bool:
        """One tick's movement, if any is possible. It slides round a corner that it clips."""
        dx, dy = STEPS[self.direction]
        along, across = (self.x, self.y) if dx else (self.y, self.x)
        sign = dx + dy
        ahead = (along + sign * (HALF_WIDTH + distance)) // UNIT
        low, high = (across - HALF_WIDTH) // UNIT, (across + HALF_WIDTH) // UNIT
        low_blocked = (tilemap.at(ahead, low) if dx else tilemap.at(low, ahead)) & barrier
        high_blocked = (tilemap.at(ahead, high) if dx else tilemap.at(high, ahead)) & barrier
        if not low_blocked and not high_blocked:
            along += sign * distance
        elif low_blocked and high_blocked:
            along = ahead * UNIT - 1 - HALF_WIDTH if sign > 0 else (ahead + 1) * UNIT + HALF_WIDTH
        else:
            across += distance if low_blocked else -distance
        before = self.x, self.y
        self.x, self.y = (along, across) if dx else (across, along)
        return (self.x, self.y) != before


@dataclass(slots=True, eq=False)
class Detector(Actor):
    """A guard or a camera: something with a beam."""

    gaze: int = 0
    reach: int = 0
    mood: Mood = "Calm"
    # The position of a noise or a sighting that it looks at, and until which tick.
    interest: tuple[int, int] = (0, 0)
    interested_until: int = 0
    wakes_at: int = 0

    def degrees_off(self, x: int, y: int) -> int:
        return abs(angle_between(self.gaze, bearing(x - self.x, y - self.y)))

    def lights(self, tilemap: TileMap, x: int, y: int, reach: int) -> bool:
        return (
            self.distance_to(x, y) <= reach
            and self.degrees_off(x, y) <= HALF_BEAM_DEGREES
            and tilemap.is_clear(self.x, self.y, x, y)
        )

    def turn_to(self, degrees: int, max_turn: int) -> None:
        turn = max(-max_turn, min(max_turn, angle_between(self.gaze, degrees)))
        self.gaze = (self.gaze + turn) % 360

    def sweep(self, tick: int, number: int) -> int:
        """Where it looks while it keeps watch. Each number sweeps with a different phase."""
        phase = 2 * math.pi * tick / SWEEP_TICKS + 2 * number
        return (BEARINGS[self.direction] + round(SWEEP_DEGREES * math.sin(phase))) % 360
