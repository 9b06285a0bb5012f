"""One match, from the end of the countdown to its outcome."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec import Struct

from nightwatch.rules import figures
from nightwatch.rules.figures import Figure, Role, Speed, Watcher
from nightwatch.rules.ground import (
    BEARINGS,
    COVER,
    LOUD,
    NARROW,
    STOPS_GUARD,
    STOPS_THIEF,
    UNIT,
    Direction,
    bearing,
    centre,
)
from nightwatch.rules.level import TICKS_A_SECOND, Level, Post

# Distances
TOUCH = 26
CLAIM_REACH = UNIT
KNOCKOUT_REACH = 54
SIGHT_INTO_COVER = 70
SMOKE_RADIUS = 84
CAMERA_REACH = 200
EARSHOT = {"loud walk": 5 * UNIT, "run": 7 * UNIT, "loud run": 10 * UNIT, "smoke": 7 * UNIT}
RUNNING_BEAM_SHARE = 0.6
BEAM_CHANGE = 12

# Ticks
STRIDE = 6
CURIOSITY = 40
UNCONSCIOUS = 12 * TICKS_A_SECOND
# A colleague's touch wakes a guard, but not in the first moments.
OUT_COLD = 3 * TICKS_A_SECOND
SMOKE_TICKS = 5 * TICKS_A_SECOND

# Degrees, and degrees a tick
BEHIND = 95
STEERED_TURN = 30
STARTLED_TURN = 9
CALM_TURN = 4

# The thief is caught at full exposure. A beam adds more the nearer it is.
FULL_EXPOSURE = 100
NEAR_GAIN, FAR_GAIN = 7, 3
RECOVERY = 2

Reason = Literal["Escaped", "Caught", "Time"]


class Outcome(NamedTuple):
    winner: Role
    reason: Reason


class Noise(Struct, rename="pascal"):
    x: int
    y: int
    radius: int
    heard: bool


@dataclass(slots=True)
class Cloud:
    x: int
    y: int
    until: int
    noticed: bool


class Heist:
    def __init__(self, level: Level, posts: Sequence[Post]) -> None:
        self.level = level
        self.ground = level.ground
        self.tick = 0
        self.last_tick = level.seconds * TICKS_A_SECOND
        self.thief = Figure(*centre(level.thief.tile), level.thief.direction)
        self.guards = [watcher_at(post, level.sight) for post in posts]
        self.cameras = [watcher_at(post, CAMERA_REACH) for post in level.cameras]
        self.steered = 0
        # Each stolen item with the tick when its alarm rings, and those that the guards know of.
        self.taken: dict[int, int] = {}
        self.missed: list[int] = []
        self.smoke_bombs = level.smoke_bombs
        self.clouds: list[Cloud] = []
        self.noises: list[Noise] = []
        self.exposure = 0
        self.thief_is_seen = False
        self.outcome: Outcome | None = None
        self._item_spots = [centre(item.tile) for item in level.items]
        self._new_noises: list[Noise] = []
        self._next_stride = 0

    # Orders. A claim returns whether it was true.

    def steer(self, role: Role, direction: Direction | None, speed: Speed | None) -> None:
        figure = self.thief if role == "Thief" else self.guards[self.steered]
        figure.direction = direction or figure.direction
        figure.speed = speed or figure.speed

    def select(self, number: int) -> bool:
        if not 0 <= number < len(self.guards):
            return False
        if number != self.steered:
            self.guards[self.steered].speed = "Idle"
            self.steered = number
        return True

    def pick_up(self, number: int, reach: int = CLAIM_REACH) -> bool:
        if not 0 <= number < len(self._item_spots):
            return False
        if number not in self.taken and self.thief.distance_to(*self._item_spots[number]) <= reach:
            self.taken[number] = self.tick + self.level.alarm_seconds * TICKS_A_SECOND
        return number in self.taken

    def escape(self, reach: int = CLAIM_REACH) -> bool:
        if len(self.taken) < len(self._item_spots) or not any(
            self.thief.distance_to(*centre(tile)) <= reach for tile in self.level.exits
        ):
            return False
        self.outcome = Outcome("Thief", "Escaped")
        return True

    def can_knock_out(self, guard: Watcher) -> bool:
        x, y = self.thief.x, self.thief.y
        return (
            guard.mood != "Down"
            and guard.distance_to(x, y) <= KNOCKOUT_REACH
            and (guard.degrees_off(x, y) > BEHIND or self.in_smoke(guard))
            and self.ground.is_clear(guard.x, guard.y, x, y)
        )

    def knock_out(self, number: int) -> bool:
        if not (0 <= number < len(self.guards) and self.can_knock_out(self.guards[number])):
            return False
        guard = self.guards[number]
        guard.mood, guard.speed, guard.reach = "Down", "Idle", 0
        guard.wakes_at = self.tick + UNCONSCIOUS
        return True

    def throw_smoke(self) -> bool:
        if not self.smoke_bombs:
            return False
        self.smoke_bombs -= 1
        heard = self._make_noise(EARSHOT["smoke"])
        self.clouds.append(Cloud(self.thief.x, self.thief.y, self.tick + SMOKE_TICKS, heard))
        return True

    # Time

    def step(self) -> None:
        self.tick += 1
        self.clouds = [cloud for cloud in self.clouds if cloud.until > self.tick]
        self._move_thief()
        for number, guard in enumerate(self.guards):
            self._move_guard(number, guard)
        for number, camera in enumerate(self.cameras):
            camera.gaze = camera.sweep(self.tick, number)
        self._look_for_thief()
        self._notice_traces()
        self.noises, self._new_noises = self._new_noises, []
        if not self.outcome and self.tick >= self.last_tick:
            self.outcome = Outcome("Guard", "Time")

    @property
    def running_pace(self) -> int:
        """The thief's, which falls as the sack fills."""
        burden = (figures.THIEF_RUN - figures.LADEN_THIEF_RUN) * len(self.taken)
        return figures.THIEF_RUN - burden // len(self._item_spots)

    def in_smoke(self, figure: Figure) -> bool:
        return bool(self.clouds) and any(
            figure.distance_to(cloud.x, cloud.y) <= SMOKE_RADIUS for cloud in self.clouds
        )

    def _move_thief(self) -> None:
        thief = self.thief
        if thief.speed == "Idle":
            return
        floor = self.ground.at(*thief.tile)
        runs = thief.speed == "Run" and not floor & NARROW
        pace = self.running_pace if runs else figures.THIEF_WALK
        moved = thief.advance(self.ground, pace, STOPS_THIEF)
        if moved and (runs or floor & LOUD) and self.tick >= self._next_stride:
            self._next_stride = self.tick + STRIDE
            gait = "run" if runs else "walk"
            self._make_noise(EARSHOT[f"loud {gait}" if floor & LOUD else gait])
        for number in range(len(self._item_spots)):
            self.pick_up(number, TOUCH)
        self.escape(TOUCH)

    def _move_guard(self, number: int, guard: Watcher) -> None:
        if guard.mood == "Down" and not self._wakes(guard):
            return
        guard.mood = "Curious" if self.tick < guard.interested_until else "Calm"
        runs = guard.speed == "Run"
        if number == self.steered:
            guard.turn_to(BEARINGS[guard.direction], STEERED_TURN)
            if guard.speed != "Idle":
                pace = figures.GUARD_RUN if runs else figures.GUARD_WALK
                guard.advance(self.ground, pace, STOPS_GUARD)
        elif guard.mood == "Curious":
            x, y = guard.interest
            guard.turn_to(bearing(x - guard.x, y - guard.y), STARTLED_TURN)
        else:
            guard.turn_to(guard.sweep(self.tick, number), CALM_TURN)
        wanted = round(self.level.sight * RUNNING_BEAM_SHARE) if runs else self.level.sight
        guard.reach += max(-BEAM_CHANGE, min(BEAM_CHANGE, wanted - guard.reach))

    def _wakes(self, guard: Watcher) -> bool:
        if self.tick >= guard.wakes_at:
            return True
        return self.tick >= guard.wakes_at - UNCONSCIOUS + OUT_COLD and any(
            other.mood != "Down" and other.distance_to(guard.x, guard.y) <= UNIT
            for other in self.guards
        )

    def _make_noise(self, radius: int) -> bool:
        x, y = self.thief.x, self.thief.y
        hearers = [g for g in self.guards if g.mood != "Down" and g.distance_to(x, y) <= radius]
        for guard in hearers:
            self._draw_attention(guard)
        self._new_noises.append(Noise(x, y, radius, bool(hearers)))
        return bool(hearers)

    def _draw_attention(self, guard: Watcher) -> None:
        guard.interest, guard.interested_until = (self.thief.x, self.thief.y), self.tick + CURIOSITY

    def _sees(self, watcher: Watcher, x: int, y: int, most: float = math.inf) -> bool:
        reach = int(min(watcher.reach, most))
        return watcher.lights(self.ground, x, y, reach) and not self.in_smoke(watcher)

    def _look_for_thief(self) -> None:
        x, y = self.thief.x, self.thief.y
        floor = self.ground.at(*self.thief.tile)
        gain, self.thief_is_seen = 0, False
        if not floor & NARROW and not self.in_smoke(self.thief):
            most = SIGHT_INTO_COVER if floor & COVER else math.inf
            gain = max(self._exposure_to(guard, most) for guard in self.guards)
            for camera in self.cameras:
                camera.mood = "Alert" if self._sees(camera, x, y, most) else "Calm"
            self.thief_is_seen = gain > 0 or any(each.mood == "Alert" for each in self.cameras)
        else:
            for camera in self.cameras:
                camera.mood = "Calm"
        self.exposure = max(0, min(FULL_EXPOSURE, self.exposure + (gain or -RECOVERY)))
        if self.exposure == FULL_EXPOSURE and not self.outcome:
            self.outcome = Outcome("Guard", "Caught")

    def _exposure_to(self, guard: Watcher, most: float) -> int:
        x, y = self.thief.x, self.thief.y
        distance = guard.distance_to(x, y)
        if guard.mood == "Down" or distance > self.level.sight:
            return 0
        if distance <= TOUCH and not self.in_smoke(guard):
            if guard.degrees_off(x, y) <= BEHIND:
                return FULL_EXPOSURE
            self._make_noise(TOUCH)  # Bumped into from behind.
        if not self._sees(guard, x, y, most):
            return 0
        guard.mood = "Alert"
        self._draw_attention(guard)
        return round(NEAR_GAIN - (NEAR_GAIN - FAR_GAIN) * distance / self.level.sight)

    def _notice_traces(self) -> None:
        for number, alarm in self.taken.items():
            if number not in self.missed and (
                self.tick >= alarm or self._is_watched(*self._item_spots[number])
            ):
                self.missed.append(number)
        for cloud in self.clouds:
            cloud.noticed = cloud.noticed or self._is_watched(cloud.x, cloud.y)

    def _is_watched(self, x: int, y: int) -> bool:
        return any(self._sees(watcher, x, y) for watcher in (*self.guards, *self.cameras))


def watcher_at(post: Post, reach: int) -> Watcher:
    return Watcher(*centre(post.tile), post.direction, gaze=BEARINGS[post.direction], reach=reach)
