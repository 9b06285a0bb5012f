"""One match, from the end of the countdown to its outcome."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec import Struct

from nightwatch.rules import actors
from nightwatch.rules.actors import Actor, Detector, Role, Speed
from nightwatch.rules.level import TICKS_PER_SECOND, Level, Post
from nightwatch.rules.tilemap import (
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

# Distances
TOUCH = 26
CLAIM_REACH = UNIT
KNOCKOUT_REACH = 54
SIGHT_INTO_COVER = 70
SMOKE_RADIUS = 84
CAMERA_REACH = 200
NOISE_RADIUS = {"loud walk": 5 * UNIT, "run": 7 * UNIT, "loud run": 10 * UNIT, "smoke": 7 * UNIT}
RUNNING_BEAM_FACTOR = 0.6
BEAM_CHANGE = 12

# Ticks
FOOTSTEP_TICKS = 6
CURIOUS_TICKS = 40
KNOCKOUT_TICKS = 12 * TICKS_PER_SECOND
# After this long, another guard's touch wakes a guard.
MIN_KNOCKOUT_TICKS = 3 * TICKS_PER_SECOND
SMOKE_TICKS = 5 * TICKS_PER_SECOND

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
        self.tilemap = level.tilemap
        self.tick = 0
        self.last_tick = level.seconds * TICKS_PER_SECOND
        self.thief = Actor(*centre(level.thief.tile), level.thief.direction)
        self.guards = [detector_at(post, level.sight) for post in posts]
        self.cameras = [detector_at(post, CAMERA_REACH) for post in level.cameras]
        self.steered = 0
        # Each stolen item with the tick of its alarm, and the thefts that the guards know of.
        self.taken: dict[int, int] = {}
        self.known_thefts: list[int] = []
        self.smoke_bombs = level.smoke_bombs
        self.clouds: list[Cloud] = []
        self.noises: list[Noise] = []
        self.exposure = 0
        self.thief_is_seen = False
        self.outcome: Outcome | None = None
        self.moving_ticks: dict[Role, int] = {"Thief": 0, "Guard": 0}
        self._item_positions = [centre(item.tile) for item in level.items]
        self._new_noises: list[Noise] = []
        self._next_footstep = 0

    # Orders. A claim returns whether it was true.

    def steer(self, role: Role, direction: Direction | None, speed: Speed | None) -> None:
        actor = self.thief if role == "Thief" else self.guards[self.steered]
        actor.direction = direction or actor.direction
        actor.speed = speed or actor.speed

    def select(self, number: int) -> bool:
        if not 0 <= number < len(self.guards):
            return False
        if number != self.steered:
            self.guards[self.steered].speed = "Idle"
            self.steered = number
        return True

    def pick_up(self, number: int, reach: int = CLAIM_REACH) -> bool:
        if not 0 <= number < len(self._item_positions):
            return False
        is_in_reach = self.thief.distance_to(*self._item_positions[number]) <= reach
        if is_in_reach and number not in self.taken:
            self.taken[number] = self.tick + self.level.alarm_seconds * TICKS_PER_SECOND
        return number in self.taken

    def escape(self, reach: int = CLAIM_REACH) -> bool:
        if len(self.taken) < len(self._item_positions) or not any(
            self.thief.distance_to(*centre(tile)) <= reach for tile in self.level.exits
        ):
            return False
        self.outcome = Outcome("Thief", "Escaped")
        return True

    def can_knock_out(self, guard: Detector) -> bool:
        x, y = self.thief.x, self.thief.y
        return (
            guard.mood != "Down"
            and guard.distance_to(x, y) <= KNOCKOUT_REACH
            and (guard.degrees_off(x, y) > BEHIND or self.in_smoke(guard))
            and self.tilemap.is_clear(guard.x, guard.y, x, y)
        )

    def knock_out(self, number: int) -> bool:
        if not (0 <= number < len(self.guards) and self.can_knock_out(self.guards[number])):
            return False
        guard = self.guards[number]
        guard.mood, guard.speed, guard.reach = "Down", "Idle", 0
        guard.wakes_at = self.tick + KNOCKOUT_TICKS
        return True

    def throw_smoke(self) -> bool:
        if not self.smoke_bombs:
            return False
        self.smoke_bombs -= 1
        heard = self._make_noise(NOISE_RADIUS["smoke"])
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
        self._notice_thefts_and_smoke()
        self.noises, self._new_noises = self._new_noises, []
        if not self.outcome and self.tick >= self.last_tick:
            self.outcome = Outcome("Guard", "Time")

    @property
    def run_speed(self) -> int:
        """The thief's running speed, which falls as the sack fills."""
        slowdown = (actors.THIEF_RUN - actors.LOADED_THIEF_RUN) * len(self.taken)
        return actors.THIEF_RUN - slowdown // len(self._item_positions)

    def in_smoke(self, actor: Actor) -> bool:
        return bool(self.clouds) and any(
            actor.distance_to(cloud.x, cloud.y) <= SMOKE_RADIUS for cloud in self.clouds
        )

    def _move_thief(self) -> None:
        thief = self.thief
        if thief.speed == "Idle":
            return
        floor = self.tilemap.at(*thief.tile)
        runs = thief.speed == "Run" and not floor & NARROW
        distance = self.run_speed if runs else actors.THIEF_WALK
        moved = thief.advance(self.tilemap, distance, STOPS_THIEF)
        self.moving_ticks["Thief"] += moved
        if moved and (runs or floor & LOUD) and self.tick >= self._next_footstep:
            self._next_footstep = self.tick + FOOTSTEP_TICKS
            gait = "run" if runs else "walk"
            self._make_noise(NOISE_RADIUS[f"loud {gait}" if floor & LOUD else gait])
        for number in range(len(self._item_positions)):
            self.pick_up(number, TOUCH)
        self.escape(TOUCH)

    def _move_guard(self, number: int, guard: Detector) -> None:
        if guard.mood == "Down" and not self._wakes(guard):
            return
        guard.mood = "Curious" if self.tick < guard.interested_until else "Calm"
        runs = guard.speed == "Run"
        if number == self.steered:
            guard.turn_to(BEARINGS[guard.direction], STEERED_TURN)
            if guard.speed != "Idle":
                distance = actors.GUARD_RUN if runs else actors.GUARD_WALK
                self.moving_ticks["Guard"] += guard.advance(self.tilemap, distance, STOPS_GUARD)
        elif guard.mood == "Curious":
            x, y = guard.interest
            guard.turn_to(bearing(x - guard.x, y - guard.y), STARTLED_TURN)
        else:
            guard.turn_to(guard.sweep(self.tick, number), CALM_TURN)
        wanted = round(self.level.sight * RUNNING_BEAM_FACTOR) if runs else self.level.sight
        guard.reach += max(-BEAM_CHANGE, min(BEAM_CHANGE, wanted - guard.reach))

    def _wakes(self, guard: Detector) -> bool:
        if self.tick >= guard.wakes_at:
            return True
        return self.tick >= guard.wakes_at - KNOCKOUT_TICKS + MIN_KNOCKOUT_TICKS and any(
            other.mood != "Down" and other.distance_to(guard.x, guard.y) <= UNIT
            for other in self.guards
        )

    def _make_noise(self, radius: int) -> bool:
        x, y = self.thief.x, self.thief.y
        listeners = [g for g in self.guards if g.mood != "Down" and g.distance_to(x, y) <= radius]
        for guard in listeners:
            self._draw_attention(guard)
        self._new_noises.append(Noise(x, y, radius, bool(listeners)))
        return bool(listeners)

    def _draw_attention(self, guard: Detector) -> None:
        guard.interest = self.thief.x, self.thief.y
        guard.interested_until = self.tick + CURIOUS_TICKS

    def _sees(self, detector: Detector, x: int, y: int, max_range: float = math.inf) -> bool:
        reach = int(min(detector.reach, max_range))
        return detector.lights(self.tilemap, x, y, reach) and not self.in_smoke(detector)

    def _look_for_thief(self) -> None:
        x, y = self.thief.x, self.thief.y
        floor = self.tilemap.at(*self.thief.tile)
        is_hidden = floor & NARROW or self.in_smoke(self.thief)
        max_range = SIGHT_INTO_COVER if floor & COVER else math.inf
        gain = 0 if is_hidden else max(self._exposure_to(guard, max_range) for guard in self.guards)
        for camera in self.cameras:
            camera.mood = (
                "Alert" if not is_hidden and self._sees(camera, x, y, max_range) else "Calm"
            )
        self.thief_is_seen = gain > 0 or any(each.mood == "Alert" for each in self.cameras)
        self.exposure = max(0, min(FULL_EXPOSURE, self.exposure + (gain or -RECOVERY)))
        if self.exposure == FULL_EXPOSURE and not self.outcome:
            self.outcome = Outcome("Guard", "Caught")

    def _exposure_to(self, guard: Detector, max_range: float) -> int:
        x, y = self.thief.x, self.thief.y
        distance = guard.distance_to(x, y)
        if guard.mood == "Down" or distance > self.level.sight:
            return 0
        if distance <= TOUCH and not self.in_smoke(guard):
            if guard.degrees_off(x, y) <= BEHIND:
                return FULL_EXPOSURE
            self._make_noise(TOUCH)  # Bumped into from behind.
        if not self._sees(guard, x, y, max_range):
            return 0
        guard.mood = "Alert"
        self._draw_attention(guard)
        return round(NEAR_GAIN - (NEAR_GAIN - FAR_GAIN) * distance / self.level.sight)

    def _notice_thefts_and_smoke(self) -> None:
        for number, alarm in self.taken.items():
            if number not in self.known_thefts and (
                self.tick >= alarm or self._is_watched(*self._item_positions[number])
            ):
                self.known_thefts.append(number)
        for cloud in self.clouds:
            cloud.noticed = cloud.noticed or self._is_watched(cloud.x, cloud.y)

    def _is_watched(self, x: int, y: int) -> bool:
        return any(self._sees(detector, x, y) for detector in (*self.guards, *self.cameras))


def detector_at(post: Post, reach: int) -> Detector:
    return Detector(*centre(post.tile), post.direction, gaze=BEARINGS[post.direction], reach=reach)
