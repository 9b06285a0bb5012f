"""The thief and the guards, and how they move. static/nightwatch/motion.js moves them alike."""

import math
from dataclasses import dataclass
from typing import Literal

from nightwatch.rules.ground import (
    BEARINGS,
    STEPS,
    UNIT,
    Direction,
    Ground,
    Tile,
    bearing,
    turn_between,
)

Role = Literal["Thief", "Guard"]
Speed = Literal["Idle", "Walk", "Run"]
Mood = Literal["Calm", "Curious", "Alert", "Down"]

ROLES: tuple[Role, Role] = ("Thief", "Guard")
OTHER: dict[Role, Role] = {"Thief": "Guard", "Guard": "Thief"}

# A figure is a square that reaches this far from its middle.
HALF_WIDTH = 12
# Units a tick. With an empty sack the thief outruns a guard; with a full one, not.
THIEF_WALK = 6
THIEF_RUN = 11
LADEN_THIEF_RUN = 9
GUARD_WALK = 6
GUARD_RUN = 10

HALF_BEAM_DEGREES = 32
SWEEP_DEGREES = 55
SWEEP_TICKS = 120


@dataclass(slots=True, eq=False)
class Figure:
    x: int
    y: int
    direction: Direction
    speed: Speed = "Idle"

    @property
    def tile(self) -> Tile:
        return self.x // UNIT, self.y // UNIT

    def distance_to(self, x: int, y: int) -> float:
        return math.hypot(x - self.x, y - self.y)

    def advance(self, ground: Ground, pace: int, barrier: int) -> bool:
        """One tick's movement, if any is possible. It slides round a corner that it clips."""
        dx, dy = STEPS[self.direction]
        along, across = (self.x, self.y) if dx else (self.y, self.x)
        sign = dx + dy
        ahead = (along + sign * (HALF_WIDTH + pace)) // UNIT
        low, high = (across - HALF_WIDTH) // UNIT, (across + HALF_WIDTH) // UNIT
        if dx:
            low_shut, high_shut = ground.at(ahead, low) & barrier, ground.at(ahead, high) & barrier
        else:
            low_shut, high_shut = ground.at(low, ahead) & barrier, ground.at(high, ahead) & barrier
        if not low_shut and not high_shut:
            along += sign * pace
        elif low_shut and high_shut:
            along = ahead * UNIT - 1 - HALF_WIDTH if sign > 0 else (ahead + 1) * UNIT + HALF_WIDTH
        else:
            across += pace if low_shut else -pace
        before = self.x, self.y
        self.x, self.y = (along, across) if dx else (across, along)
        return (self.x, self.y) != before


@dataclass(slots=True, eq=False)
class Watcher(Figure):
    """A guard or a camera: something with a beam."""

    gaze: int = 0
    reach: int = 0
    mood: Mood = "Calm"
    # A noise or a glimpse that holds the gaze, and the tick until which it does.
    interest: tuple[int, int] = (0, 0)
    interested_until: int = 0
    wakes_at: int = 0

    def degrees_off(self, x: int, y: int) -> int:
        return abs(turn_between(self.gaze, bearing(x - self.x, y - self.y)))

    def lights(self, ground: Ground, x: int, y: int, reach: int) -> bool:
        return (
            self.distance_to(x, y) <= reach
            and self.degrees_off(x, y) <= HALF_BEAM_DEGREES
            and ground.is_clear(self.x, self.y, x, y)
        )

    def turn_to(self, degrees: int, most: int) -> None:
        self.gaze = (self.gaze + max(-most, min(most, turn_between(self.gaze, degrees)))) % 360

    def sweep(self, tick: int, number: int) -> int:
        """Where it looks while it keeps watch. No two sweep in step."""
        phase = 2 * math.pi * tick / SWEEP_TICKS + 2 * number
        return (BEARINGS[self.direction] + round(SWEEP_DEGREES * math.sin(phase))) % 360
